"""The exact search when no recycle is left.

The waste is then a stack, and what lies deeper in it cannot affect what is done above. So the
search leaves the waste out of its state. A *moment* is a shape and the index of the deck's next
card; for each, it works out once the set of moments that can follow with the waste as it was.
A set of moments is a bit mask over their numbers.
"""

from collections.abc import Iterator
from typing import NamedTuple

from app.engine.position import Position
from app.solver.pile import Pairing, Pile
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import Shapes, bits_in
from app.solver.stopping import OutOfTime, ShouldStop

_WON = 0  # the number of every moment with an empty layout
_NO_CARD = 0


class _Removal(NamedTuple):
    slots: int
    shape_after: int


class _Choices(NamedTuple):
    pairs: list[_Removal]
    by_pile_rank: dict[int, list[_Removal]]


class LastPassSearch:
    def __init__(self, position: Position, should_stop: ShouldStop) -> None:
        variant = position.deal.variant
        pile = Pile.of(position)
        # Kings are left out, as one can be taken whenever it is in the way.
        self._indexes = bits_in(pile.held ^ pile.kings)
        self._cards = [pile.cards[index] for index in self._indexes]
        self._cursor = sum(index < pile.cursor for index in self._indexes)
        self._ranks = [card.rank for card in self._cards]
        self._pairs_with_deck_card = [
            variant.partners[rank] if variant.deck_is_face_up else _NO_CARD for rank in self._ranks
        ] + [_NO_CARD]
        self._supply_from = [
            supply_of(self._cards[index:]) for index in range(len(self._cards) + 1)
        ]
        self._shapes = Shapes(position.deal)
        self._relaxed = RelaxedGame(position.deal)
        self._first_shape = self._shapes.settle(position.shape)
        self._should_stop = should_stop
        self._moments = [(0, 0)]
        self._numbers: dict[int, int] = {}
        self._followers = {_WON: 1 << _WON}
        self._followers_by_waste_rank: dict[int, int] = {}
        self._moments_that_take = [0] * 14
        self._choices_by_shape: dict[int, _Choices] = {}

    def run(self) -> list[Pairing] | None:
        """Tries each way of giving cards up: one left in the waste ends the use of all below it."""
        if not self._relaxed.is_winnable(self._first_shape, self._supply_from[0]):
            return None
        waiting: list[tuple[int, list[tuple[int, int]]]] = [
            (self._moment(self._first_shape, index), []) for index in range(self._cursor + 1)
        ]
        tried = 0
        while waiting:
            moment, route = waiting.pop()
            followers = self._follow(moment)
            if followers & 1 << _WON:
                legs = [*route, (moment, _WON)]
                return [pairing for leg in legs for pairing in self._pairings(*leg)]
            for follower in bits_in(followers & ~tried):
                shape, index = self._moments[follower]
                if index == len(self._cards):
                    continue
                if self._relaxed.is_winnable(shape, self._supply_from[index + 1]):
                    given_up = self._moment(shape, index + 1)
                    waiting.append((given_up, [*route, (moment, follower)]))
            tried |= followers
        return None

    def _moment(self, shape: int, index: int) -> int:
        if not shape:
            return _WON
        number = self._numbers.get(shape << 5 | index)
        if number is None:
            if self._should_stop():
                raise OutOfTime
            number = self._numbers[shape << 5 | index] = len(self._moments)
            self._moments.append((shape, index))
            for rank in (*self._choices(shape).by_pile_rank, self._pairs_with_deck_card[index]):
                self._moments_that_take[rank] |= 1 << number
        return number

    def _choices(self, shape: int) -> _Choices:
        choices = self._choices_by_shape.get(shape)
        if choices is None:
            pairs, wants = self._shapes.offer(shape)
            by_rank = {rank: self._hopeful(shape, slots) for rank, slots in wants.items()}
            choices = _Choices(
                self._hopeful(shape, pairs),
                {rank: removals for rank, removals in by_rank.items() if removals},
            )
            self._choices_by_shape[shape] = choices
        return choices

    def _hopeful(self, shape: int, slot_masks: list[int]) -> list[_Removal]:
        removals = (_Removal(slots, self._shapes.settle(shape ^ slots)) for slots in slot_masks)
        supply = self._supply_from[0]
        return [each for each in removals if self._relaxed.is_winnable(each.shape_after, supply)]

    def _follow(self, moment: int) -> int:
        """The moments that can follow with the waste as it is now. Cut short by a win."""
        followers = self._followers.get(moment)
        if followers is None:
            followers = self._followers[moment] = self._find_followers(moment)
        return followers

    def _find_followers(self, moment: int) -> int:
        shape, index = self._moments[moment]
        # Before the cursor the card is in the waste already, so there is no choice but to dig.
        followers = 0
        if index >= self._cursor:
            followers = 1 << moment
            for pair in self._choices(shape).pairs:
                followers |= self._follow(self._moment(pair.shape_after, index))
        if index == len(self._cards) or followers & 1 << _WON:
            return followers
        after_turn = self._follow(self._moment(shape, index + 1))
        if after_turn & 1 << _WON:
            return 1 << _WON
        rank = self._ranks[index]
        for taker in bits_in(after_turn & self._moments_that_take[rank]):
            followers |= self._follow_taking(taker, rank)
        return followers

    def _follow_taking(self, moment: int, rank: int) -> int:
        """The moments that can follow once the waste's top card, of this rank, is taken."""
        followers = self._followers_by_waste_rank.get(moment << 4 | rank)
        if followers is None:
            followers = 0
            for _, after in self._takings(moment, rank):
                followers |= self._follow(after)
            self._followers_by_waste_rank[moment << 4 | rank] = followers
        return followers

    def _takings(self, moment: int, rank: int) -> Iterator[tuple[int, int]]:
        """Each partner for the waste's top card (a slot's bit, or 0 for `d`), and what follows."""
        shape, index = self._moments[moment]
        for slots, shape_after in self._choices(shape).by_pile_rank.get(rank, ()):
            yield slots, self._moment(shape_after, index)
        if self._pairs_with_deck_card[index] == rank:
            yield 0, self._moment(shape, index + 1)

    def _pairings(self, moment: int, goal: int) -> list[Pairing]:
        """Retraces the way from a moment to one of its followers."""
        if moment == goal:
            return []
        shape, index = self._moments[moment]
        for slots, shape_after in self._choices(shape).pairs if index >= self._cursor else ():
            after = self._moment(shape_after, index)
            if self._follow(after) >> goal & 1:
                return [Pairing(slots, 0), *self._pairings(after, goal)]
        turned = self._moment(shape, index + 1)
        if self._follow(turned) & 1 << _WON:
            return self._pairings(turned, _WON)
        taker, slots, after = next(
            (taker, slots, after)
            for taker in bits_in(self._follow(turned))
            for slots, after in self._takings(taker, self._ranks[index])
            if self._follow(after) >> goal & 1
        )
        deck_partner = 0 if slots else 1 << self._indexes[self._moments[taker][1]]
        pairing = Pairing(slots, 1 << self._indexes[index] | deck_partner)
        return [*self._pairings(turned, taker), pairing, *self._pairings(after, goal)]
