"""The functions that `SolverPool.run` runs in a subprocess. Each takes `should_stop` first.

A *line* is a sequence of steps, and its *fatal* step is the one after which no win is left. The
*plain player* is the greedy strategy of `solver/plain_player.py`.
"""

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

_REPORT_SECONDS = 1.5  # a post-game review saves and shows its progress about this often

# What the player must achieve: win the game (lessons), reach a position from which the plain player
# always wins (puzzles), or make one removal that keeps the game winnable (drills).
Goal = Literal["win", "safety", "removal"]


class Solution(NamedTuple):
    """Steps that win from some position."""

    steps: Line
    is_shortest: bool


def par_line(should_stop: ShouldStop, deal: Deal) -> Line:
    """Returns a win with the fewest moves (par), for a deal that is known to be winnable."""
    return shortest_win(start(deal), should_stop)


def solution(
    should_stop: ShouldStop, position: Position, shortest_seconds: float
) -> Solution | None:
    """Returns a way to win, or None if there is none.

    It is the shortest way if that can be found within `shortest_seconds` seconds.
    """
    deadline = time.monotonic() + shortest_seconds
    steps = solve(position, should_stop)
    if steps is None:
        return None
    with suppress(OutOfTime):
        if shortest_seconds:
            steps = shortest_win(position, lambda: time.monotonic() >= deadline)
            return Solution(steps, is_shortest=True)
    return Solution(steps, is_shortest=False)


def loss_along(should_stop: ShouldStop, deal: Deal, line: Line) -> Loss | None:
    """Finds and explains the line's fatal step. Returns None if the game can still be won."""
    loss = find_loss(start(deal), line, should_stop)
    return with_best_play(loss, should_stop) if loss else None


def loss_at(should_stop: ShouldStop, deal: Deal, line: Line, at: int) -> Loss:
    """Explains the step at index `at`, which is known to be fatal."""
    return explain(at, replay(deal, line[:at]), line[at], should_stop)


def mistake_in(should_stop: ShouldStop, deal: Deal, line: Line) -> Mistake | None:
    """Returns the index and cause of the fatal step, unless it depended on unseen cards."""
    return find_mistake(deal, line, should_stop)


def plain_moves(should_stop: ShouldStop, deal: Deal) -> list[int]:
    """Returns the number of moves in each of the plain player's wins."""
    return [count_moves(line) for line in plain_wins(deal)]


def traps_in(should_stop: ShouldStop, deals: Iterable[Deal]) -> list[Trap]:
    """Returns the puzzle positions found in these deals, at most one for each."""
    found = (find_trap(deal, should_stop) for deal in deals)
    return [trap for trap in found if trap]


def judge_puzzle(
    should_stop: ShouldStop, position: Position, steps: Line, goal: Goal
) -> Loss | Literal["solved"] | None:
    """Plays the steps until one loses the game (a `Loss`) or meets the goal ("solved").

    Returns None if the puzzle is still undecided after the last step.
    """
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
    """Evaluates positions of the line that are not in `known`, for about `_REPORT_SECONDS`.

    Returns them by index. Raises `OutOfTime` only if it was stopped before evaluating any.
    """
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
