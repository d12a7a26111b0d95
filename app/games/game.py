"""One game, and the changes that a player can make to it."""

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
    ms: int | None = None  # played since the change before; None leaves that to the server's clock


class Undo(NamedTuple):
    to: int | None  # a length of line; None takes one step back
    ms: int | None = None


Change = Move | Undo


def stars_for(moves: int, par: int | None, *, assisted: bool) -> int:
    """The stars of a win. `static/js/game/stars.js` is the same rule, for a win with no signal."""
    if assisted or par is None or moves > most_moves(par, 2):
        return 1
    return 2 if moves > most_moves(par, 3) else 3


def most_moves(par: int, stars: Literal[2, 3]) -> int:
    return par + par // (10 if stars == 3 else 4)


class Game(NamedTuple):
    """One player's line of steps on one deal. `tables.py` describes the stored fields."""

    id: int
    public_id: str
    player_id: int
    deal_id: int
    mode: Mode
    day: date | None
    level: Level | None
    par: int | None
    line: Line
    position: Position
    status: Status
    version: int
    assisted: bool
    first_try: bool
    typed: bool
    in_hand: bool
    played_ms: int
    updated_at: datetime
    start_steps: int  # of a game begun mid-way
    replaced_by: int | None
    sealed_until: datetime | None
    closes_at: datetime | None
    puzzle: dict[str, Any] | None  # the fields of a `PuzzleView`, and the facts of its `loss`
    lost_line: Line

    @property
    def is_open_puzzle(self) -> bool:
        return self.puzzle is not None and self.puzzle["state"] == "open"

    @property
    def at_par(self) -> bool:
        """Whether it was won in par moves, unaided. `help.AT_PAR` is the same rule in SQL."""
        is_par = self.position.is_won and count_moves(self.line) == self.par
        return is_par and not (self.assisted or self.typed)

    @property
    def stars(self) -> int | None:
        """None before the win, and for a typed deal or a puzzle."""
        if not self.position.is_won or self.typed or self.mode == "puzzle":
            return None
        return stars_for(count_moves(self.line), self.par, assisted=self.assisted)

    @property
    def undo_limit(self) -> int:
        """The length of line below which Undo cannot go."""
        return self.start_steps if self.puzzle else 0

    @property
    def analyse_at(self) -> datetime | None:
        """When to look for a mistake: at once if it is known to be lost, else once it is left."""
        if self.puzzle or (self.position.is_won and not self.lost_line):
            return None
        due_at = self.updated_at if self.lost_line else self.updated_at + ONE_DAY
        return max(due_at, self.sealed_until or due_at)

    def noting_loss(self) -> "Game":
        """Keeps this line for analysis, as an undo may follow. An earlier one that waits stays."""
        return self if self.puzzle else self._replace(lost_line=self.lost_line or self.line)

    def is_sealed(self, now: datetime) -> bool:
        """Whether its deal is still being competed on, so that the best line is secret."""
        return self.sealed_until is not None and now < self.sealed_until

    def is_closed(self, now: datetime) -> bool:
        return self.closes_at is not None and now >= self.closes_at


def position_after(game_id: int, deal: Deal, line: Line) -> Position:
    """Replays the line. Each game's latest position is cached, so a step costs only that step."""
    cached = _cache_of(game_id, deal)
    known, position = cached[0]
    if line[: len(known)] != known:
        known, position = (), start(deal)
    position = reduce(apply, line[len(known) :], position)
    cached[0] = (line, position)
    return position


@lru_cache(maxsize=1024)
def _cache_of(game_id: int, deal: Deal) -> list[tuple[Line, Position]]:
    return [((), start(deal))]
