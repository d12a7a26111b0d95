"""The background job that finds the losing step of each lost game, and stores it as a drill.

Its queue is the column `games.analyse_at`, which is set whenever a game is saved.
"""

import logging
from datetime import datetime, timedelta

from sqlalchemy import Connection, exists, select, update

from app.calendar import ONE_DAY, Calendar
from app.daily.attempts import Attempts
from app.daily.tables import dailies
from app.db.database import Database, upsert
from app.drills.service import is_copy_at_stake, prune_mistakes
from app.drills.tables import mistakes
from app.engine.rules import Status
from app.engine.steps import format_line
from app.games.game import Game
from app.games.help import copies_of
from app.games.service import GAME_WITH_DEAL, game_from_row
from app.games.tables import games
from app.players.service import try_lock_player
from app.search import jobs
from app.search.pool import SolverPool
from app.search.worker import GaveUp
from app.solver.stopping import OutOfTime

_LEASE = timedelta(minutes=10)  # longer than a search, so no other worker takes the same game

logger = logging.getLogger(__name__)


class LossAnalysis:
    def __init__(self, database: Database, calendar: Calendar, attempts: Attempts) -> None:
        self._database = database
        self._calendar = calendar
        self._attempts = attempts

    def analyse_next(self, pool: SolverPool) -> bool:
        """Analyses one due game, or returns False if none is due. A failure is retried later."""
        game = self._claim()
        if game is None:
            return False
        try:
            self._analyse(game, pool)
        except OutOfTime:
            pass  # the machine was busy; retried when the lease expires
        except Exception:
            logger.exception("A lost game could not be analysed, and will be tried again")
        return True

    def _claim(self) -> Game | None:
        """Leases the most recently due game, whose player is the likeliest to still be online."""
        now = self._calendar.now()
        is_due = games.c.analyse_at <= now
        with self._database.read() as conn:
            # The queue is usually empty, so check before taking SQLite's only write lock.
            if not conn.scalar(select(exists().where(is_due))):
                return None
        latest = (
            GAME_WITH_DEAL.where(is_due)
            .order_by(games.c.analyse_at.desc())
            .limit(1)
            .with_for_update(of=games, skip_locked=True, key_share=True)
        )
        with self._database.write() as conn:
            row = conn.execute(latest).mappings().first()
            if row is None:
                return None
            conn.execute(update(games).filter_by(id=row["id"]).values(analyse_at=now + _LEASE))
        return game_from_row(row)

    def _analyse(self, game: Game, pool: SolverPool) -> None:
        """Stores the game's mistake, if it has one, and then dequeues or reschedules the game."""
        with self._database.read() as conn:
            has_mistake = conn.scalar(select(exists().where(mistakes.c.game_id == game.id)))
            wait_until = None if has_mistake else self._postponed_until(conn, game)
        mistake = None if has_mistake or wait_until else self._find_mistake(game, pool)
        # Matches no row if the game changed meanwhile, as that change has already requeued it.
        requeue = update(games).filter_by(id=game.id, version=game.version)
        if wait_until:
            requeue = requeue.values(analyse_at=wait_until)
        else:
            again_at = None if has_mistake or mistake else _next_analysis_at(game)
            requeue = requeue.values(analyse_at=again_at, lost_line=None)
        with self._database.write() as conn:
            if not try_lock_player(conn, game.player_id):
                return
            conn.execute(requeue)
            if mistake:
                conn.execute(upsert(conn, mistakes).on_conflict_do_nothing(), mistake)
                prune_mistakes(conn, game.player_id)

    def _find_mistake(self, game: Game, pool: SolverPool) -> dict[str, object] | None:
        """Returns a row for `mistakes`, with no due date if the position is already a drill."""
        deal, line = game.position.deal, game.lost_line or game.line
        try:
            mistake = pool.run(jobs.mistake_in, deal, line)
        except GaveUp:
            return None
        if mistake is None or mistake.at < game.start_steps:
            return None
        position = {
            "player_id": game.player_id,
            "deal_id": game.deal_id,
            "lead_in": format_line(line[: mistake.at]),
        }
        same = select(mistakes.c.id).filter_by(**position).where(mistakes.c.due_at.is_not(None))
        with self._database.read() as conn:
            due_at = None if conn.scalar(same) else self._calendar.now()
        facts = {"variant": deal.variant.name, "cause": mistake.cause.value}
        return {**position, **facts, "game_id": game.id, "due_at": due_at}

    def _postponed_until(self, conn: Connection, game: Game) -> datetime | None:
        """Returns when to retry, if a drill now would give away a deal that is still competed on.

        That covers a race or daily in progress, a daily that the player can still get a result in,
        and typed-in copies of dailies and challenges. `visible_mistakes` hides the deals of
        open challenges.
        """
        now = self._calendar.now()
        if game.is_sealed(now):
            return game.sealed_until
        copies = copies_of(conn, game) if game.typed else []
        days = select(dailies.c.day).where(dailies.c.deal_id.in_([game.deal_id, *copies]))
        for day in conn.scalars(days).all():
            if self._attempts.daily_awaiting_result(conn, game._replace(day=day)):
                return self._calendar.late_until(day)
        return now + ONE_DAY if is_copy_at_stake(conn, game) else None


def _next_analysis_at(game: Game) -> datetime | None:
    """Returns when to analyse the current line, if this run analysed an earlier `lost_line`."""
    if not game.lost_line or game.lost_line == game.line:
        return None
    if game.status is Status.STUCK:
        return game.updated_at
    return game._replace(lost_line=()).analyse_at
