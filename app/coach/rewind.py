"""Takes a lost game back to the last position that could still be won."""

from dataclasses import replace

from app.clock import Clock
from app.coach.help import count_help_at, require_helpable
from app.db.database import Database
from app.deals import jobs
from app.deals.solver_pool import SolverPool, busy
from app.games.game import Game
from app.games.play import Games
from app.solver.stopping import OutOfTime
from app.web.rate_limits import SOLVER_WORK, RateLimits


class Rewinder:
    def __init__(
        self, database: Database, clock: Clock, games: Games, pool: SolverPool, limits: RateLimits
    ) -> None:
        self._database = database
        self._clock = clock
        self._games = games
        self._pool = pool
        self._limits = limits

    def rewind(self, player_id: int | None, public_id: str, version: int) -> Game:
        """A game that can still be won stays where it is. Learning that is help too."""
        game = self._games.get(player_id, public_id)
        require_helpable(game, version, self._clock())
        self._limits.enforce(SOLVER_WORK, game.player_id)
        try:
            length = self._pool.run(jobs.last_winnable, game.position.deal, game.line)
        except OutOfTime:
            raise busy("The way back could not be found in time.") from None
        with self._database.write() as conn:
            count_help_at(conn, game, self._clock())
            game = replace(game, assisted=True)
            return game if length == len(game.line) else self._games.go_back(conn, game, length)
