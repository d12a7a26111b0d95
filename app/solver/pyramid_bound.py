"""A lower bound on the moves that win at Pyramid, from how far the deck must be turned.

Each card that leaves the deck costs one move, and one that leaves as `slot+d` clears a slot with
that same move. Every other slot costs a move of its own, or shares one with its partner. So does a
*late* slot, which is still covered when the furthest card that every win needs comes up.

For example, a 4 lies on a 6, and the deck is 7 2 9. Every win needs the 9, so three cards leave the
deck, and the 9 takes the 4 with it. The 6 is late: it is still covered when the 7 goes by. That
makes 3 + 1 = 4 moves, and `turn turn 1+d recycle 0+d` has just as many.
"""

from functools import cache

from app.engine.deal import Deal
from app.solver.cancelling import Cancelling
from app.solver.pile import Pile
from app.solver.shape_bounds import INFINITY, ShapeBounds
from app.solver.shapes import bits_in, covered_masks
from app.solver.state_graph import (
    CARDS,
    DECK_SHIFT,
    FIXED_PREFIX,
    PREFIX_SHIFT,
    RECYCLING,
    SHAPE_SHIFT,
)

_MISSING = 1 << DECK_SHIFT  # stands for a card that is needed and has left
_COUNTS = range(5)  # of a rank's cards

# (a rank's bits in a state, and by the value of those bits the furthest deck card that is needed)
_Need = tuple[int, dict[int, int]]
# For two ranks that pair, such as 4 and 9: (the pile cards that clear the low slots, those that
# clear the high ones, a table of the slots' own moves by how many of each leave the deck)
_RankPair = tuple[int, int, list[list[int]]]
# (a shape's needs, its rank pairs by the slots that the furthest needed card can clear)
_Tables = tuple[list[_Need], dict[int, list[_RankPair]]]


class PyramidBound:
    def __init__(
        self, deal: Deal, pile: Pile, shape_bounds: ShapeBounds, cancelling: Cancelling
    ) -> None:
        cards_of, slots_of = shape_bounds.cards_of, shape_bounds.shapes.slots_of
        partners = deal.variant.partners
        self._shape_bounds = shape_bounds
        self._fewest_left = cancelling.fewest_left
        self._covered = covered_masks(deal.variant)
        self._rank_pairs = [
            (slots_of[low], cards_of[high], slots_of[high], cards_of[low])
            for low, high in partners.items()
            if low < high
        ]
        # At index n, the slots that the pile's nth card can clear, counting from 1.
        self._slots_for = [0] + [slots_of[partners.get(card.rank, 0)] for card in pile.cards]
        self._need = cache(_need)
        self._tables_by_shape: dict[int, _Tables] = {}

    def moves_left(self, state: int) -> int:
        """The bound, or `INFINITY` if too few cards of some rank are left, wherever they lie."""
        shape = state >> SHAPE_SHIFT
        needs, rank_pairs_by_slots = self._tables_by_shape.get(shape) or self._tables(shape)
        furthest = 0
        for cards, last_needed in needs:
            furthest |= last_needed[state & cards]
        if furthest >= _MISSING:
            return INFINITY
        places = furthest.bit_length()
        deck = state >> DECK_SHIFT & CARDS
        # Turning further saves at most the one move that each further card costs.
        passed = deck & (1 << places) - 1
        if state & RECYCLING:
            # So does keeping a card that could cancel.
            passed &= self._fewest_left(deck, (state & FIXED_PREFIX) >> PREFIX_SHIFT)
        slots = self._slots_for[places]
        rank_pairs = rank_pairs_by_slots.get(slots)
        if rank_pairs is None:
            rank_pairs = rank_pairs_by_slots[slots] = self._rank_pairs_of(shape, shape & slots)
        moves = passed.bit_count()
        for for_lows, for_highs, own_moves in rank_pairs:
            moves += own_moves[(passed & for_lows).bit_count()][(passed & for_highs).bit_count()]
        return moves

    def _tables(self, shape: int) -> _Tables:
        _, needed = self._shape_bounds.of(shape)
        cards_of = self._shape_bounds.cards_of
        needs = [self._need(cards, cards & needed) for cards in cards_of if cards & needed]
        tables = self._tables_by_shape[shape] = needs, {}
        return tables

    def _rank_pairs_of(self, shape: int, waiting: int) -> list[_RankPair]:
        """The move tables, given that one `waiting` slot stays until the furthest card shows."""
        _, needed = self._shape_bounds.of(shape)
        # The slots that are late, for each one that it could be.
        lates = [self._covered[slot] for slot in bits_in(waiting)] or [0]
        rank_pairs = []
        for lows, for_lows, highs, for_highs in self._rank_pairs:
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
                rank_pairs.append((for_lows, for_highs, own_moves))
        return rank_pairs


def _need(cards: int, needed: int) -> _Need:
    """How far the deck must be turned for enough of a rank's cards, counting those in the waste."""
    count = needed.bit_count()
    # Each way that they can lie: (the state's bits, how many in the waste, those in the deck)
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
    """The moves for a rank pair's slots, by how many of each one's partners leave the deck."""
    lows_left = [max(late_lows, lows - passed) for passed in _COUNTS]
    highs_left = [max(late_highs, highs - passed) for passed in _COUNTS]
    most_pairs = lows - unpaired_lows
    return [[low + high - min(low, high, most_pairs) for high in highs_left] for low in lows_left]
