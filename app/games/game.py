"""The `Game` record, the changes that a player can make to it, and the star rating of a win.

A *step* is one action on the table, and a *line* is a sequence of steps. Every step except a
recycle of the waste counts as a *move*, and *par* is the fewest moves that win a deal.
"""

from datetime import date, datetime
from functools import lru_cache, reduce
from typing import Any, Literal, NamedTuple

from app.calendar import ONE_DAY
from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import Status, apply
from app.engine.steps import Line, Step, count_moves
from app.engine.variants import Level

Mode = Literal["practice", "daily", "race", "puzzle"]


class Move(NamedTuple):
    step: Step
    ms: int | None = None  # time since the previous change; None to use the server's clock


class Undo(NamedTuple):
    to: int | None  # how many steps to keep; None undoes only the last
    ms: int | None = None


Change = Move | Undo


def stars_for(moves: int, par: int | None, *, assisted: bool) -> int:
    """Returns a win's 1 to 3 stars. `static/js/game/stars.js` repeats this for offline play."""
    if assisted or par is None or moves > move_limit(par, 2):
        return 1
    return 2 if moves > move_limit(par, 3) else 3


def move_limit(par: int, stars: Literal[2, 3]) -> int:
    """Returns the most moves that still earn this many stars."""
    return par + par // (10 if stars == 3 else 4)


class Game(NamedTuple):
    """One player's game on one deal."""

    id: int
    public_id: str
    player_id: int
    deal_id: int
    mode: Mode
    day: date | None  # set if the deal is that date's daily
    level: Level | None
    par: int | None
    line: Line
    position: Position
    status: Status
    version: int  # how many changes it has had
    assisted: bool  # the player had help on this deal, such as a hint
    first_try: bool  # their first game on this deal, with no undo or help
    typed: bool  # the player typed the cards in
    in_hand: bool  # prefetched for offline play, and not yet begun
    played_ms: int
    updated_at: datetime
    start_steps: int  # how many steps of `line` a game begun mid-way started with
    replaced_by: int | None  # the id of the game that Replay started from this one
    sealed_until: datetime | None  # until then, the deal's best solution is kept secret
    closes_at: datetime | None  # in a race, the deadline for steps
    puzzle: dict[str, Any] | None  # a dumped `PuzzleView`, plus `loss` once the puzzle is failed
    lost_line: Line  # the steps at which the player got stuck or rewound, until they are analysed

    @property
    def is_open_puzzle(self) -> bool:
        """Whether this is a puzzle that is not yet solved or failed."""
        return self.puzzle is not None and self.puzzle["state"] == "open"

    @property
    def at_par(self) -> bool:
        """Whether it was won in par moves, unaided. `games/help.py` has this rule in SQL."""
        is_par = self.position.is_won and count_moves(self.line) == self.par
        return is_par and not (self.assisted or self.typed)

    @property
    def stars(self) -> int | None:
        """The stars earned. None if the game is not won, is a puzzle, or its deal was typed in."""
        if not self.position.is_won or self.typed or self.mode == "puzzle":
            return None
        return stars_for(count_moves(self.line), self.par, assisted=self.assisted)

    @property
    def locked_steps(self) -> int:
        """How many steps cannot be undone: those that set up a puzzle's position."""
        return self.start_steps if self.puzzle else 0

    @property
    def analyse_at(self) -> datetime | None:
        """When the background job should search this game for a mistake, or None for never.

        That is at once if `lost_line` is set, or else after a day without play, but not before the
        deal's daily or race has ended.
        """
        if self.puzzle or (self.position.is_won and not self.lost_line):
            return None
        due_at = self.updated_at if self.lost_line else self.updated_at + ONE_DAY
        return max(due_at, self.sealed_until or due_at)

    def with_lost_line(self) -> "Game":
        """Returns the game with `line` copied to `lost_line`, to be analysed even after an undo.

        An earlier `lost_line` is kept, and a puzzle is returned unchanged.
        """
        return self if self.puzzle else self._replace(lost_line=self.lost_line or self.line)

    def is_sealed(self, now: datetime) -> bool:
        """Whether the deal's daily or race is in progress, which keeps its best solution secret."""
        return self.sealed_until is not None and now < self.sealed_until

    def is_closed(self, now: datetime) -> bool:
        """Whether this is a race game whose deadline has passed."""
        return self.closes_at is not None and now >= self.closes_at


def position_after(game_id: int, deal: Deal, line: Line) -> Position:
    """Returns the position after the line, resuming from the game's cached position if possible."""
    cached = _cache_cell(game_id, deal)
    known, position = cached[0]
    if line[: len(known)] != known:
        known, position = (), start(deal)
    position = reduce(apply, line[len(known) :], position)
    cached[0] = (line, position)
    return position


@lru_cache(maxsize=1024)
def _cache_cell(game_id: int, deal: Deal) -> list[tuple[Line, Position]]:
    """Returns a mutable one-item list that holds the game's last replayed line and position."""
    return [((), start(deal))]
