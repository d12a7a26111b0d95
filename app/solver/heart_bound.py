"""A lower bound on the moves that win at Heart, from how many passes must go by.

It comes from an easier game that forgets which pile cards have left. There a card can be taken
whenever its place comes round, and after a removal the waste may fall back past as many cards of
each rank as could be gone. That game's state is a shape and a cursor, so it is small enough to
solve whole. *Time* counts places in the pile, card or gap, from the start of the present pass.

For example, a 9 lies on a 5, and the stock is 5 2 3 9. The 9 shows at time 3. The 2 and the 3 can
never leave, so the 5 is out of reach until time 4, in the next pass. The bound is the four turns of
the first pass and two removals: 6 moves. The true answer is 7, since of a later pass the bound
counts only the cards that are certain to be there still.
"""

from itertools import accumulate
from typing import NamedTuple

from app.solver.pile import Pile
from app.solver.shape_bounds import INFINITY, ShapeBounds
from app.solver.shapes import bits_in
from app.solver.state_graph import CARDS, DECK_SHIFT, SHAPE_SHIFT

_NO_CARD_NEEDED = -1


class _ShapeInfo(NamedTuple):
    removals: int
    unusable: int  # the pile cards that no slot pairs with, which therefore never leave
    most_gone: list[int]  # for each rank, how many of its pile cards can have left
    finish: list[int]  # for each cursor, a time that every win must reach


class HeartBound:
    def __init__(self, pile: Pile, shape_bounds: ShapeBounds) -> None:
        self._shape_bounds = shape_bounds
        self._places = len(pile.cards)
        self._ranks = list(zip(shape_bounds.shapes.slots_of, shape_bounds.cards_of, strict=True))
        self._indexes_of = [bits_in(cards) for cards in shape_bounds.cards_of]
        ranks = [card.rank for card in pile.cards]
        # For each card, the places under it in the waste: (place, rank, cards of that rank so far)
        self._places_under = [
            [
                (place, ranks[place], ranks[place : index + 1].count(ranks[place]))
                for place in reversed(range(index))
            ]
            for index in range(len(ranks))
        ]
        self._infos: dict[int, _ShapeInfo] = {}

    def moves_left(self, state: int) -> int:
        """The fewest removals, and a turn for each card that must be met before the finish."""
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
        # What lies under an unusable card in the waste stays for the next pass too.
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
        """For each cursor, the earliest time at which the easier game is won."""
        by_first_card = [INFINITY] * (self._places + 1)  # indexed by the cursor at which it shows
        for rank, (_, slot, after), _ in self._shape_bounds.macro_moves(shape):
            if not slot:
                return [_NO_CARD_NEEDED] * len(by_first_card)
            _, _, most_gone, finish = self._info(after)
            for index in self._indexes_of[rank]:
                time = max(index, finish[self._lowest_cursor(index, most_gone)])
                by_first_card[index + 1] = min(by_first_card[index + 1], time)
        # From any cursor one can turn to a later card, or to any card in the next pass.
        next_pass = min(by_first_card) + self._places
        return list(accumulate(reversed(by_first_card), min, initial=next_pass))[:0:-1]

    def _lowest_cursor(self, index: int, most_gone: list[int]) -> int:
        """How far the waste can fall back when this card leaves."""
        for place, rank, met in self._places_under[index]:
            if met > most_gone[rank]:
                return place + 1
        return 0
