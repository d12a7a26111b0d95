"""Decides which requests a game allows, and gives the error for each refusal.

A deal is *sealed* (its shortest solution is secret) while its daily or race is in progress. A race
game is *closed* once its player's race is over. A puzzle is *open* until solved or failed.
"""

from datetime import datetime
from typing import Literal, assert_never, get_args

from app.engine.messages import Message
from app.errors import Code, Problem
from app.games.game import Game

# The requests that the API lists in `GameView.allowed`.
Action = Literal["hint", "rewind", "review", "replay", "challenge"]
# `change` is any step or undo, `guard` the warning after a losing move, `report` the summary of a
# win, and `branch` is "Try from here".
Request = Action | Literal["change", "undo", "guard", "report", "branch"]
Refusals = dict[Request, tuple[Code, Message]]

_ACTIONS: tuple[Action, ...] = get_args(Action)
_WON = (Code.FINISHED, Message("This game is already won."))
_NOT_WON = (Code.NOT_ALLOWED, Message("Win the game first: a challenge is a win to beat."))
_NO_REPORT_YET = (Code.NOT_WON, Message("Win the game first."))
_DAY_IS_OPEN = (
    Code.SEALED,
    Message("Others are still playing this deal. Try again when its day closes."),
)
_RACE_IS_ON = (
    Code.SEALED,
    Message("Others are still playing this deal. Try again when the race ends."),
)
_RACE_IS_OVER = (Code.FINISHED, Message("Your race is over."))
_PUZZLE_IS_OPEN = (
    Code.HELP_REFUSED,
    Message("A puzzle has no help and no way back until it has ended."),
)
_DEAL_IS_A_PUZZLE = (
    Code.NOT_ALLOWED,
    Message("A puzzle’s deal is for nothing else. Replay it instead."),
)
_NO_GUARD = (
    Code.HELP_REFUSED,
    Message("This game has no warnings about losing moves."),
)
_NO_HELP_IN_RACE = (
    Code.HELP_REFUSED,
    Message("There is no help in a race. The review opens after it."),
)


def refusals(game: Game, now: datetime) -> Refusals:
    """Returns the error code and message for each refused request. All others are allowed."""
    refused: Refusals = {}
    match game.mode:
        case "race":
            refused |= {"hint": _NO_HELP_IN_RACE, "rewind": _NO_HELP_IN_RACE}
            if game.is_sealed(now):
                refused |= {"review": _RACE_IS_ON, "challenge": _RACE_IS_ON}
        case "practice" | "daily":
            if game.is_sealed(now):
                refused["review"] = _DAY_IS_OPEN
        case "puzzle":
            refused |= {"challenge": _DEAL_IS_A_PUZZLE, "branch": _DEAL_IS_A_PUZZLE}
            if game.is_open_puzzle:
                refused |= dict.fromkeys((*_ACTIONS, "undo", "branch"), _PUZZLE_IS_OPEN)
        case _:
            assert_never(game.mode)
    if game.mode != "practice" or game.is_sealed(now):
        refused["guard"] = _NO_GUARD
    if not game.position.is_won:
        refused |= {"challenge": _NOT_WON, "report": _NO_REPORT_YET}
    if game.position.is_won or game.is_closed(now):
        ended = _WON if game.position.is_won else _RACE_IS_OVER
        refused |= {"change": ended, "hint": ended, "rewind": ended, "guard": ended}
        if replays_in_place(game, now):
            refused["replay"] = ended
    return refused


def replays_in_place(game: Game, now: datetime) -> bool:
    """Whether Replay undoes this game instead of adding one, as a racer may have only one game."""
    return game.mode == "race" and game.is_sealed(now)


def allowed_actions(game: Game, now: datetime) -> list[Action]:
    refused = refusals(game, now)
    return [action for action in _ACTIONS if action not in refused]


def is_allowed(action: Request, game: Game, now: datetime) -> bool:
    return action not in refusals(game, now)


def require(action: Request, game: Game, now: datetime) -> None:
    """Raises `Problem` if the game does not allow the request now."""
    if refusal := refusals(game, now).get(action):
        raise Problem(*refusal)
