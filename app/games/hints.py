"""Hints, and the record that help was taken."""

from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, update

from app.clock import Clock
from app.db.database import Database, upsert
from app.deals.solver_pool import SolverPool
from app.engine.steps import Line, format_line, parse_line
from app.games.game import Game
from app.games.play import require_open
from app.games.rows import load_game
from app.games.tables import games, helps
from app.players.players import lock_player
from app.solver.stopping import OutOfTime
from app.web.rate_limits import SOLVER_WORK, RateLimits


class Hint(BaseModel):
    status: Literal["step", "none", "unknown"]
    step: str | None = None


class Hints:
    def __init__(
        self, database: Database, clock: Clock, pool: SolverPool, limits: RateLimits
    ) -> None:
        self._database = database
        self._clock = clock
        self._pool = pool
        self._limits = limits

    def give(self, player_id: int | None, public_id: str, version: int) -> Hint:
        with self._database.read() as conn:
            game = load_game(conn, player_id, public_id)
        require_open(game, version)
        try:
            way = _known_way(game) or self._search(game)
        except OutOfTime:
            return Hint(status="unknown")
        with self._database.write() as conn:
            lock_player(conn, game.player_id)
            # The game may have moved on during the search; then no help is given or counted.
            require_open(load_game(conn, player_id, public_id, lock=True), version)
            self._record_help(conn, game)
            if way is None:
                return Hint(status="none")
            hint_line = format_line(game.line + way)
            conn.execute(update(games).where(games.c.id == game.id).values(hint_line=hint_line))
        return Hint(status="step", step=str(way[0]))

    def _search(self, game: Game) -> Line | None:
        self._limits.count(SOLVER_WORK, game.player_id)
        return self._pool.winning_line(game.position)

    def _record_help(self, conn: Connection, game: Game) -> None:
        """Help belongs to the deal, so it marks every attempt that is not yet won."""
        on_this_deal = {"player_id": game.player_id, "deal_id": game.deal_id}
        first_help = upsert(conn, helps).values(**on_this_deal, first_at=self._clock())
        conn.execute(first_help.on_conflict_do_nothing())
        conn.execute(update(games).filter_by(**on_this_deal, won_at=None).values(assisted=True))


def _known_way(game: Game) -> Line | None:
    """The rest of a stored winning line, if the player is still on one."""
    for line in map(parse_line, game.winning_lines):
        if line[: len(game.line)] == game.line:
            return line[len(game.line) :]
    return None
