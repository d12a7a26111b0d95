"""Daily counts of players and games for the moderators' chart, computed from the games table."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, case, func, select

from app.calendar import ONE_DAY, Calendar
from app.db.database import Database
from app.games.tables import games
from app.players.tables import players

DAYS = 28


class Day(NamedTuple):
    """One day's totals, over the games that were created on that day and have been played."""

    players: int
    games: int
    returning: int  # of those players, those who were created on an earlier day


class Activity:
    """Computes the daily totals. Past days are cached, so most calls query only today."""

    def __init__(self, database: Database, calendar: Calendar) -> None:
        self._database = database
        self._calendar = calendar
        self._past: dict[date, Day] = {}

    def recent(self) -> dict[date, Day]:
        """Returns the totals of the last `DAYS` days, oldest first and ending with today."""
        today = self._calendar.today()
        past_days = [today - back * ONE_DAY for back in range(DAYS - 1, 0, -1)]
        with self._database.read() as conn:
            self._past = {day: self._past.get(day) or self._count(conn, day) for day in past_days}
            return self._past | {today: self._count(conn, today)}

    def _count(self, conn: Connection, day: date) -> Day:
        start = self._calendar.end_of(day - ONE_DAY)
        end = self._calendar.end_of(day)
        played = (
            select(games.c.player_id, func.count().label("games"))
            .where(games.c.created_at >= start, games.c.created_at < end, games.c.version > 0)
            .group_by(games.c.player_id)
            .subquery()
        )
        query = select(
            func.count(),
            func.coalesce(func.sum(played.c.games), 0),
            func.count(case((players.c.created_at < start, 1))),
        ).join_from(played, players, players.c.id == played.c.player_id)
        return Day(*map(int, conn.execute(query).one()))
