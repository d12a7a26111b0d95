"""Finds puzzles: winnable positions in which the obvious step loses (*traps*).

"Obvious" means chosen by the *plain player*, the greedy strategy of `plain_player.py`. A puzzle is
solved on reaching a position from which that strategy always wins.
"""

from itertools import islice
from random import Random
from typing import NamedTuple

from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply, positions_by_turning, replay
from app.engine.steps import Line, Removal
from app.solver.counting import blocked_slots
from app.solver.plain_player import always_wins, greedy_choices, plain_game
from app.solver.solve import solve
from app.solver.stopping import ShouldStop, never
from app.solver.why import Loss, find_loss, loss_by


class _SolutionLimit(NamedTuple):
    """The most steps and removals that a puzzle's solution may take, along the solver's win."""

    steps: int
    removals: int


_GAMES_PER_DEAL = 3
_SOLUTION_LIMIT = _SolutionLimit(steps=40, removals=6)
_MOST_CARDS_TO_PLAN = 8  # the largest layout for a trap that counting ranks does not reveal
_EASY_SOLUTION_LIMIT = _SolutionLimit(steps=4, removals=2)


class Trap(NamedTuple):
    """A puzzle: the position that the steps of `lead_in` reach from the start of the deal."""

    deal: Deal
    lead_in: Line
    solution: Line  # steps that win from the puzzle's position
    difficulty: int  # an estimate; about 0 suits a beginner


def find_trap(deal: Deal, should_stop: ShouldStop = never) -> Trap | None:
    """Returns a position where the plain player lost this deal, if one makes a fair puzzle."""
    if solve(start(deal), should_stop) is None:
        return None
    rng = Random(str(deal))
    games = dict(plain_game(deal, rng) for _ in range(_GAMES_PER_DEAL))
    traps = (_trap_along(deal, line, should_stop) for line, end in games.items() if not end.is_won)
    return next(filter(None, traps), None)


def find_easy_trap(deal: Deal, lead_in: Line, should_stop: ShouldStop = never) -> Trap | None:
    """Returns the position after `lead_in` as a puzzle, if it is an easy one.

    An obvious step must leave some cards short of partners, and two removals must solve it.
    """
    position = replay(deal, lead_in)
    fatal = next(
        (step for step in greedy_choices(position) if blocked_slots(apply(position, step))), None
    )
    if fatal is None or solve(position, should_stop) is None:
        return None
    loss = loss_by(len(lead_in), position, fatal, should_stop)
    return _trap_at(loss, lead_in, _EASY_SOLUTION_LIMIT, should_stop)


def _trap_along(deal: Deal, line: Line, should_stop: ShouldStop) -> Trap | None:
    loss = find_loss(start(deal), line, should_stop)
    if loss is None or loss.at == 0 or not _is_fair(loss):
        return None
    if not _most_greedy_choices_lose(loss.before, should_stop):
        return None
    return _trap_at(loss, line[: loss.at], _SOLUTION_LIMIT, should_stop)


def _trap_at(
    loss: Loss, lead_in: Line, limit: _SolutionLimit, should_stop: ShouldStop
) -> Trap | None:
    """Returns the position before the losing step as a puzzle, unless trivial or too long."""
    if _is_solved_by_turning(loss.before, should_stop):
        return None
    solution = solve(loss.before, should_stop) or ()
    position, removals = loss.before, 0
    for step in solution[: limit.steps]:
        position = apply(position, step)
        removals += isinstance(step, Removal)
        if removals > limit.removals:
            break
        if always_wins(position, should_stop):
            return Trap(position.deal, lead_in, solution, _difficulty(loss, removals))
    return None


def _is_solved_by_turning(position: Position, should_stop: ShouldStop) -> bool:
    """Whether just turning cards leads to a sure win, which would make it no puzzle."""
    turned = islice(positions_by_turning(position), 1, None)
    return any(always_wins(each, should_stop) for each in turned)


def _is_fair(loss: Loss) -> bool:
    """Whether a player could see the trap, by counting ranks or by planning a few cards."""
    return loss.kind == "counting" or loss.before.shape.bit_count() <= _MOST_CARDS_TO_PLAN


def _most_greedy_choices_lose(position: Position, should_stop: ShouldStop) -> bool:
    """Whether more than half of the plain player's choices here lose the game."""
    verdicts = [solve(apply(position, step), should_stop) for step in greedy_choices(position)]
    return 2 * verdicts.count(None) > len(verdicts)


def _difficulty(loss: Loss, removals: int) -> int:
    """Estimates difficulty from the layout's size, the blocked cards and the solution's length."""
    blocking = len(loss.slots) or _MOST_CARDS_TO_PLAN
    return loss.before.shape.bit_count() + 3 * blocking + 3 * removals - 36
