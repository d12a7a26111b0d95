"""The exact search when no recycle is left.

The waste is then a stack, and what lies deeper in it cannot affect what is done above. So the
search leaves the waste out of its state. A *moment* is a shape and the index of the deck's next
card; for each, it works out once the set of moments that can follow with the waste as it was.
A set of moments is a bit mask over their numbers.
"""

from collections.abc import Iterator

from app.engine.cards import RANKS
from app.engine.position import Position
from app.solver.clearings import NO_CARD, Clearings, pairings_of
from app.solver.pile import Pairing, Pile
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import Shapes, bits_in
from app.solver.stopping import OutOfTime, ShouldStop

_WON = 0  # the number of every moment that needs no more pile cards
_WIN = 1 << _WON


class LastPassSearch:
    def __init__(self, position: Position, should_stop: ShouldStop) -> None:
        deal = position.deal
        pile = Pile.of(position)
        shapes = Shapes(deal)
        # Kings are left out, as one can be taken whenever it is in the way.
        indexes = bits_in(pile.held ^ pile.kings)
        self._bits = [1 << index for index in indexes]
        self._ranks = [pile.cards[index].rank for index in indexes]
        self._cursor = sum(index < pile.cursor for index in indexes)
        self._pairs_with_deck_card = [deal.variant.partners[rank] for rank in self._ranks]
        self._pairs_with_deck_card.append(NO_CARD)
        self._first_shape = shapes.settle(position.shape)
        self._supply = supply_of(pile.cards)
        self._relaxed = RelaxedGame(deal)
        self._clearings = Clearings(shapes)
        self._should_stop = should_stop
        self._moments = [(0, 0)]
        self._followers: dict[int, int] = {}
        self._followers_by_waste_rank: list[dict[int, int]] = [{} for _ in range(RANKS.stop)]
        self._moments_that_take = [0] * RANKS.stop

    def run(self) -> list[Pairing] | None:
        if not self._relaxed.is_winnable(self._first_shape, self._supply):
            return None
        if not self._follow(self._first_shape, 0) & _WIN:
            return None
        return self._pairings(self._first_shape, 0, _WON)

    def _follow(self, shape: int, index: int) -> int:
        """The moments that can follow with the waste as it is now. Cut short by a win."""
        followers = self._followers.get(shape << 5 | index)
        if followers is None:
            followers = self._followers[shape << 5 | index] = self._find_followers(shape, index)
        return followers

    def _find_followers(self, shape: int, index: int) -> int:
        if self._should_stop():
            raise OutOfTime
        clearings = self._clearings.of(shape)
        if NO_CARD in clearings:
            return _WIN
        that_take = self._moments_that_take
        followers = 0
        # Before the cursor the card is in the waste already, so there is no choice but to dig.
        if index >= self._cursor:
            followers = 1 << len(self._moments)
            self._moments.append((shape, index))
            for rank in clearings:
                that_take[rank] |= followers
            that_take[self._pairs_with_deck_card[index]] |= followers
        if index == len(self._ranks):
            return followers
        # Taking a card from the deck comes to the same as turning it and taking it at once.
        after_turn = self._follow(shape, index + 1)
        if after_turn & _WIN:
            return _WIN
        rank = self._ranks[index]
        known = self._followers_by_waste_rank[rank]
        takers = after_turn & that_take[rank]
        while takers:
            taker = takers.bit_length() - 1
            takers ^= 1 << taker
            after_taking = known.get(taker)
            if after_taking is None:
                after_taking = known[taker] = self._follow_taking(taker, rank)
            if after_taking & _WIN:
                return _WIN
            followers |= after_taking
        return followers

    def _follow_taking(self, moment: int, rank: int) -> int:
        """The moments that can follow once the waste's top card, of this rank, is taken."""
        shape, index = self._moments[moment]
        followers = 0
        for _, _, after in self._clearings.of(shape).get(rank, ()):
            followers |= self._follow(after, index)
        if self._pairs_with_deck_card[index] == rank:
            followers |= self._follow(shape, index + 1)
        return followers

    def _pairings(self, shape: int, index: int, goal: int) -> list[Pairing]:
        """Retraces the way from a moment to one of its followers."""
        if wins := self._clearings.of(shape).get(NO_CARD):
            pairs, _, _ = wins[0]
            return pairings_of(pairs, 0, 0)
        if self._moments[goal] == (shape, index):
            return []
        after_turn = self._follow(shape, index + 1)
        if after_turn & _WIN:
            return self._pairings(shape, index + 1, _WON)
        taker, taking, after = next(
            (taker, taking, after)
            for taker in reversed(bits_in(after_turn))
            for taking, after in self._takings(taker, index)
            if self._follow(*after) >> goal & 1
        )
        return self._pairings(shape, index + 1, taker) + taking + self._pairings(*after, goal)

    def _takings(self, moment: int, top: int) -> Iterator[tuple[list[Pairing], tuple[int, int]]]:
        """Each way to take the card at index `top` from the waste, and the moment after it."""
        shape, index = self._moments[moment]
        rank, card = self._ranks[top], self._bits[top]
        for pairs, slot, after in self._clearings.of(shape).get(rank, ()):
            yield pairings_of(pairs, slot, card), (after, index)
        if self._pairs_with_deck_card[index] == rank:
            yield [Pairing(0, card | self._bits[index])], (shape, index + 1)
