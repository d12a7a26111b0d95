"""Starts a player's attempts (games) at a daily deal, and records the first win as the result.

A game "in hand" was prefetched for offline play, and counts as an attempt only once it is begun.
"""

from datetime import date, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, select

from app.calendar import Calendar
from app.daily.schemas import Result
from app.daily.service import Daily, attempts_at, daily_of, last_attempt, still_to_come
from app.daily.tables import results
from app.daily.tallies import (
    adjust_score_counts,
    increment_tried,
    is_hidden,
    recount_week_and_month,
)
from app.db.database import Database, upsert
from app.engine.steps import count_moves
from app.games.game import Game, Mode
from app.games.service import add_game, last_played, start_prefetched
from app.games.tables import games
from app.players.tables import players

_PREFETCH_RETENTION = timedelta(days=7)
_DELETE_BATCH_SIZE = 500

_RESULT = (
    select(*results.c["moves", "stars", "first_try", "assisted", "late", "void", "won_at"])
    .add_columns(games.c.public_id.label("game"))
    .outerjoin(games)
    .where(results.c.player_id == bindparam("player"), results.c.daily_id == bindparam("daily"))
)
_ATTEMPT = exists().where(
    games.c.player_id == players.c.id,
    games.c.deal_id == bindparam("deal"),
    games.c.day == bindparam("day"),
)
_PARTICIPATION = select(
    _ATTEMPT.where(~games.c.in_hand),
    _ATTEMPT.where(games.c.in_hand),
    exists().where(results.c.player_id == players.c.id, results.c.daily_id == bindparam("daily")),
    players.c.hidden,
).where(players.c.id == bindparam("player"))


class _Participation(NamedTuple):
    """What a player has done on a daily so far."""

    has_attempt: bool = False
    has_prefetched: bool = False
    has_result: bool = False
    is_hidden: bool = False  # hidden from the leaderboards by a moderator

    @property
    def is_new_participant(self) -> bool:
        """Whether starting an attempt before the daily closes should increment `dailies.tried`."""
        return not (self.has_attempt or self.is_hidden)


class Attempts:
    """Creates attempts and results. Methods that write through `conn` need the player's lock."""

    def __init__(self, database: Database, calendar: Calendar) -> None:
        self._database = database
        self._calendar = calendar

    def open(
        self, conn: Connection, player_id: int, daily: Daily, today: date, *, in_hand: bool = False
    ) -> tuple[Game, bool]:
        """Returns the attempt to resume, or else starts one, and whether it is new.

        With `in_hand`, a new game is only prefetched.
        """
        so_far = _participation(conn, player_id, daily)
        if so_far.has_attempt and (game := last_attempt(conn, player_id, daily)):
            return game, False
        if daily.day > today:
            raise still_to_come(daily.day)
        if so_far.has_prefetched:
            [prefetched] = last_played(conn, player_id, *attempts_at(daily), in_hand=True)
            return (prefetched, False) if in_hand else (self.begin(conn, prefetched), True)
        return self._add(conn, player_id, daily, so_far, in_hand=in_hand), True

    def add(
        self, conn: Connection, player_id: int, daily: Daily, public_id: str | None = None
    ) -> Game:
        """Starts another attempt, whether or not the player already has one."""
        so_far = _participation(conn, player_id, daily)
        return self._add(conn, player_id, daily, so_far, public_id=public_id)

    def begin(self, conn: Connection, game: Game) -> Game:
        """Turns a prefetched game into an ordinary one that starts now."""
        in_time = None
        if daily := daily_of(conn, game):
            so_far = _participation(conn, game.player_id, daily)
            in_time = self._calendar.now() < daily.closes_at
            if in_time and so_far.is_new_participant:
                increment_tried(conn, daily.id)
            game = game._replace(mode=self._mode_for(daily, so_far))
        return start_prefetched(conn, game, self._calendar.now(), begun_in_time=in_time)

    def delete_old_dailies_in_hand(self) -> None:
        """Deletes old prefetched dailies that were never begun.

        If a device later uploads moves for one, they go into a new attempt.
        """
        is_old = games.c.in_hand & (games.c.day < self._calendar.today() - _PREFETCH_RETENTION)
        while True:
            with self._database.read() as conn:
                ids = conn.scalars(select(games.c.id).where(is_old).limit(_DELETE_BATCH_SIZE)).all()
            if not ids:
                return
            with self._database.write() as conn:
                conn.execute(delete(games).where(games.c.id.in_(ids), games.c.in_hand))

    def record_result(self, conn: Connection, game: Game) -> None:
        """Stores the result of a first win, in the transaction of the winning change."""
        daily = daily_of(conn, game) if game.position.is_won and game.mode == "daily" else None
        if daily is None or game.updated_at >= self._calendar.late_until(daily.day):
            return
        is_late = game.updated_at >= daily.closes_at
        result = upsert(conn, results).values(
            daily_id=daily.id,
            player_id=game.player_id,
            game_id=game.id,
            moves=count_moves(game.line),
            stars=game.stars,
            first_try=game.first_try,
            assisted=game.assisted,
            late=is_late,
            ranked=not (is_late or is_hidden(conn, game.player_id)),
            won_at=game.updated_at,
        )
        if result_id := conn.scalar(result.on_conflict_do_nothing().returning(results.c.id)):
            recount_week_and_month(conn, game.player_id, daily.day)
            adjust_score_counts(conn, results.c.id == result_id, 1)

    def daily_awaiting_result(self, conn: Connection, game: Game) -> Daily | None:
        """Returns the game's daily if the player can still get a result on it, or else None."""
        daily = daily_of(conn, game)
        if daily and self._mode_for(daily, _participation(conn, game.player_id, daily)) == "daily":
            return daily
        return None

    def _add(
        self,
        conn: Connection,
        player_id: int,
        daily: Daily,
        so_far: _Participation,
        *,
        in_hand: bool = False,
        public_id: str | None = None,
    ) -> Game:
        now = self._calendar.now()
        in_time = None if in_hand else now < daily.closes_at
        game = add_game(
            conn,
            player_id,
            daily.deal_id,
            now,
            self._mode_for(daily, so_far),
            daily.day,
            in_hand=in_hand,
            public_id=public_id,
            begun_in_time=in_time,
        )
        if in_time and so_far.is_new_participant:
            # Done last: it locks the daily's row, blocking other players' starts until the commit.
            increment_tried(conn, daily.id)
        return game

    def _mode_for(self, daily: Daily, so_far: _Participation) -> Mode:
        """Returns "daily" while a win could still become the result, and "practice" after that."""
        in_time = self._calendar.now() < self._calendar.late_until(daily.day)
        return "daily" if in_time and not so_far.has_result else "practice"


def _participation(conn: Connection, player_id: int, daily: Daily) -> _Participation:
    which = {"player": player_id, "daily": daily.id, "deal": daily.deal_id, "day": daily.day}
    return _Participation(*conn.execute(_PARTICIPATION, which).first() or ())


def result_of(conn: Connection, player_id: int | None, daily: Daily) -> Result | None:
    if player_id is None:
        return None
    row = conn.execute(_RESULT, {"player": player_id, "daily": daily.id}).first()
    return Result(**row._asdict()) if row else None
