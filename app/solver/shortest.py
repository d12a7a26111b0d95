"""A* search for the win with the fewest moves, over the graph in `state_graph`.

Costs are small integers, so the priority queue is a bucket of nodes for each estimated total. The
heuristic is lazy: a state is queued with the cheap bound of `shape_bounds`, and the *full* bound
(`pyramid_bound` or `heart_bound`) is computed only when the state is popped.
"""

from collections import defaultdict
from functools import lru_cache
from operator import itemgetter

from app.engine.position import Position
from app.engine.variants import PYRAMID
from app.solver.cancelling import Cancelling
from app.solver.heart_bound import HeartBound
from app.solver.pile import Pairing, Pile
from app.solver.pyramid_bound import PyramidBound
from app.solver.shape_bounds import INFINITY, ShapeBounds
from app.solver.state_graph import (
    CARDS,
    ONE_SLOT,
    PILES,
    RECYCLES,
    RECYCLING,
    TWO_RECYCLES,
    Edges,
    edges_after_digs,
    state_of,
)
from app.solver.stopping import OutOfTime, ShouldStop, gc_paused

# Together these keep a search under 300 MB.
MOST_STATES = 900_000
_EDGE_CACHE_SIZE = 30_000

# (state, moves so far, parent node, whether the full bound has been applied)
# Moves that remove the layout's Kings are not counted.
_Node = tuple[int, int, "_Node | None", bool]
_MOVES = itemgetter(1)


class ShortestSearch:
    """Searches from a position or later ones of the same game, reusing bounds between runs."""

    def __init__(self, position: Position, should_stop: ShouldStop) -> None:
        deal = position.deal
        pile = Pile.of(position)
        shape_bounds = ShapeBounds(deal, pile, should_stop)
        self._shapes = shape_bounds.shapes
        self._cancelling = Cancelling(deal.variant, pile)
        self._edges = Edges(deal, pile, shape_bounds, self._cancelling)
        self._bound = (
            PyramidBound(deal, pile, shape_bounds, self._cancelling)
            if deal.variant is PYRAMID
            else HeartBound(pile, shape_bounds)
        )
        self._should_stop = should_stop
        self._can_cancel = deal.variant.deck_is_face_up
        self._learnt_bounds: dict[int, int] = {}  # lower bounds on the moves left, by state
        # The nodes that the last run expanded, and the number of moves that it proved necessary.
        self._expanded: list[_Node] = []
        self._proven_moves = 0

    @gc_paused()
    def run(self, position: Position, pile: Pile, to_beat: int = INFINITY) -> list[Pairing] | None:
        """Returns the pairings of a shortest win, or None if none takes under `to_beat` moves."""
        first = state_of(position, pile, self._shapes, self._cancelling)
        to_beat -= (position.shape & self._shapes.kings).bit_count()
        self._learn_from_last_run()
        node = self._a_star(first, to_beat)
        self._proven_moves = to_beat if node is None else node[1]
        return None if node is None else self._edges.pairings(_path_to(node))

    def _learn_from_last_run(self) -> None:
        """Derives lower bounds for the states that the last run expanded.

        If that run proved that 40 moves are needed, a state reached in 15 needs at least 25 more.
        """
        self._learnt_bounds.update(
            (state, self._proven_moves - moves) for state, moves, _, _ in self._expanded
        )
        self._expanded = []
        self._proven_moves = 0

    def _free_memory(self) -> int:
        """Drops the learnt bounds and returns the new state limit. Raises `OutOfTime` if none."""
        if not self._learnt_bounds:
            raise OutOfTime
        self._learnt_bounds.clear()
        return MOST_STATES

    def _a_star(self, first: int, to_beat: int) -> _Node | None:
        """Returns the cheapest winning node, if any. It is one function because calls are slow."""
        should_stop, moves_left = self._should_stop, self._bound.moves_left
        learnt, expanded = self._learnt_bounds, self._expanded
        deck_edges_of = lru_cache(_EDGE_CACHE_SIZE)(self._edges.deck_edges)
        digs_of = lru_cache(_EDGE_CACHE_SIZE)(self._edges.digs)
        can_cancel = self._can_cancel
        fewest_moves = {first: 0}
        buckets = defaultdict[int, list[_Node]](list, {0: [(first, 0, None, False)]})
        state_limit = MOST_STATES - len(learnt)
        for total in range(to_beat):
            nodes = buckets[total]
            nodes.sort(key=_MOVES)  # pop the deepest first, as they are nearest to a win
            while nodes:
                node = nodes.pop()
                state, moves, parent, has_full_bound = node
                if moves > fewest_moves.setdefault(state, moves):
                    continue
                if should_stop():
                    raise OutOfTime
                if not has_full_bound:
                    # In the first of three passes, the full bound prunes too little to be worth it.
                    at_least = moves + learnt.get(state, 0) if learnt else moves
                    if at_least == moves and not state & TWO_RECYCLES:
                        at_least += moves_left(state)
                    if at_least > total:
                        if at_least < to_beat:
                            buckets[at_least].append((state, moves, parent, True))
                        continue
                if state < ONE_SLOT:  # the layout is empty
                    return node
                expanded.append(node)
                if len(fewest_moves) + len(expanded) > state_limit:
                    state_limit = self._free_memory()
                if state & RECYCLING:
                    edges = self._edges.cancel_or_keep(state)
                else:
                    # Edges take a card from the deck, the top of the waste, or deeper in it.
                    waste = state & CARDS
                    edges, edges_by_card, change, cost, cost_to_win = deck_edges_of(state - waste)
                    if from_top := edges_by_card.get(1 << waste.bit_length() >> 1):
                        edges = edges + from_top
                    if can_cancel and waste and (digs := digs_of(state & PILES)):
                        edges = edges + edges_after_digs(digs, edges_by_card)
                    if state & RECYCLES and (at_least := moves + cost_to_win) < to_beat:
                        # Most recycles are never popped, so they are not put in `fewest_moves` yet.
                        # `waste * CARDS` moves the waste's bits to the deck's field.
                        after = state + change + waste * CARDS
                        queue = buckets[at_least] if at_least > total else nodes
                        queue.append((after, moves + cost, node, False))
                for change, cost, cost_to_win in edges:
                    at_least = moves + cost_to_win
                    if at_least < to_beat:
                        after = state + change
                        moves_after = moves + cost
                        if moves_after < fewest_moves.get(after, INFINITY):
                            fewest_moves[after] = moves_after
                            queue = buckets[at_least] if at_least > total else nodes
                            queue.append((after, moves_after, node, False))
        return None


def _path_to(node: _Node | None) -> list[int]:
    states = []
    while node is not None:
        state, _, node, _ = node
        states.append(state)
    return states[::-1]
