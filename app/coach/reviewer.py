"""Works out reviews. Each request does a slice of the search and saves it, so any worker can go
on with a review, and one that nobody waits for costs nothing more."""

import threading

from sqlalchemy import update

from app.clock import Clock
from app.coach.findings import Findings, load_findings, save_outlooks
from app.coach.help import count_help
from app.coach.review import Progress, Review, review_of
from app.db.database import Database
from app.deals import jobs
from app.deals.solver_pool import SolverPool, busy
from app.deals.stored import store_par
from app.engine.errors import IllegalMove
from app.engine.rules import replay, status
from app.engine.steps import count_moves, format_line
from app.games.game import Game
from app.games.play import require_unsealed
from app.games.rows import add_game, load_game
from app.games.tables import games
from app.players.players import lock_player
from app.solver.stopping import OutOfTime
from app.web.rate_limits import SOLVER_WORK, RateLimits

_QUEUE_SECONDS = 2


class Reviewer:
    """Its pool is its own, so that no hint or new deal queues behind a review."""

    def __init__(
        self, database: Database, clock: Clock, pool: SolverPool, limits: RateLimits
    ) -> None:
        self._database = database
        self._clock = clock
        self._pool = pool
        self._limits = limits
        self._searching = threading.Lock()

    def review(self, player_id: int | None, public_id: str) -> Review | Progress:
        with self._database.read() as conn:
            game = load_game(conn, player_id, public_id)
            require_unsealed(game, self._clock())
            findings = load_findings(conn, game)
        if not findings.cover(game.line) and self._searching.acquire(timeout=_QUEUE_SECONDS):
            try:
                findings = self._search_on(game)
            except OutOfTime:
                raise busy("A position of this game could not be worked out in time.") from None
            finally:
                self._searching.release()
        if not findings.cover(game.line):
            return Progress(done=len(findings.outlooks), total=len(game.line) + 1)
        if not game.position.is_won:
            with self._database.write() as conn:
                lock_player(conn, game.player_id)
                count_help(conn, game, self._clock())
        return review_of(game, findings)

    def try_from(self, player_id: int | None, public_id: str, length: int) -> Game:
        """A practice game that starts after so many of this game's steps."""
        with self._database.write() as conn:
            now = self._clock()
            game = load_game(conn, player_id, public_id)
            require_unsealed(game, now)
            if length > len(game.line):
                raise IllegalMove(f"That is past the end: the line's length is {len(game.line)}.")
            line = game.line[:length]
            position = replay(game.position.deal, line)
            if position.is_won:
                raise IllegalMove("The game is won there, so nothing is left to try.")
            lock_player(conn, game.player_id)
            new = add_game(conn, game.player_id, game.deal_id, now)
            head_start = {
                "line": format_line(line),
                "moves": count_moves(line),
                "status": status(position).value,
                "start_steps": length,
                # The review has pointed the way, so a win from here is not all the player's own.
                "assisted": new.assisted or length > 0,
            }
            conn.execute(update(games).filter_by(id=new.id), head_start)
            return load_game(conn, player_id, new.public_id)

    def _search_on(self, game: Game) -> Findings:
        # Another tab may have done a slice while this one waited.
        with self._database.read() as conn:
            findings = load_findings(conn, game)
        self._limits.enforce(SOLVER_WORK, game.player_id)
        deal = game.position.deal
        if findings.par_line is None:
            par_line = self._pool.run(jobs.par_line, deal)
            with self._database.write() as conn:
                store_par(conn, game.deal_id, par_line)
                findings = load_findings(conn, game)
        known = findings.outlooks
        outlooks = known | self._pool.run(jobs.more_outlooks, deal, game.line, known)
        with self._database.write() as conn:
            save_outlooks(conn, game, outlooks, self._clock())
        return findings._replace(outlooks=outlooks)
