"""A* for the fewest moves."""

from collections import defaultdict
from functools import lru_cache
from operator import itemgetter

from app.engine.position import Position
from app.engine.variants import PYRAMID
from app.solver.cancelling import Cancelling
from app.solver.edges import Edges, dug_out
from app.solver.heart_bound import HeartBound
from app.solver.pile import Pairing, Pile
from app.solver.pyramid_bound import PyramidBound
from app.solver.shape_bounds import ShapeBounds
from app.solver.states import (
    CARDS,
    NEVER,
    ONE_SLOT,
    PILES,
    RECYCLES,
    RECYCLING,
    TWO_RECYCLES,
    state_of,
)
from app.solver.stopping import OutOfTime, ShouldStop, gc_paused

# Together these keep a search under 300 MB.
MOST_STATES = 900_000
MOST_FRONTS = 30_000

# A state, the moves that led to it, the visit before, and whether the state has had its sharper
# bound. Kings in the layout are not counted.
_Visit = tuple[int, int, "_Visit | None", bool]
_MOVES = itemgetter(1)


class ShortestSearch:
    """Searches from a position or any that follows it, and keeps what it learns for the next."""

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
        # The last search's: the visits that it went on from, and moves that no win could beat.
        self._expanded: list[_Visit] = []
        self._proven = 0

    @gc_paused()
    def run(self, position: Position, pile: Pile, to_beat: int = NEVER) -> list[Pairing] | None:
        """The pairings of a shortest line, if it has fewer moves than `to_beat`."""
        first = state_of(position, pile, self._shapes, self._cancelling)
        to_beat -= (position.shape & self._shapes.kings).bit_count()
        self._learn()
        visit = self._first_win(first, to_beat)
        self._proven = to_beat if visit is None else visit[1]
        return None if visit is None else self._edges.pairings(_path_to(visit))

    def _learn(self) -> None:
        """A quicker win from a state of the last search would have beaten that search's answer."""
        self._learnt.update((state, self._proven - moves) for state, moves, _, _ in self._expanded)
        self._expanded = []
        self._proven = 0

    def _make_room(self) -> int:
        """Forgets what earlier searches taught, rather than give up."""
        if not self._learnt:
            raise OutOfTime
        self._learnt.clear()
        return MOST_STATES

    def _first_win(self, first: int, to_beat: int) -> _Visit | None:
        """Visits states in the order of the fewest moves that a win through them could have."""
        should_stop, moves_left = self._should_stop, self._bound.moves_left
        learnt, expanded = self._learnt, self._expanded
        front_of = lru_cache(MOST_FRONTS)(self._edges.front)
        digs_of = lru_cache(MOST_FRONTS)(self._edges.digs)
        can_cancel = self._can_cancel
        fewest_moves = {first: 0}
        waiting = defaultdict[int, list[_Visit]](list, {0: [(first, 0, None, False)]})
        room = MOST_STATES - len(learnt)
        for total in range(to_beat):
            visits = waiting[total]
            visits.sort(key=_MOVES)  # those nearest to a win come off first
            while visits:
                visit = visits.pop()
                state, moves, before, is_bounded = visit
                if moves > fewest_moves.setdefault(state, moves):
                    continue
                if should_stop():
                    raise OutOfTime
                if not is_bounded:
                    # The sharper bound is the dearer, so a state gets it only when its turn comes;
                    # and not in the first of three passes, where it is too weak to pay.
                    at_least = moves + learnt.get(state, 0) if learnt else moves
                    if at_least == moves and not state & TWO_RECYCLES:
                        at_least += moves_left(state)
                    if at_least > total:
                        if at_least < to_beat:
                            waiting[at_least].append((state, moves, before, True))
                        continue
                if state < ONE_SLOT:
                    return visit
                expanded.append(visit)
                if len(fewest_moves) + len(expanded) > room:
                    room = self._make_room()
                if state & RECYCLING:
                    edges = self._edges.cancel_or_keep(state)
                else:
                    waste = state & CARDS
                    edges, edges_by_card, change, cost, cost_to_win = front_of(state - waste)
                    if from_top := edges_by_card.get(1 << waste.bit_length() >> 1):
                        edges = edges + from_top
                    if can_cancel and waste and (digs := digs_of(state & PILES)):
                        edges = edges + dug_out(digs, edges_by_card)
                    if state & RECYCLES and (at_least := moves + cost_to_win) < to_beat:
                        # Most recycles never get their turn, so they are not filed until then.
                        # The product takes the waste out of its own bits and adds it to the deck's.
                        after = state + change + waste * CARDS
                        queue = waiting[at_least] if at_least > total else visits
                        queue.append((after, moves + cost, visit, False))
                for change, cost, cost_to_win in edges:
                    at_least = moves + cost_to_win
                    if at_least < to_beat:
                        after = state + change
                        moves_after = moves + cost
                        if moves_after < fewest_moves.get(after, NEVER):
                            fewest_moves[after] = moves_after
                            queue = waiting[at_least] if at_least > total else visits
                            queue.append((after, moves_after, visit, False))
        return None


def _path_to(visit: _Visit | None) -> list[int]:
    states = []
    while visit is not None:
        state, _, visit, _ = visit
        states.append(state)
    return states[::-1]
