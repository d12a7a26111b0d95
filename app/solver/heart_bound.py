"""The A* heuristic for Heart to Heart: a lower bound on the moves left, from the passes needed.

It solves an easier game that does not track which pile (waste and deck) cards have been removed.
There, a card can be taken whenever its place in the pile comes round. After a removal, the waste
may also drop back past as many cards of each rank as could have been removed. A state is then only
a *shape* (the occupied slots) and a *cursor* (how far the pile is turned), so all can be solved.

*Time* counts places in the pile, empty or not, from the start of the current pass. For example, a 9
lies on a 5, and the deck is 5 2 3 9. The 9 shows at time 3. The 2 and the 3 can never be removed,
so the 5 is out of reach until time 4, in the next pass. The bound is the four turns of the first
pass and two removals: 6 moves. The true answer is 7, because in later passes the bound counts only
the cards that are certain to remain.
"""

from itertools import accumulate
from typing import NamedTuple

from app.solver.pile import Pile
from app.solver.shape_bounds import INFINITY, ShapeBounds
from app.solver.shapes import bits_in
from app.solver.state_graph import CARDS, DECK_SHIFT, SHAPE_SHIFT

_NO_CARD_NEEDED = -1


class _ShapeInfo(NamedTuple):
    removals: int  # the fewest that clear the shape
    unusable: int  # the pile cards that no slot pairs with, so they are never removed
    most_gone: list[int]  # for each rank, the most pile cards that can have been removed
    finish: list[int]  # for each cursor, the earliest time at which a win is possible


class HeartBound:
    def __init__(self, pile: Pile, shape_bounds: ShapeBounds) -> None:
        self._shape_bounds = shape_bounds
        self._places = len(pile.cards)
        self._ranks = list(zip(shape_bounds.shapes.slots_of, shape_bounds.cards_of, strict=True))
        self._indexes_of = [bits_in(cards) for cards in shape_bounds.cards_of]
        ranks = [card.rank for card in pile.cards]
        # For each card, the places under it in the waste, nearest first, as (place, its rank, how
        # many cards of that rank lie from that place up to the card).
        self._places_under = [
            [
                (place, ranks[place], ranks[place : index + 1].count(ranks[place]))
                for place in reversed(range(index))
            ]
            for index in range(len(ranks))
        ]
        self._infos: dict[int, _ShapeInfo] = {}

    def moves_left(self, state: int) -> int:
        """Returns the fewest removals, plus a turn for each card that must be turned to finish.

        `state` is a position packed as in `state_graph`.
        """
        removals, unusable, _, finish = self._info(state >> SHAPE_SHIFT)
        waste = state & CARDS
        time = finish[waste.bit_length()]
        if time == _NO_CARD_NEEDED:
            return removals
        recycles, last_index = divmod(time, self._places)
        last_pass = (2 << last_index) - 1
        deck = state >> DECK_SHIFT & CARDS
        if not recycles:
            return removals + (deck & last_pass).bit_count()
        moves = removals + deck.bit_count()
        # Unusable cards, and waste cards under one, must be turned again in the next pass.
        staying = deck & unusable | waste & (1 << (waste & unusable).bit_length()) - 1
        for _ in range(1, recycles):
            moves += staying.bit_count()
            staying &= unusable
        return moves + (staying & last_pass).bit_count()

    def _info(self, shape: int) -> _ShapeInfo:
        info = self._infos.get(shape)
        if info is None:
            unusable = sum(cards for slots, cards in self._ranks if not shape & slots)
            removals, needed = self._shape_bounds.of(shape)
            most_gone = [
                min((slots & ~shape).bit_count(), (cards & ~needed).bit_count())
                for slots, cards in self._ranks
            ]
            info = _ShapeInfo(removals, unusable, most_gone, self._finish(shape))
            self._infos[shape] = info
        return info

    def _finish(self, shape: int) -> list[int]:
        """Returns, for each cursor, the earliest time at which the easier game can be won."""
        # The finish time for each choice of the first card to take, by the cursor that shows it.
        by_first_card = [INFINITY] * (self._places + 1)
        for rank, (_, slot, after), _ in self._shape_bounds.macro_moves(shape):
            if not slot:
                return [_NO_CARD_NEEDED] * len(by_first_card)
            _, _, most_gone, finish = self._info(after)
            for index in self._indexes_of[rank]:
                time = max(index, finish[self._lowest_cursor(index, most_gone)])
                by_first_card[index + 1] = min(by_first_card[index + 1], time)
        # A cursor can reach any later card, or any card in the next pass: take suffix minimums.
        next_pass = min(by_first_card) + self._places
        return list(accumulate(reversed(by_first_card), min, initial=next_pass))[:0:-1]

    def _lowest_cursor(self, index: int, most_gone: list[int]) -> int:
        """Returns how far back the cursor could drop when the card at `index` is removed."""
        for place, rank, count in self._places_under[index]:
            if count > most_gone[rank]:
                return place + 1
        return 0
