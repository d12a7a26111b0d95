"""A lower bound on the moves that win at Heart: how many passes must go by.

It comes from an easier game that forgets which pile cards have left. There a card can be taken
whenever its place comes round, and after a removal the waste may fall back past as many cards of
each rank as could be gone. That game's state is a shape and a cursor, so it is small enough to
solve whole.

*Time* counts places in the pile, card or gap, from the start of the present pass.
"""

from itertools import accumulate
from typing import NamedTuple

from app.solver.pile import Pile
from app.solver.shape_bounds import ShapeBounds
from app.solver.shapes import bits_in
from app.solver.states import CARDS, DECK_SHIFT, NEVER, SHAPE_SHIFT

_NO_CARD_NEEDED = -1


class _Prospect(NamedTuple):
    removals: int
    useless: int  # the pile cards that no slot pairs with, which therefore never leave
    most_gone: list[int]  # for each rank, how many of its pile cards can have left
    finish: list[int]  # for each cursor, a time that every win must reach


class HeartBound:
    def __init__(self, pile: Pile, shape_bounds: ShapeBounds) -> None:
        self._shape_bounds = shape_bounds
        self._places = len(pile.cards)
        self._ranks = list(zip(shape_bounds.shapes.slots_of, shape_bounds.cards_of, strict=True))
        self._indexes_of = [bits_in(cards) for cards in shape_bounds.cards_of]
        ranks = [card.rank for card in pile.cards]
        # For each card, from it downwards: a place, its rank, and how many of that rank were met.
        self._falls = [
            [
                (place, ranks[place], ranks[place : index + 1].count(ranks[place]))
                for place in reversed(range(index))
            ]
            for index in range(len(ranks))
        ]
        self._prospects: dict[int, _Prospect] = {}

    def moves_left(self, state: int) -> int:
        """The fewest removals, and a turn for each card that must be met before the finish."""
        removals, useless, _, finish = self._prospect(state >> SHAPE_SHIFT)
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
        # What lies under a useless card in the waste stays for the next pass too.
        staying = deck & useless | waste & (1 << (waste & useless).bit_length()) - 1
        for _ in range(1, recycles):
            moves += staying.bit_count()
            staying &= useless
        return moves + (staying & last_pass).bit_count()

    def _prospect(self, shape: int) -> _Prospect:
        prospect = self._prospects.get(shape)
        if prospect is None:
            useless = sum(cards for slots, cards in self._ranks if not shape & slots)
            removals, needed = self._shape_bounds.of(shape)
            most_gone = [
                min((slots & ~shape).bit_count(), (cards & ~needed).bit_count())
                for slots, cards in self._ranks
            ]
            prospect = _Prospect(removals, useless, most_gone, self._finish(shape))
            self._prospects[shape] = prospect
        return prospect

    def _finish(self, shape: int) -> list[int]:
        by_first_card = [NEVER] * (self._places + 1)  # indexed by the cursor at which it shows
        for rank, (_, slot, after), _ in self._shape_bounds.clearings(shape):
            if not slot:
                return [_NO_CARD_NEEDED] * len(by_first_card)
            _, _, most_gone, finish = self._prospect(after)
            for index in self._indexes_of[rank]:
                time = max(index, finish[self._lowest_cursor(index, most_gone)])
                by_first_card[index + 1] = min(by_first_card[index + 1], time)
        # From any cursor one can turn to a later card, or to any card in the next pass.
        next_pass = min(by_first_card) + self._places
        return list(accumulate(reversed(by_first_card), min, initial=next_pass))[:0:-1]

    def _lowest_cursor(self, index: int, most_gone: list[int]) -> int:
        """How far the waste can fall back when this card leaves."""
        for place, rank, met in self._falls[index]:
            if met > most_gone[rank]:
                return place + 1
        return 0
