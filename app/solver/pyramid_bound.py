"""A lower bound on the moves that win at Pyramid: how far the deck must be turned.

Each card that leaves the deck costs one move, and one that leaves as `slot+d` clears a slot with
that same move. Every other slot costs a move of its own, or shares one with its partner. So does a
*late* slot, which is still covered when the furthest card that every win needs comes up.
"""

from functools import cache

from app.engine.deal import Deal
from app.solver.cancelling import Cancelling
from app.solver.pile import Pile
from app.solver.shape_bounds import ShapeBounds
from app.solver.shapes import bits_in, covered_masks
from app.solver.states import (
    CARDS,
    DECK_SHIFT,
    NEVER,
    RECYCLING,
    SEALED,
    SEALED_SHIFT,
    SHAPE_SHIFT,
)

_MISSING = 1 << DECK_SHIFT  # stands for a card that is needed and has left
_COUNTS = range(5)  # of a rank's cards

# A rank's cards, as a mask of a state; and for each way they can lie, the last needed of the deck.
_Need = tuple[int, dict[int, int]]
# For two ranks that pair: the pile cards that clear each one's slots, and the slots' own moves by
# how many of each are passed.
_Family = tuple[int, int, list[list[int]]]
# A shape's needs; and its families, by the slots that the furthest card needed can clear.
_Wants = tuple[list[_Need], dict[int, list[_Family]]]


class PyramidBound:
    def __init__(
        self, deal: Deal, pile: Pile, shape_bounds: ShapeBounds, cancelling: Cancelling
    ) -> None:
        cards_of, slots_of = shape_bounds.cards_of, shape_bounds.shapes.slots_of
        partners = deal.variant.partners
        self._shape_bounds = shape_bounds
        self._fewest_left = cancelling.fewest_left
        self._covered = covered_masks(deal.variant)
        self._families = [
            (slots_of[low], cards_of[high], slots_of[high], cards_of[low])
            for low, high in partners.items()
            if low < high
        ]
        # The slots that the last of so many places can clear.
        self._slots_for = [0] + [slots_of[partners.get(card.rank, 0)] for card in pile.cards]
        self._need = cache(_need)
        self._wants_by_shape: dict[int, _Wants] = {}

    def moves_left(self, state: int) -> int:
        """`NEVER` if too few cards of some rank are left, wherever they lie."""
        shape = state >> SHAPE_SHIFT
        needs, families_by_slots = self._wants_by_shape.get(shape) or self._wants(shape)
        furthest = 0
        for cards, last_needed in needs:
            furthest |= last_needed[state & cards]
        if furthest >= _MISSING:
            return NEVER
        places = furthest.bit_length()
        deck = state >> DECK_SHIFT & CARDS
        # To go further saves at most the one move that each further card costs.
        passed = deck & (1 << places) - 1
        if state & RECYCLING:
            # So does keeping a card that could cancel.
            passed &= self._fewest_left(deck, (state & SEALED) >> SEALED_SHIFT)
        slots = self._slots_for[places]
        families = families_by_slots.get(slots)
        if families is None:
            families = families_by_slots[slots] = self._families_of(shape, shape & slots)
        moves = passed.bit_count()
        for for_lows, for_highs, own_moves in families:
            moves += own_moves[(passed & for_lows).bit_count()][(passed & for_highs).bit_count()]
        return moves

    def _wants(self, shape: int) -> _Wants:
        _, needed = self._shape_bounds.of(shape)
        cards_of = self._shape_bounds.cards_of
        needs = [self._need(cards, cards & needed) for cards in cards_of if cards & needed]
        wants = self._wants_by_shape[shape] = needs, {}
        return wants

    def _families_of(self, shape: int, waiting: int) -> list[_Family]:
        """Given that one of the `waiting` slots stays until the furthest card comes up."""
        _, needed = self._shape_bounds.of(shape)
        # The slots that are late, for each one that it could be.
        lates = [self._covered[slot] for slot in bits_in(waiting)] or [0]
        families = []
        for lows, for_lows, highs, for_highs in self._families:
            if shape & (lows | highs):
                late_lows = late_highs = len(_COUNTS)
                for late in lates:
                    late_lows = min(late_lows, (late & lows).bit_count())
                    late_highs = min(late_highs, (late & highs).bit_count())
                own_moves = _own_moves(
                    (shape & lows).bit_count(),
                    late_lows,
                    (shape & highs).bit_count(),
                    late_highs,
                    (needed & for_lows).bit_count(),
                )
                families.append((for_lows, for_highs, own_moves))
        return families


def _need(cards: int, needed: int) -> _Need:
    """How far the deck must be turned for enough of a rank's cards, counting those in the waste."""
    count = needed.bit_count()
    # Each way so far, with how many of its cards are in the waste and which are in the deck.
    ways: list[tuple[int, int, tuple[int, ...]]] = [(0, 0, ())]
    for card in (1 << index for index in bits_in(cards)):
        in_waste = [(way | card, turned + 1, deck) for way, turned, deck in ways if not deck]
        ways += [(way | card << DECK_SHIFT, turned, (*deck, card)) for way, turned, deck in ways]
        ways += in_waste
    return cards << DECK_SHIFT | cards, {
        way: (0, *deck, *[_MISSING] * count)[max(0, count - turned)] for way, turned, deck in ways
    }


@cache
def _own_moves(
    lows: int, late_lows: int, highs: int, late_highs: int, unpaired_lows: int
) -> list[list[int]]:
    """The moves for a family's slots, beyond those of the cards that are passed."""
    lows_left = [max(late_lows, lows - passed) for passed in _COUNTS]
    highs_left = [max(late_highs, highs - passed) for passed in _COUNTS]
    most_pairs = lows - unpaired_lows
    return [[low + high - min(low, high, most_pairs) for high in highs_left] for low in lows_left]
