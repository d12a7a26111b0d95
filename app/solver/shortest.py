"""A* search for the line with the fewest moves, over the graph in `state_graph`.

Costs are small integers, so the priority queue is a list of nodes for each total. A state is queued
by the cheap bound of `shape_bounds`, and gets its game's sharper bound only when it comes off.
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

# (state, the moves that led to it, its parent, whether it has had the sharper bound)
# Moves that remove the layout's Kings are not counted.
_Node = tuple[int, int, "_Node | None", bool]
_MOVES = itemgetter(1)


class ShortestSearch:
    """Searches from a position or any later one. Each run leaves lower bounds for the next."""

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
        self._learnt: dict[int, int] = {}  # lower bounds on the moves left, by state
        # Of the last run: the nodes that it expanded, and the moves that it proved to be needed.
        self._expanded: list[_Node] = []
        self._proven = 0

    @gc_paused()
    def run(self, position: Position, pile: Pile, to_beat: int = INFINITY) -> list[Pairing] | None:
        """The pairings of a shortest line, if it has fewer moves than `to_beat`."""
        first = state_of(position, pile, self._shapes, self._cancelling)
        to_beat -= (position.shape & self._shapes.kings).bit_count()
        self._learn()
        node = self._first_win(first, to_beat)
        self._proven = to_beat if node is None else node[1]
        return None if node is None else self._edges.pairings(_path_to(node))

    def _learn(self) -> None:
        """If the last run needed 40 moves, a state that it reached in 15 needs at least 25."""
        self._learnt.update((state, self._proven - moves) for state, moves, _, _ in self._expanded)
        self._expanded = []
        self._proven = 0

    def _make_room(self) -> int:
        """Drops the learnt bounds to free memory, and gives up only if there are none."""
        if not self._learnt:
            raise OutOfTime
        self._learnt.clear()
        return MOST_STATES

    def _first_win(self, first: int, to_beat: int) -> _Node | None:
        """The A* loop. It is one function because calls would slow it down."""
        should_stop, moves_left = self._should_stop, self._bound.moves_left
        learnt, expanded = self._learnt, self._expanded
        deck_edges_of = lru_cache(_EDGE_CACHE_SIZE)(self._edges.deck_edges)
        digs_of = lru_cache(_EDGE_CACHE_SIZE)(self._edges.digs)
        can_cancel = self._can_cancel
        fewest_moves = {first: 0}
        waiting = defaultdict[int, list[_Node]](list, {0: [(first, 0, None, False)]})
        room = MOST_STATES - len(learnt)
        for total in range(to_beat):
            nodes = waiting[total]
            nodes.sort(key=_MOVES)  # those nearest to a win come off first
            while nodes:
                node = nodes.pop()
                state, moves, parent, is_bounded = node
                if moves > fewest_moves.setdefault(state, moves):
                    continue
                if should_stop():
                    raise OutOfTime
                if not is_bounded:
                    # In the first of three passes, the sharper bound is too weak to pay.
                    at_least = moves + learnt.get(state, 0) if learnt else moves
                    if at_least == moves and not state & TWO_RECYCLES:
                        at_least += moves_left(state)
                    if at_least > total:
                        if at_least < to_beat:
                            waiting[at_least].append((state, moves, parent, True))
                        continue
                if state < ONE_SLOT:
                    return node
                expanded.append(node)
                if len(fewest_moves) + len(expanded) > room:
                    room = self._make_room()
                if state & RECYCLING:
                    edges = self._edges.cancel_or_keep(state)
                else:
                    waste = state & CARDS
                    edges, edges_by_card, change, cost, cost_to_win = deck_edges_of(state - waste)
                    if from_top := edges_by_card.get(1 << waste.bit_length() >> 1):
                        edges = edges + from_top
                    if can_cancel and waste and (digs := digs_of(state & PILES)):
                        edges = edges + edges_after_digs(digs, edges_by_card)
                    if state & RECYCLES and (at_least := moves + cost_to_win) < to_beat:
                        # Most recycles never come off the queue, so `fewest_moves` omits them here.
                        # `waste * CARDS` moves the waste's bits to the deck's field.
                        after = state + change + waste * CARDS
                        queue = waiting[at_least] if at_least > total else nodes
                        queue.append((after, moves + cost, node, False))
                for change, cost, cost_to_win in edges:
                    at_least = moves + cost_to_win
                    if at_least < to_beat:
                        after = state + change
                        moves_after = moves + cost
                        if moves_after < fewest_moves.get(after, INFINITY):
                            fewest_moves[after] = moves_after
                            queue = waiting[at_least] if at_least > total else nodes
                            queue.append((after, moves_after, node, False))
        return None


def _path_to(node: _Node | None) -> list[int]:
    states = []
    while node is not None:
        state, _, node, _ = node
        states.append(state)
    return states[::-1]
