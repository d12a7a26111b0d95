"""Finds the mistakes in lost games, in the background.

The queue is the column `games.analyse_at`, which each change to a game sets as it is saved.
"""

from datetime import datetime, timedelta

from sqlalchemy import Connection, select, update

from app.calendar import ONE_DAY, Calendar
from app.challenges.service import deals_at_stake
from app.daily.service import Attempts
from app.daily.tables import dailies
from app.db.database import Database, upsert
from app.drills.service import keep_newest
from app.drills.tables import mistakes
from app.engine.steps import format_line
from app.games.game import Game
from app.games.help import copies_of
from app.games.service import GAME_WITH_DEAL, game_in
from app.games.tables import games
from app.players.service import try_lock_player
from app.search import jobs
from app.search.pool import SolverPool
from app.search.worker import GaveUp
from app.solver.stopping import OutOfTime

_CLAIMED_AT_ONCE = 20
_CLAIM = timedelta(minutes=10)  # longer than their searches, so no other worker repeats them


class LossAnalysis:
    def __init__(self, database: Database, calendar: Calendar, attempts: Attempts) -> None:
        self._database = database
        self._calendar = calendar
        self._attempts = attempts

    def analyse_next(self, pool: SolverPool) -> bool:
        """Analyses a few of the games that are due. False if there are none."""
        claimed = self._claim()
        for game in claimed:
            self._analyse(game, pool)
        return bool(claimed)

    def _claim(self) -> list[Game]:
        """The latest come first, as their players are likeliest to be here."""
        now = self._calendar.now()
        due = (
            GAME_WITH_DEAL.where(games.c.analyse_at <= now)
            .order_by(games.c.analyse_at.desc())
            .limit(_CLAIMED_AT_ONCE)
            .with_for_update(of=games, skip_locked=True, key_share=True)
        )
        with self._database.write() as conn:
            rows = conn.execute(due).mappings().all()
            if rows:
                claimed = update(games).where(games.c.id.in_([row["id"] for row in rows]))
                conn.execute(claimed.values(analyse_at=now + _CLAIM))
        return [game_in(row) for row in rows]

    def _analyse(self, game: Game, pool: SolverPool) -> None:
        with self._database.read() as conn:
            wait_until = self._secret_until(conn, game)
        try:
            mistake = None if wait_until else self._mistake_in(game, pool)
        except OutOfTime:
            return  # the machine was busy, so it is tried again when the claim ends
        # A change that has come meanwhile has put the game in the queue again.
        requeue = update(games).filter_by(id=game.id, version=game.version)
        requeue = requeue.values(analyse_at=wait_until)
        with self._database.write() as conn:
            if not try_lock_player(conn, game.player_id):
                return
            conn.execute(requeue if wait_until else requeue.values(lost_line=None))
            if mistake:
                conn.execute(upsert(conn, mistakes).on_conflict_do_nothing(), mistake)
                keep_newest(conn, game.player_id)

    def _mistake_in(self, game: Game, pool: SolverPool) -> dict[str, object] | None:
        """Its row. The same mistake in a Replay is counted, but is no second drill."""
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

    def _secret_until(self, conn: Connection, game: Game) -> datetime | None:
        """When to ask again, if the deal or a copy is sealed or can still give the player a result.

        A challenge on the deal itself may be taken at any time, so `service.shown_to` sees to that.
        """
        now = self._calendar.now()
        if game.is_sealed(now):
            return game.sealed_until
        copies = copies_of(conn, game) if game.typed else []
        days = select(dailies.c.day).where(dailies.c.deal_id.in_([game.deal_id, *copies]))
        for day in conn.scalars(days).all():
            if self._attempts.daily_at_stake(conn, game._replace(day=day)):
                return self._calendar.late_until(day)
        if copies and set(copies) & set(conn.scalars(deals_at_stake(game.player_id))):
            return now + ONE_DAY
        return None
