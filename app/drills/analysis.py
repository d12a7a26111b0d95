"""Finds the mistakes in lost games, in the background.

The queue is the column `games.analyse_at`, which each change to a game sets as it is saved.
"""

from datetime import datetime, timedelta

from sqlalchemy import Connection, exists, insert, select, update

from app.calendar import ONE_DAY, Calendar
from app.challenges.service import deals_at_stake
from app.daily.service import Attempts
from app.daily.tables import dailies
from app.db.database import Database
from app.drills.service import keep_newest
from app.drills.tables import mistakes
from app.engine.steps import Line, format_line
from app.games.game import Game
from app.games.help import copies_of
from app.games.service import GAME_WITH_DEAL, game_in
from app.games.tables import games
from app.players.service import try_lock_player
from app.search import jobs
from app.search.pool import SolverPool
from app.search.worker import GaveUp
from app.solver.causes import Mistake
from app.solver.stopping import OutOfTime

_CLAIMED_AT_ONCE = 10
_CLAIM = timedelta(minutes=5)  # longer than their searches, so no other worker repeats them


class LossAnalysis:
    def __init__(self, database: Database, calendar: Calendar, attempts: Attempts) -> None:
        self._database = database
        self._calendar = calendar
        self._attempts = attempts

    def analyse_next(self, pool: SolverPool) -> bool:
        """Analyses a few of the games that are due, and says whether more may be."""
        claimed = self._claim()
        for game in claimed:
            self._analyse(game, pool)
        return len(claimed) == _CLAIMED_AT_ONCE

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
        line = game.lost_line or game.line
        with self._database.read() as conn:
            wait_until = self._secret_until(conn, game)
        try:
            mistake = None if wait_until else pool.run(jobs.mistake_in, game.position.deal, line)
        except GaveUp:
            mistake = None
        except OutOfTime:
            return  # the machine was busy, so it is tried again when the claim ends
        with self._database.write() as conn:
            if not try_lock_player(conn, game.player_id):
                return
            # A change that has come meanwhile has put the game in the queue again.
            unchanged = update(games).filter_by(id=game.id, version=game.version)
            if wait_until:
                conn.execute(unchanged.values(analyse_at=wait_until))
            else:
                conn.execute(unchanged.values(analyse_at=None, lost_line=None))
            if mistake and mistake.at >= game.start_steps:
                _add_mistake(conn, game, line[: mistake.at], mistake, self._calendar.now())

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


def _add_mistake(
    conn: Connection, game: Game, lead_in: Line, mistake: Mistake, now: datetime
) -> None:
    """A game has one at most. The same mistake in a Replay is counted, but is no second drill."""
    if conn.scalar(select(mistakes.c.id).filter_by(game_id=game.id)):
        return
    position = {
        "player_id": game.player_id,
        "deal_id": game.deal_id,
        "lead_in": format_line(lead_in),
    }
    same_drill = select(mistakes).filter_by(**position).where(mistakes.c.due_at.is_not(None))
    conn.execute(
        insert(mistakes).values(
            **position,
            game_id=game.id,
            variant=game.position.deal.variant.name,
            cause=mistake.cause.value,
            due_at=None if conn.scalar(select(exists(same_drill))) else now,
        )
    )
    keep_newest(conn, game.player_id)
