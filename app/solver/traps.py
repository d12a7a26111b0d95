"""Finds a puzzle in a deal: a position where the tempting step loses, and a little thought wins."""

from itertools import islice
from random import Random
from typing import NamedTuple

from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply, positions_by_turning, replay
from app.engine.steps import Line, Removal
from app.solver.counting import blocked_slots
from app.solver.plain_player import always_wins, favourites, plain_game
from app.solver.solve import solve
from app.solver.stopping import ShouldStop, never
from app.solver.why import Loss, find_loss, loss_by


class _Reach(NamedTuple):
    """How far it may be from a puzzle, along the solver's line, to where plain play always wins."""

    steps: int
    removals: int


_GAMES_A_DEAL = 3
_REACH = _Reach(steps=40, removals=6)
_MOST_CARDS_TO_PLAN = 8  # in the layout, where counting does not show the trap
_EASY_REACH = _Reach(steps=4, removals=2)


class Trap(NamedTuple):
    """A puzzle: the position after `lead_in`."""

    deal: Deal
    lead_in: Line
    way_on: Line  # wins from the end of the lead-in
    difficulty: int  # a guess, about 0 for a newcomer's


def find_trap(deal: Deal, should_stop: ShouldStop = never) -> Trap | None:
    """The position in which a plain game of this deal went wrong, if it makes a fair puzzle."""
    if solve(start(deal), should_stop) is None:
        return None
    rng = Random(str(deal))
    games = dict(plain_game(deal, rng) for _ in range(_GAMES_A_DEAL))
    traps = (_trap_along(deal, line, should_stop) for line, end in games.items() if not end.is_won)
    return next(filter(None, traps), None)


def find_easy_trap(deal: Deal, lead_in: Line, should_stop: ShouldStop = never) -> Trap | None:
    """The position after the lead-in, if counting shows a trap that two removals get past."""
    position = replay(deal, lead_in)
    fatal = next(
        (step for step in favourites(position) if blocked_slots(apply(position, step))), None
    )
    if fatal is None or solve(position, should_stop) is None:
        return None
    loss = loss_by(len(lead_in), position, fatal, should_stop)
    return _trap_at(loss, lead_in, _EASY_REACH, should_stop)


def _trap_along(deal: Deal, line: Line, should_stop: ShouldStop) -> Trap | None:
    loss = find_loss(start(deal), line, should_stop)
    if loss is None or loss.at == 0 or not _is_fair(loss) or not _tempts(loss.before, should_stop):
        return None
    return _trap_at(loss, line[: loss.at], _REACH, should_stop)


def _trap_at(loss: Loss, lead_in: Line, reach: _Reach, should_stop: ShouldStop) -> Trap | None:
    if _is_solved_by_turning(loss.before, should_stop):
        return None
    way_on = solve(loss.before, should_stop) or ()
    position, removals = loss.before, 0
    for step in way_on[: reach.steps]:
        position = apply(position, step)
        removals += isinstance(step, Removal)
        if removals > reach.removals:
            break
        if always_wins(position, should_stop):
            return Trap(position.deal, lead_in, way_on, _difficulty(loss, removals))
    return None


def _is_solved_by_turning(position: Position, should_stop: ShouldStop) -> bool:
    """Whether just turning cards leads to a sure win, which would make it no puzzle."""
    turned = islice(positions_by_turning(position), 1, None)
    return any(always_wins(each, should_stop) for each in turned)


def _is_fair(loss: Loss) -> bool:
    """Whether a player could see the trap, by counting ranks or by planning a few cards."""
    return loss.kind == "counting" or loss.before.shape.bit_count() <= _MOST_CARDS_TO_PLAN


def _tempts(position: Position, should_stop: ShouldStop) -> bool:
    """Whether most of the plain player's choices lose."""
    verdicts = [solve(apply(position, step), should_stop) for step in favourites(position)]
    return 2 * verdicts.count(None) > len(verdicts)


def _difficulty(loss: Loss, removals: int) -> int:
    """Grows with the cards in the layout, the cards that block, and the solution's length."""
    blocking = len(loss.slots) or _MOST_CARDS_TO_PLAN
    return loss.before.shape.bit_count() + 3 * blocking + 3 * removals - 36
