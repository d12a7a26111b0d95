"""What runs in a solver process. It imports little, so that the process stays small.

Each job is handed a way to ask whether its time is up, and then its own arguments.
"""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from app.deals.recipes import CheckedDeal, Recipe, check
from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply
from app.engine.steps import Line
from app.solver.outlooks import Outlook, first_lost, outlooks
from app.solver.par import shortest_win
from app.solver.solve import solve
from app.solver.stopping import OutOfTime, ShouldStop

_REPORT_SECONDS = 1.5  # a review saves and shows its progress about this often


class Way(NamedTuple):
    """Steps that win from some position."""

    steps: Line
    is_shortest: bool


def first_fit(
    should_stop: ShouldStop, shuffles: Iterable[Deal], recipe: Recipe
) -> CheckedDeal | None:
    checked = (check(deal, recipe, should_stop) for deal in shuffles)
    return next(filter(None, checked), None)


def par_line(should_stop: ShouldStop, deal: Deal) -> Line:
    return shortest_win(start(deal), should_stop)


def shortest_way(should_stop: ShouldStop, position: Position) -> Way:
    """For a position that is known to be winnable."""
    return Way(shortest_win(position, should_stop), is_shortest=True)


def way_on(should_stop: ShouldStop, position: Position, shortest_within: float) -> Way | None:
    """A shortest way if one is found within that many seconds, else any way; None if lost."""
    hurry_at = time.monotonic() + shortest_within
    steps = solve(position, should_stop)
    if steps is None:
        return None
    with suppress(OutOfTime):
        if shortest_within:
            return shortest_way(lambda: time.monotonic() >= hurry_at, position)
    return Way(steps, is_shortest=False)


def last_winnable(should_stop: ShouldStop, deal: Deal, line: Line) -> int:
    """The length of the longest start of the line after which the deal can still be won."""
    after_each_step = list(accumulate(line, apply, initial=start(deal)))[1:]
    return first_lost(after_each_step, should_stop)


def more_outlooks(
    should_stop: ShouldStop, deal: Deal, line: Line, known: Mapping[int, Outlook]
) -> dict[int, Outlook]:
    """At least one more outlook along the line, and as many as there is time for."""
    report_at = time.monotonic() + _REPORT_SECONDS
    found: dict[int, Outlook] = {}
    try:
        for index, outlook in outlooks(deal, line, known, should_stop):
            found[index] = outlook
            if time.monotonic() >= report_at:
                break
    except OutOfTime:
        if not found:
            raise
    return found
