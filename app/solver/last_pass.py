"""Finds a win, or proves that there is none, on the last pass through the deck.

With no recycle left the waste is a stack, and its deeper cards cannot affect play above them. So
the search leaves the waste out of its state: a *node* is a shape (a bit mask of the occupied slots)
and the index of the deck's next card.

Node B is *reachable* from node A if play can go from A to B and leave the waste as it was. As with
matching brackets, that means: turn a card, go to any node reachable from there, remove that card,
and repeat. Each node's reachable set is computed once, as a bit mask of node numbers.
"""

from collections.abc import Iterator

from app.engine.cards import RANKS
from app.engine.position import Position
from app.solver.pile import Pairing, Pile
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import NO_CARD, MacroMoves, Shapes, bits_in, pairings_of
from app.solver.stopping import OutOfTime, ShouldStop

_WON = 0  # the node number shared by all shapes that can be cleared with no deck or waste card
_WIN = 1 << _WON


class LastPassSearch:
    def __init__(self, position: Position, should_stop: ShouldStop) -> None:
        deal = position.deal
        pile = Pile.of(position)
        shapes = Shapes(deal)
        # Kings are ignored, because one can be removed alone whenever it is in the way.
        indexes = bits_in(pile.held ^ pile.kings)
        self._bits = [1 << index for index in indexes]
        self._ranks = [pile.cards[index].rank for index in indexes]
        self._cursor = sum(index < pile.cursor for index in indexes)
        self._partner_ranks = [deal.variant.partners[rank] for rank in self._ranks]
        self._partner_ranks.append(NO_CARD)  # for the index past the end of the deck
        self._first_shape = shapes.without_kings(position.shape)
        self._supply = supply_of(pile.cards)
        self._relaxed = RelaxedGame(deal)
        self._macro_moves = MacroMoves(shapes)
        self._should_stop = should_stop
        self._nodes = [(0, 0)]
        self._cache: dict[int, int] = {}
        self._after_taking_by_rank: list[dict[int, int]] = [{} for _ in range(RANKS.stop)]
        # For each rank, a mask of the nodes at which a waste card of that rank can be removed.
        self._takers_by_rank = [0] * RANKS.stop

    def run(self) -> list[Pairing] | None:
        if not self._relaxed.is_winnable(self._first_shape, self._supply):
            return None
        if not self._reachable(self._first_shape, 0) & _WIN:
            return None
        return self._pairings(self._first_shape, 0, _WON)

    def _reachable(self, shape: int, index: int) -> int:
        """Returns the mask of nodes reachable from this one, or just `_WIN` if it can win."""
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
        can_take = self._takers_by_rank
        reachable = 0
        # Cards before the cursor began in the waste. They are replayed as forced turns, so play
        # cannot stop at these indexes and they get no node.
        if index >= self._cursor:
            reachable = 1 << len(self._nodes)
            self._nodes.append((shape, index))
            for rank in macro_moves:
                can_take[rank] |= reachable
            can_take[self._partner_ranks[index]] |= reachable
        if index == len(self._ranks):
            return reachable
        # Removing the deck's top card is treated as turning it and then removing it from the waste.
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
        """Returns the nodes reachable after removing the waste's top card, of `rank`, at `node`."""
        shape, index = self._nodes[node]
        reachable = 0
        for _, _, after in self._macro_moves.of(shape).get(rank, ()):
            reachable |= self._reachable(after, index)
        if self._partner_ranks[index] == rank:
            reachable |= self._reachable(shape, index + 1)
        return reachable

    def _pairings(self, shape: int, index: int, goal: int) -> list[Pairing]:
        """Reconstructs the removals that lead from a node to the reachable node `goal`."""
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
            for taking, after in self._ways_to_take(taker, index)
            if self._reachable(*after) >> goal & 1
        )
        return self._pairings(shape, index + 1, taker) + taking + self._pairings(*after, goal)

    def _ways_to_take(self, node: int, top: int) -> Iterator[tuple[list[Pairing], tuple[int, int]]]:
        """Yields each way to remove waste card `top` at `node`, with the resulting node."""
        shape, index = self._nodes[node]
        rank, card = self._ranks[top], self._bits[top]
        for pairs, slot, after in self._macro_moves.of(shape).get(rank, ()):
            yield pairings_of(pairs, slot, card), (after, index)
        if self._partner_ranks[index] == rank:
            yield [Pairing(0, card | self._bits[index])], (shape, index + 1)
