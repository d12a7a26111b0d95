"""The A* heuristic for Pyramid: a lower bound on the moves left, from the deck cards needed.

Every win must go through the deck as far as some card, the *furthest needed* card. Each card up to
there costs one move, and may clear a layout slot with that same move. Every other slot costs an
*extra* move, which two partners in the layout can share. That includes each *late* slot: one that
is still covered when the furthest needed card comes up.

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

_MISSING = 1 << DECK_SHIFT  # a bit above all cards, for a needed card that has been removed
_COUNTS = range(5)  # a rank has 0 to 4 cards

# For one rank: (a mask of its cards in a state, {state & mask: the furthest needed card's bit})
_Need = tuple[int, dict[int, int]]
# For two ranks that pair, such as 4 and 9: (the pile cards that clear the low slots, those that
# clear the high ones, their `_extra_moves` table)
_RankPair = tuple[int, int, list[list[int]]]
# For one shape: (its needs, {slots that the furthest needed card can clear: rank pairs})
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
        self._furthest_needed = cache(_furthest_needed)
        self._tables_by_shape: dict[int, _Tables] = {}

    def moves_left(self, state: int) -> int:
        """Returns the bound for a packed state, or `INFINITY` if a needed card is gone.

        `state_graph` describes the packing.
        """
        shape = state >> SHAPE_SHIFT
        needs, rank_pairs_by_slots = self._tables_by_shape.get(shape) or self._tables(shape)
        furthest = 0
        for cards, last_needed in needs:
            furthest |= last_needed[state & cards]
        if furthest >= _MISSING:
            return INFINITY
        places = furthest.bit_length()
        deck = state >> DECK_SHIFT & CARDS
        # Going further cannot lower the bound: each card costs one move and saves at most one.
        passed = deck & (1 << places) - 1
        if state & RECYCLING:
            # Likewise for keeping a pair that could cancel, so assume that all such pairs do.
            passed &= self._fewest_left(deck, (state & FIXED_PREFIX) >> PREFIX_SHIFT)
        slots = self._slots_for[places]
        rank_pairs = rank_pairs_by_slots.get(slots)
        if rank_pairs is None:
            rank_pairs = rank_pairs_by_slots[slots] = self._rank_pairs_of(shape, shape & slots)
        moves = passed.bit_count()
        for for_lows, for_highs, extra_moves in rank_pairs:
            moves += extra_moves[(passed & for_lows).bit_count()][(passed & for_highs).bit_count()]
        return moves

    def _tables(self, shape: int) -> _Tables:
        _, needed = self._shape_bounds.of(shape)
        cards_of = self._shape_bounds.cards_of
        needs = [
            self._furthest_needed(cards, cards & needed) for cards in cards_of if cards & needed
        ]
        tables = self._tables_by_shape[shape] = needs, {}
        return tables

    def _rank_pairs_of(self, shape: int, last_slots: int) -> list[_RankPair]:
        """Builds the extra-move tables, given that the furthest card clears one of `last_slots`."""
        _, needed = self._shape_bounds.of(shape)
        # The slots under the one that it clears are late. Take the fewest over all the choices.
        late_masks = [self._covered[slot] for slot in bits_in(last_slots)] or [0]
        rank_pairs = []
        for lows, for_lows, highs, for_highs in self._rank_pairs:
            if shape & (lows | highs):
                late_lows = late_highs = len(_COUNTS)
                for late in late_masks:
                    late_lows = min(late_lows, (late & lows).bit_count())
                    late_highs = min(late_highs, (late & highs).bit_count())
                extra_moves = _extra_moves(
                    (shape & lows).bit_count(),
                    late_lows,
                    (shape & highs).bit_count(),
                    late_highs,
                    (needed & for_lows).bit_count(),
                )
                rank_pairs.append((for_lows, for_highs, extra_moves))
        return rank_pairs


def _furthest_needed(cards: int, needed: int) -> _Need:
    """Tabulates the furthest deck card needed of one rank, for each way that its cards can lie.

    Say that one of two 9s is needed. The entry is the first 9's bit if both are in the deck, 0 if
    either is in the waste, and `_MISSING` if both have been removed.
    """
    count = needed.bit_count()
    # Each way that they can lie: (the state's bits, how many in the waste, those in the deck)
    ways: list[tuple[int, int, tuple[int, ...]]] = [(0, 0, ())]
    for card in (1 << index for index in bits_in(cards)):
        in_waste = [(way | card, turned + 1, deck) for way, turned, deck in ways if not deck]
        ways += [(way | card << DECK_SHIFT, turned, (*deck, card)) for way, turned, deck in ways]
        ways += in_waste
    furthest = {}
    for way, turned, deck in ways:
        from_deck = count - turned
        if from_deck <= 0:
            furthest[way] = 0
        elif from_deck <= len(deck):
            furthest[way] = deck[from_deck - 1]
        else:
            furthest[way] = _MISSING
    return cards << DECK_SHIFT | cards, furthest


@cache
def _extra_moves(
    lows: int, late_lows: int, highs: int, late_highs: int, unpaired_lows: int
) -> list[list[int]]:
    """Tabulates the extra moves that clear the slots of two partner ranks, such as 4 and 9.

    Entry [i][j] applies when i partners of the low rank and j of the high rank leave the deck. With
    two 4s and a 9 in the layout, [0][0] is 2 (4+9, then the other 4), and [1][0] is 1.
    `unpaired_lows` is how many low slots must be paired with a pile card.
    """
    lows_left = [max(late_lows, lows - passed) for passed in _COUNTS]
    highs_left = [max(late_highs, highs - passed) for passed in _COUNTS]
    most_pairs = lows - unpaired_lows
    return [[low + high - min(low, high, most_pairs) for high in highs_left] for low in lows_left]
