"""Finds a win, or proves that there is none, when no recycle is left.

The waste is then a stack, and what lies deeper in it cannot affect what is done above. So the
search leaves the waste out of its state. A *node* is a shape and the index of the deck's next card.
For each node it computes once the set of nodes that are *reachable* with the waste ending up as it
was, as a parser does for matching brackets: turn a card, go to any node that is reachable from
there, and take that card. Nodes are numbered, and a set of them is a bit mask.
"""

from collections.abc import Iterator

from app.engine.cards import RANKS
from app.engine.position import Position
from app.solver.pile import Pairing, Pile
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import NO_CARD, MacroMoves, Shapes, bits_in, pairings_of
from app.solver.stopping import OutOfTime, ShouldStop

_WON = 0  # the number of every node that needs no more pile cards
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
        self._first_shape = shapes.without_kings(position.shape)
        self._supply = supply_of(pile.cards)
        self._relaxed = RelaxedGame(deal)
        self._macro_moves = MacroMoves(shapes)
        self._should_stop = should_stop
        self._nodes = [(0, 0)]
        self._cache: dict[int, int] = {}
        self._after_taking_by_rank: list[dict[int, int]] = [{} for _ in range(RANKS.stop)]
        self._nodes_that_can_take = [0] * RANKS.stop

    def run(self) -> list[Pairing] | None:
        if not self._relaxed.is_winnable(self._first_shape, self._supply):
            return None
        if not self._reachable(self._first_shape, 0) & _WIN:
            return None
        return self._pairings(self._first_shape, 0, _WON)

    def _reachable(self, shape: int, index: int) -> int:
        """The nodes that are reachable from this one, or just `_WIN` if a win is."""
        reachable = self._cache.get(shape << 5 | index)
        if reachable is None:
            reachable = self._cache[shape << 5 | index] = self._find_reachable(shape, index)
        return reachable

    def _find_reachable(self, shape: int, index: int) -> int:
        if self._should_stop():
            raise OutOfTime
        macro_moves = self._macro_moves.of(shape)
        if NO_CARD in macro_moves:
            return _WIN
        can_take = self._nodes_that_can_take
        reachable = 0
        # Before the cursor the card is in the waste already, so there is no choice but to dig.
        if index >= self._cursor:
            reachable = 1 << len(self._nodes)
            self._nodes.append((shape, index))
            for rank in macro_moves:
                can_take[rank] |= reachable
            can_take[self._pairs_with_deck_card[index]] |= reachable
        if index == len(self._ranks):
            return reachable
        # Taking a card from the deck comes to the same as turning it and taking it at once.
        after_turn = self._reachable(shape, index + 1)
        if after_turn & _WIN:
            return _WIN
        rank = self._ranks[index]
        known = self._after_taking_by_rank[rank]
        takers = after_turn & can_take[rank]
        while takers:
            taker = takers.bit_length() - 1
            takers ^= 1 << taker
            after_taking = known.get(taker)
            if after_taking is None:
                after_taking = known[taker] = self._reachable_after_taking(taker, rank)
            if after_taking & _WIN:
                return _WIN
            reachable |= after_taking
        return reachable

    def _reachable_after_taking(self, node: int, rank: int) -> int:
        """The nodes that are reachable once the waste's top card, of this rank, is taken."""
        shape, index = self._nodes[node]
        reachable = 0
        for _, _, after in self._macro_moves.of(shape).get(rank, ()):
            reachable |= self._reachable(after, index)
        if self._pairs_with_deck_card[index] == rank:
            reachable |= self._reachable(shape, index + 1)
        return reachable

    def _pairings(self, shape: int, index: int, goal: int) -> list[Pairing]:
        """Retraces the way from a node to the node `goal`, which is reachable from it."""
        if wins := self._macro_moves.of(shape).get(NO_CARD):
            pairs, _, _ = wins[0]
            return pairings_of(pairs, 0, 0)
        if self._nodes[goal] == (shape, index):
            return []
        after_turn = self._reachable(shape, index + 1)
        if after_turn & _WIN:
            return self._pairings(shape, index + 1, _WON)
        taker, taking, after = next(
            (taker, taking, after)
            for taker in reversed(bits_in(after_turn))
            for taking, after in self._takings(taker, index)
            if self._reachable(*after) >> goal & 1
        )
        return self._pairings(shape, index + 1, taker) + taking + self._pairings(*after, goal)

    def _takings(self, node: int, top: int) -> Iterator[tuple[list[Pairing], tuple[int, int]]]:
        """Each way to take the card at index `top` from the waste, and the node after it."""
        shape, index = self._nodes[node]
        rank, card = self._ranks[top], self._bits[top]
        for pairs, slot, after in self._macro_moves.of(shape).get(rank, ()):
            yield pairings_of(pairs, slot, card), (after, index)
        if self._pairs_with_deck_card[index] == rank:
            yield [Pairing(0, card | self._bits[index])], (shape, index + 1)
