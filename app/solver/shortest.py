"""A* for the fewest moves."""

from collections import defaultdict
from functools import lru_cache

from app.engine.position import Position
from app.solver.edges import Edges
from app.solver.heart_bound import HeartBound
from app.solver.pile import Pairing, Pile
from app.solver.pyramid_bound import PyramidBound
from app.solver.shape_bounds import ShapeBounds
from app.solver.states import CARDS, NEVER, RECYCLES, SHAPE_SHIFT, state_of
from app.solver.stopping import OutOfTime, ShouldStop

# Together these keep a search under 300 MB.
MOST_STATES = 900_000
MOST_FRONTS = 30_000

# A state, the moves that led to it, and the visit before. Kings in the layout are not counted.
_Visit = tuple[int, int, "_Visit | None"]


class ShortestSearch:
    """Searches from a position or any that follows it, and keeps what it learns about shapes."""

    def __init__(self, position: Position, should_stop: ShouldStop) -> None:
        deal = position.deal
        pile = Pile.of(position)
        shape_bounds = ShapeBounds(deal, pile, should_stop)
        self._shapes = shape_bounds.shapes
        self._edges = Edges(deal, pile, shape_bounds)
        self._bound = (
            PyramidBound(deal, shape_bounds)
            if deal.variant.par_bound == "few passes"
            else HeartBound(pile, shape_bounds)
        )
        self._should_stop = should_stop

    def run(self, position: Position, pile: Pile, to_beat: int = NEVER) -> list[Pairing] | None:
        """The pairings of a shortest line, if it has fewer moves than `to_beat`."""
        first = state_of(position, pile, self._shapes)
        visit = self._first_win(first, to_beat - (position.shape & self._shapes.kings).bit_count())
        return None if visit is None else self._pairings(visit)

    def _first_win(self, first: int, to_beat: int) -> _Visit | None:
        """Visits states in the order of the fewest moves that a win through them could have."""
        should_stop, moves_left = self._should_stop, self._bound.moves_left
        front_of = lru_cache(MOST_FRONTS)(self._edges.front)
        fewest_moves = {first: 0}
        waiting = defaultdict[int, list[_Visit]](list, {0: [(first, 0, None)]})
        for total in range(to_beat):
            visits = waiting[total]
            while visits:
                visit = visits.pop()
                state, moves, _ = visit
                if moves > fewest_moves[state]:
                    continue
                if should_stop() or len(fewest_moves) > MOST_STATES:
                    raise OutOfTime
                # The sharper bound is the dearer, so a state gets it only when its turn comes.
                at_least = moves + moves_left(state)
                if at_least > total:
                    waiting[at_least].append(visit)
                    continue
                if not state >> SHAPE_SHIFT:
                    return visit
                waste = state & CARDS
                edges, takeable, (change, cost, cost_to_win) = front_of(state - waste)
                if state & RECYCLES:
                    # The product takes the waste out of its own bits and adds it to the deck's.
                    edges = [*edges, (change + waste * CARDS, cost, cost_to_win)]
                top = 1 << waste.bit_length() >> 1
                if top & takeable:
                    edges = edges + self._edges.from_waste(state, top)
                for change, cost, cost_to_win in edges:
                    after = state + change
                    moves_after = moves + cost
                    if moves_after < fewest_moves.get(after, NEVER):
                        fewest_moves[after] = moves_after
                        at_least = moves + cost_to_win
                        queue = waiting[at_least] if at_least > total else visits
                        queue.append((after, moves_after, visit))
        return None

    def _pairings(self, visit: _Visit) -> list[Pairing]:
        state, _, before = visit
        if before is None:
            return []
        return self._pairings(before) + self._edges.pairings(before[0], state)
