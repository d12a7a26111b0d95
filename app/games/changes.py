"""Validates a batch of changes (steps and undos), and applies it to a game in memory."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import accumulate

from app.engine.errors import IllegalMove
from app.engine.messages import Message
from app.engine.position import Position, start
from app.engine.rules import Status, apply, status
from app.errors import Code, Problem
from app.games.allowed import require
from app.games.game import Change, Game, Move, Undo
from app.games.schemas import view_of

LONGEST_LINE = 2000  # the most steps that a game can hold
_LONGEST_GAP_MS = 60_000  # the most that a pause between two changes adds to the playing time


def require_version(game: Game, version: int, now: datetime) -> None:
    """Raises `STALE`, with the current game attached, unless the client's version is current."""
    if version != game.version:
        raise Problem(
            Code.STALE, Message("The game has moved on since then."), game=view_of(game, now)
        )


def apply_changes(game: Game, version: int, changes: Sequence[Change], now: datetime) -> Game:
    """Returns the game after the changes, unsaved. An error has the failing change's `index`."""
    positions = [game.position]
    if any(isinstance(change, Undo) for change in changes):
        positions = list(accumulate(game.line, apply, initial=start(game.position.deal)))
    for index, change in enumerate(changes):
        try:
            require_version(game, version + index, now)
            game = _apply_change(game, change, positions, now)
        except IllegalMove as error:
            raise Problem(Code.ILLEGAL_MOVE, error.message, index=index) from None
        except Problem as problem:
            problem.members["index"] = index
            raise
    game = game._replace(status=status(game.position), replaced_by=None)
    return game.with_lost_line() if game.status is Status.STUCK else game


def _apply_change(game: Game, change: Change, positions: list[Position], now: datetime) -> Game:
    """Returns the game after one change, and updates the `positions` stack to match.

    If the batch has an undo, `positions` must hold every position since the start of the deal.
    """
    require("change", game, now)
    if isinstance(change, Move):
        if len(game.line) >= LONGEST_LINE:
            detail = Message(
                "A game can hold {most} moves and recycles. Undo some, or replay the deal.",
                most=LONGEST_LINE,
            )
            raise Problem(Code.LINE_TOO_LONG, detail)
        positions.append(apply(game.position, change.step))
        line = (*game.line, change.step)
    else:
        require("undo", game, now)
        if len(game.line) <= game.locked_steps:
            raise IllegalMove(Message("There is nothing to undo."))
        line = game.line[: -1 if change.to is None else change.to]
        if line == game.line:
            raise IllegalMove(
                Message("Undo only goes back: the line's length is {length}.", length=len(line))
            )
        if len(line) < game.locked_steps:
            raise IllegalMove(
                Message("This puzzle starts at a length of {length}.", length=game.locked_steps)
            )
        if status(game.position) is Status.STUCK:
            game = game.with_lost_line()
        del positions[len(line) + 1 :]
    gap = (now - game.updated_at) // timedelta(milliseconds=1) if change.ms is None else change.ms
    return game._replace(
        line=line,
        position=positions[-1],
        version=game.version + 1,
        first_try=game.first_try and isinstance(change, Move),
        # The first step adds no time. `gap` can be negative if the server's clock is set back.
        played_ms=game.played_ms + (max(0, min(gap, _LONGEST_GAP_MS)) if game.version else 0),
        updated_at=now,
    )
