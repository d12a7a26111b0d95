"""Creates and finds "dailies": the one deal per date and variant that all players share."""

from datetime import date, datetime, timedelta
from random import Random
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from app.calendar import ONE_DAY, Calendar
from app.daily.tables import dailies
from app.db.database import Database, upsert
from app.deals.recipes import Recipe
from app.deals.service import NO_DEAL, find_deal, store_deal
from app.deals.tables import deals
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Level, Variant
from app.errors import Code, Problem
from app.games.continuing import game_to_continue
from app.games.game import Game
from app.games.tables import games
from app.search.pool import SolverPool
from app.search.service import Searches
from app.web.waiting import KeyedLocks

_MOST_WAITING_REQUESTS = 32  # how many may wait for another request's deal search
_LONGEST_OPEN = timedelta(days=3)  # in any time zone, a daily older than this has closed

_DAILY = (
    select(dailies, *deals.c["par", "sealed_until", "level"])
    .join(deals)
    .where(dailies.c.variant == bindparam("variant"), dailies.c.day == bindparam("day"))
)


class Daily(NamedTuple):
    """A row of `dailies`, with its deal's par, closing time and level."""

    id: int
    variant: str
    day: date
    deal_id: int
    tried: int  # how many players started it before it closed
    par: int | None
    closes_at: datetime
    level: Level | None


class Dailies:
    """Finds and deals each date's dailies."""

    def __init__(
        self, database: Database, calendar: Calendar, searches: Searches, rng: Random
    ) -> None:
        self._database = database
        self._calendar = calendar
        self._searches = searches
        self._rng = rng
        self._deal_locks = KeyedLocks(_MOST_WAITING_REQUESTS)

    def get(self, variant: Variant, day: date, today: date, player_id: int | None = None) -> Daily:
        """Returns the daily, creating it if it is today's. Raises 404 for a missing past one.

        A future daily also raises 404, unless the player has already attempted it, as they may have
        in another time zone.
        """
        if day > today:
            if daily := self.find_attempted(variant, day, player_id):
                return daily
            raise still_to_come(day)
        if daily := self.find(variant, day):
            return daily
        if day < today:
            raise no_daily_on(day)
        return self.make(variant, day)

    def make(self, variant: Variant, day: date, player_id: int | None = None) -> Daily:
        """Returns the daily, creating it if needed. A search uses the given player's rate limit."""
        # The lock only avoids duplicate searches. A unique constraint prevents a second deal.
        with self._deal_locks.holding((variant, day)):
            while not (daily := self.find(variant, day)):
                with self._searches.for_player(player_id, NO_DEAL) as pool:
                    self._deal(variant, day, pool)
        return daily

    def make_ahead(self, pool: SolverPool) -> None:
        """Creates today's and tomorrow's dailies, since some time zones are a date ahead."""
        today = self._calendar.today()
        for variant in VARIANTS.values():
            for day in (today, today + ONE_DAY):
                if not self.find(variant, day):
                    self._deal(variant, day, pool)

    def find(self, variant: Variant, day: date) -> Daily | None:
        with self._database.read() as conn:
            return find_daily(conn, variant, day)

    def find_attempted(self, variant: Variant, day: date, player_id: int | None) -> Daily | None:
        """Returns the daily only if the player has an attempt at it."""
        with self._database.read() as conn:
            daily = find_daily(conn, variant, day)
            return daily if daily and last_attempt(conn, player_id, daily) else None

    def preview(self, variant: Variant, day: date) -> Daily:
        """Returns the daily, or a placeholder with id 0 if it has not been created yet."""
        level = Recipe.daily(variant, day).level
        undealt = Daily(0, variant.name, day, 0, 0, None, self._calendar.close_of(day), level)
        return self.find(variant, day) or undealt

    def update_deadlines(self) -> None:
        """Recomputes the closing times of open dailies, in case the operator changed the zone."""
        now = self._calendar.now()
        recent = (
            select(dailies.c.day, *deals.c["id", "sealed_until"])
            .join_from(dailies, deals)
            .where(dailies.c.day >= now.date() - _LONGEST_OPEN)
        )
        with self._database.read() as conn:
            rows = conn.execute(recent).all()
        for day, deal_id, stored in rows:
            close = self._calendar.close_of(day)
            if stored != close and now < max(stored, close):
                with self._database.write() as conn:
                    conn.execute(update(deals).filter_by(id=deal_id).values(sealed_until=close))

    def _deal(self, variant: Variant, day: date, pool: SolverPool) -> None:
        """Finds a deal and stores it as the daily, unless another worker has stored one first."""
        checked = find_deal(pool, Recipe.daily(variant, day), self._rng)
        closes_at = self._calendar.close_of(day)
        with self._database.write() as conn:
            deal_id = store_deal(conn, checked, self._calendar.now(), sealed_until=closes_at)
            added = conn.execute(
                upsert(conn, dailies)
                .values(variant=variant.name, day=day, deal_id=deal_id)
                .on_conflict_do_nothing()
                .returning(dailies.c.id)
            ).first()
            if added is None:
                conn.rollback()


def find_daily(conn: Connection, variant: Variant, day: date) -> Daily | None:
    row = conn.execute(_DAILY, {"variant": variant.name, "day": day}).first()
    return Daily(*row) if row else None


def no_daily_on(day: date) -> Problem:
    return Problem(Code.NOT_FOUND, Message("There was no daily deal on {day}.", day=day))


def still_to_come(day: date) -> Problem:
    return Problem(Code.NOT_FOUND, Message("The deal of {day} is still to come.", day=day))


def daily_of(conn: Connection, game: Game) -> Daily | None:
    return find_daily(conn, game.position.deal.variant, game.day) if game.day else None


def last_attempt(conn: Connection, player_id: int | None, daily: Daily) -> Game | None:
    """Returns the attempt at this daily that the player would resume, if any."""
    return game_to_continue(conn, player_id, *attempts_at(daily))


def attempts_at(daily: Daily) -> tuple[ColumnElement[bool], ...]:
    """Returns the SQL conditions for games that are attempts at this daily."""
    return games.c.deal_id == daily.deal_id, games.c.day == daily.day
