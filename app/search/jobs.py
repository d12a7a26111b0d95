"""The jobs that a solver pool runs. Each takes `should_stop`, and then its own arguments."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple

from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply, replay
from app.engine.steps import Line, Removal, count_moves
from app.solver.causes import Mistake, find_mistake
from app.solver.evaluation import Evaluation, evaluate_line
from app.solver.plain_player import always_wins, plain_wins
from app.solver.solve import shortest_win, solve
from app.solver.stopping import OutOfTime, ShouldStop
from app.solver.traps import Trap, find_trap
from app.solver.why import Loss, explain, find_loss, with_best_play

_REPORT_SECONDS = 1.5  # a review saves and shows its progress about this often

# What solves a lesson, a puzzle and a drill. Safety is where the plain player always wins.
Goal = Literal["win", "safety", "removal"]


class Solution(NamedTuple):
    """Steps that win from some position."""

    steps: Line
    is_shortest: bool


def par_line(should_stop: ShouldStop, deal: Deal) -> Line:
    return shortest_win(start(deal), should_stop)


def solution(
    should_stop: ShouldStop, position: Position, shortest_within: float
) -> Solution | None:
    """A shortest one if that is found within so many seconds, else any; None if lost."""
    hurry_at = time.monotonic() + shortest_within
    steps = solve(position, should_stop)
    if steps is None:
        return None
    with suppress(OutOfTime):
        if shortest_within:
            steps = shortest_win(position, lambda: time.monotonic() >= hurry_at)
            return Solution(steps, is_shortest=True)
    return Solution(steps, is_shortest=False)


def loss_along(should_stop: ShouldStop, deal: Deal, line: Line) -> Loss | None:
    loss = find_loss(start(deal), line, should_stop)
    return with_best_play(loss, should_stop) if loss else None


def loss_at(should_stop: ShouldStop, deal: Deal, line: Line, at: int) -> Loss:
    return explain(at, replay(deal, line[:at]), line[at], should_stop)


def mistake_in(should_stop: ShouldStop, deal: Deal, line: Line) -> Mistake | None:
    return find_mistake(deal, line, should_stop)


def plain_moves(should_stop: ShouldStop, deal: Deal) -> list[int]:
    """The number of moves in each of the plain player's wins."""
    return [count_moves(line) for line in plain_wins(deal)]


def traps_in(should_stop: ShouldStop, shuffles: Iterable[Deal]) -> list[Trap]:
    found = (find_trap(deal, should_stop) for deal in shuffles)
    return [trap for trap in found if trap]


def judge_puzzle(
    should_stop: ShouldStop, position: Position, steps: Line, goal: Goal
) -> Loss | Literal["solved"] | None:
    """The first step that fails or solves the puzzle decides. None if no step does."""
    for at, step in enumerate(steps):
        before, position = position, apply(position, step)
        if solve(position, should_stop) is None:
            return explain(at, before, step, should_stop)
        if position.is_won or (goal == "removal" and isinstance(step, Removal)):
            return "solved"
        if goal == "safety" and always_wins(position, should_stop):
            return "solved"
    return None


def more_evaluations(
    should_stop: ShouldStop, deal: Deal, line: Line, known: Mapping[int, Evaluation]
) -> dict[int, Evaluation]:
    """Evaluates at least one more position of the line, and as many as there is time for."""
    report_at = time.monotonic() + _REPORT_SECONDS
    found: dict[int, Evaluation] = {}
    try:
        for index, evaluation in evaluate_line(deal, line, known, should_stop):
            found[index] = evaluation
            if time.monotonic() >= report_at:
                break
    except OutOfTime:
        if not found:
            raise
    return found
