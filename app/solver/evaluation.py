"""Evaluates each position of a played game: the fewest moves left, and a best step.

Searches are slow, so this bisects the game's steps (its *line*). If two positions are 10 moves
apart and need 30 and 20 moves to win, every step between them was optimal and needs no search.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply
from app.engine.steps import RECYCLE, Line, Step, count_moves
from app.solver.line_builder import build_line
from app.solver.pile import Pile
from app.solver.shape_bounds import INFINITY
from app.solver.shortest import ShortestSearch
from app.solver.solve import solve
from app.solver.stopping import ShouldStop, never


class Evaluation(NamedTuple):
    moves_left: int | None  # the fewest that win; None if the position is lost
    best: Step | None  # the first step of a line with that many moves


LOST = Evaluation(None, None)
WON = Evaluation(0, None)

_Results = Iterator[tuple[int, Evaluation]]


def evaluate_line(
    deal: Deal, line: Line, known: Mapping[int, Evaluation], should_stop: ShouldStop = never
) -> Iterator[tuple[int, Evaluation]]:
    """Yields (index, evaluation after that many steps), for each index that is not in `known`.

    Results come in any order, each as soon as it is proven. Raises `OutOfTime` if stopped.
    """
    return _LineEvaluator(deal, line, known, should_stop).run()


def first_lost(positions: Sequence[Position], should_stop: ShouldStop) -> int:
    """Returns the index of the first unwinnable position of a game, or the length if none is."""
    # Once lost, always lost, so bisection finds it.
    return bisect_left(positions, True, key=lambda each: solve(each, should_stop) is None)


class _LineEvaluator:
    def __init__(
        self, deal: Deal, line: Line, known: Mapping[int, Evaluation], should_stop: ShouldStop
    ) -> None:
        first = start(deal)
        self._line = line
        self._known = dict(known)
        self._should_stop = should_stop
        self._search = ShortestSearch(first, should_stop)
        self._positions = list(accumulate(line, apply, initial=first))
        self._piles = list(accumulate(line, Pile.after, initial=Pile.of(first)))
        self._moves = list(accumulate((step is not RECYCLE for step in line), initial=0))
        self._pending_by_state: dict[Hashable, list[int]] = defaultdict(list)
        for index in range(len(self._positions)):
            self._pending_by_state[self._state(index)].append(index)

    def run(self) -> _Results:
        for index, evaluation in list(self._known.items()):
            yield from self._record(index, evaluation)
        end = len(self._line)
        if self._positions[end].is_won:
            yield from self._record(end, WON)
        lost_from = self._first_lost()
        for index in range(lost_from, end + 1):
            yield from self._record(index, LOST)
        if lost_from:
            last = lost_from - 1
            yield from self._evaluate(last, INFINITY)
            yield from self._evaluate(0, self._moves_via(0, last))
            yield from self._evaluate_between(0, last)

    def _state(self, index: int) -> Hashable:
        """Returns a key that is equal for repeats of the same position."""
        deal, shape, deck, waste, _, recycles = self._positions[index]
        return shape, deck, waste, recycles if deal.passes else None

    def _record(self, index: int, evaluation: Evaluation) -> _Results:
        """Stores and yields the evaluation for this index and for every repeat of its position."""
        for same in self._pending_by_state.pop(self._state(index), ()):
            if same not in self._known:
                self._known[same] = evaluation
                yield same, evaluation

    def _first_lost(self) -> int:
        """Returns the index of the first lost position, searching only between known results."""
        known = self._known.items()
        low = max((index + 1 for index, evaluation in known if evaluation != LOST), default=0)
        count = len(self._positions)
        high = min((index for index, evaluation in known if evaluation == LOST), default=count)
        return low + first_lost(self._positions[low:high], self._should_stop)

    def _moves_via(self, index: int, later: int) -> int:
        """Counts the moves to win from `index`, playing as recorded to `later`, then optimally."""
        moves_left = self._known[later].moves_left
        assert moves_left is not None
        return self._moves[later] - self._moves[index] + moves_left

    def _evaluate_between(self, first: int, last: int) -> _Results:
        """Evaluates the positions between two evaluated ones, by bisection."""
        if self._known[first].moves_left == self._moves_via(first, last):
            # No move was wasted between the two, so each step played there is a best step.
            for index in range(first + 1, last):
                yield from self._record(index, self._as_played(index, self._moves_via(index, last)))
        elif last - first > 1:
            middle = (first + last) // 2
            yield from self._evaluate(middle, self._moves_via(middle, last))
            yield from self._evaluate_between(middle, last)
            yield from self._evaluate_between(first, middle)

    def _evaluate(self, index: int, moves_as_played: int) -> _Results:
        """Evaluates one position, searching only for a win in fewer than `moves_as_played`."""
        if index in self._known:
            return
        position, pile = self._positions[index], self._piles[index]
        pairings = self._search.run(position, pile, moves_as_played)
        if pairings is None:
            yield from self._record(index, self._as_played(index, moves_as_played))
        else:
            better = build_line(position, pile, pairings)
            yield from self._record(index, Evaluation(count_moves(better), better[0]))

    def _as_played(self, index: int, moves_left: int) -> Evaluation:
        return Evaluation(moves_left, self._line[index])
