"""One game, and the changes that a player can make to it."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple

from app.engine.position import Position
from app.engine.rules import Status
from app.engine.steps import Line, Step
from app.engine.variant import Level

Mode = Literal["practice", "daily", "race"]


class Move(NamedTuple):
    step: Step
    ms: int | None = None  # played since the change before; None leaves that to the server's clock


class Undo(NamedTuple):
    to: int | None  # a length of line; None takes one step back
    ms: int | None = None


Change = Move | Undo


@dataclass(frozen=True, slots=True)
class Game:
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
    in_hand: bool
    played_ms: int
    updated_at: datetime
    start_steps: int  # of a game begun mid-way
    replaced_by: int | None
    sealed_until: datetime | None
    closes_at: datetime | None

    def is_sealed(self, now: datetime) -> bool:
        return self.sealed_until is not None and now < self.sealed_until

    def is_closed(self, now: datetime) -> bool:
        return self.closes_at is not None and now >= self.closes_at
