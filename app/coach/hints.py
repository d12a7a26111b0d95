"""Hints: the next step of a winning line, and a shortest one where that may be shown."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import Connection, bindparam, select, update

from app.clock import Clock
from app.coach.help import count_help_at, require_helpable
from app.coach.reasons import reason_for
from app.db.database import Database
from app.deals import jobs
from app.deals.jobs import Way
from app.deals.solver_pool import SolverPool
from app.deals.tables import deals
from app.engine.steps import format_line, parse_line
from app.errors import Problem
from app.games.game import Game
from app.games.rows import load_game
from app.games.tables import games
from app.solver.stopping import OutOfTime
from app.web.rate_limits import SOLVER_WORK, RateLimits

SHORTEST_SECONDS = 0.06  # any longer and the player would feel the wait
_THE_GAME = games.c.id == bindparam("game_id")
_REMEMBER = update(games).where(_THE_GAME)
_STORED_LINES = (
    select(*games.c["hint_line", "hint_shortest_from"], *deals.c["par_line", "winning_line"])
    .join_from(games, deals)
    .where(_THE_GAME)
)


class Hint(BaseModel):
    status: Literal["step", "none", "unknown"]
    step: str | None = None
    reason: str | None = Field(default=None, description="One true sentence on why")
    shortest: bool | None = Field(default=None, description="Whether no other step wins sooner")


class Hints:
    def __init__(
        self, database: Database, clock: Clock, pool: SolverPool, limits: RateLimits
    ) -> None:
        self._database = database
        self._clock = clock
        self._pool = pool
        self._limits = limits

    def give(self, player_id: int | None, public_id: str, version: int) -> Hint:
        now = self._clock()
        with self._database.read() as conn:
            game = load_game(conn, player_id, public_id)
            require_helpable(game, version, now)
            stored = _stored_way(conn, game, now)
        try:
            way = self._best_way(game, stored, is_sealed=game.is_sealed(now))
        except OutOfTime:
            return Hint(status="unknown")
        with self._database.write() as conn:
            count_help_at(conn, game, self._clock())
            if way is None:
                return Hint(status="none")
            if way != stored:
                _remember(conn, game, way)
        return Hint(
            status="step",
            step=str(way.steps[0]),
            reason=reason_for(game.position, way.steps, is_shortest=way.is_shortest),
            shortest=way.is_shortest,
        )

    def _best_way(self, game: Game, stored: Way | None, *, is_sealed: bool) -> Way | None:
        """A stored way is left only for a shortest one, so hints cannot lead in circles."""
        if stored is None:
            self._limits.enforce(SOLVER_WORK, game.player_id)
            return self._pool.run(jobs.way_on, game.position, 0 if is_sealed else SHORTEST_SECONDS)
        if is_sealed or stored.is_shortest:
            return stored
        try:
            self._limits.enforce(SOLVER_WORK, game.player_id)
            return self._pool.run(jobs.shortest_way, game.position, within=SHORTEST_SECONDS)
        except (OutOfTime, Problem):
            return stored


def _remember(conn: Connection, game: Game, way: Way) -> None:
    conn.execute(
        _REMEMBER,
        {
            "game_id": game.id,
            "hint_line": format_line(game.line + way.steps),
            "hint_shortest_from": len(game.line) if way.is_shortest else None,
        },
    )


def _stored_way(conn: Connection, game: Game, now: datetime) -> Way | None:
    """The rest of the best stored line that the player is still on."""
    row = conn.execute(_STORED_LINES, {"game_id": game.id}).one()
    since = row.hint_shortest_from
    lines = [
        (None if game.is_sealed(now) else row.par_line, True),
        (row.hint_line, since is not None and since <= len(game.line)),
        (row.winning_line, False),
    ]
    for text, is_shortest in lines:
        line = parse_line(text or "")
        if line and line[: len(game.line)] == game.line:
            return Way(line[len(game.line) :], is_shortest)
    return None
