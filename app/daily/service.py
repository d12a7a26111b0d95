"""One deal a day for each game."""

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

_MOST_WAITING = 32  # requests, for dailies that are being dealt
_LONGEST_OPEN = timedelta(days=3)  # from a date, in any zone, to its close in any other

_DAILY = (
    select(dailies, *deals.c["par", "sealed_until", "level"])
    .join(deals)
    .where(dailies.c.variant == bindparam("variant"), dailies.c.day == bindparam("day"))
)


class Daily(NamedTuple):
    id: int
    variant: str
    day: date
    deal_id: int
    tried: int  # how many players began it in time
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
        self._making = KeyedLocks(_MOST_WAITING)

    def get(self, variant: Variant, day: date, today: date, player_id: int | None = None) -> Daily:
        """The daily, made on demand if it is the reader's `today` and missing."""
        daily = self.find(variant, day)
        if day > today:
            with self._database.read() as conn:
                # Someone who has flown west may have played it already.
                if not (daily and last_attempt(conn, player_id, daily)):
                    raise still_to_come(day)
        if daily is None and day != today:
            raise no_daily_on(day)
        return daily or self.make(variant, day)

    def make(self, variant: Variant, day: date, player_id: int | None = None) -> Daily:
        """Deals the daily unless that is done. The search counts against the player, if given."""
        # The lock only avoids duplicate searches. A unique constraint keeps a day to one deal.
        with self._making.holding((variant, day)):
            while not (daily := self.find(variant, day)):
                with self._searches.for_player(player_id, NO_DEAL) as pool:
                    self._deal(variant, day, pool)
        return daily

    def make_ahead(self, pool: SolverPool) -> None:
        """Deals today's and tomorrow's, since somewhere it may be tomorrow already."""
        today = self._calendar.today()
        for variant in VARIANTS.values():
            for day in (today, today + ONE_DAY):
                if not self.find(variant, day):
                    self._deal(variant, day, pool)

    def find(self, variant: Variant, day: date) -> Daily | None:
        with self._database.read() as conn:
            return find_daily(conn, variant, day)

    def preview(self, variant: Variant, day: date) -> Daily:
        """The daily, or what can be said of one that nobody has had dealt yet. That has id 0."""
        level = Recipe.daily(variant, day).level
        undealt = Daily(0, variant.name, day, 0, 0, None, self._calendar.close_of(day), level)
        return self.find(variant, day) or undealt

    def set_closes(self) -> None:
        """Recomputes the close of each date that is not yet over, as the zone may have changed."""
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
    return game_to_continue(conn, player_id, *attempts_at(daily))


def attempts_at(daily: Daily) -> tuple[ColumnElement[bool], ...]:
    return games.c.deal_id == daily.deal_id, games.c.day == daily.day
