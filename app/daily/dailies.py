"""One deal a day for each game, the same for everyone."""

import threading
from datetime import date, datetime
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from app.daily.calendar import ONE_DAY, Calendar
from app.daily.tables import dailies
from app.db.database import Database, upsert
from app.deals.recipes import Recipe
from app.deals.solver_pool import SolverPool
from app.deals.stored import store_deal
from app.deals.tables import deals
from app.engine.variant import Variant
from app.engine.variants import VARIANTS
from app.errors import Code, Problem


class Daily(NamedTuple):
    id: int
    variant: str
    day: date
    deal_id: int
    closes_at: datetime
    tried: int
    par: int | None


class Dailies:
    def __init__(
        self, database: Database, calendar: Calendar, pool: SolverPool, rng: Random
    ) -> None:
        self._database = database
        self._calendar = calendar
        self._pool = pool
        self._rng = rng
        self._making = {variant: threading.Lock() for variant in VARIANTS.values()}

    def get(self, variant: Variant, day: date) -> Daily:
        """The daily, made on demand if it is today's and missing."""
        today = self._calendar.today()
        if day > today:
            raise Problem(Code.NOT_FOUND, f"The deal of {day} is still to come.")
        daily = self._find(variant, day)
        if daily is None and day == today:
            # The lock only spares searches; the unique constraint is what keeps a day to one deal.
            with self._making[variant]:
                self._make_if_missing(variant, day, self._pool)
            daily = self._find(variant, day)
        if daily is None:
            raise Problem(Code.NOT_FOUND, f"There was no daily deal on {day}.")
        return daily

    def make_ahead(self, pool: SolverPool) -> None:
        today = self._calendar.today()
        for day in (today, today + ONE_DAY):
            for variant in VARIANTS.values():
                self._make_if_missing(variant, day, pool)

    def _find(self, variant: Variant, day: date) -> Daily | None:
        with self._database.read() as conn:
            daily = find_daily(conn, variant, day)
        if daily and day >= self._calendar.today():
            return self._follow_time_zone(daily)
        return daily

    def _follow_time_zone(self, daily: Daily) -> Daily:
        """The operator may have set the zone after this deal was made."""
        closes_at = self._calendar.close_of(daily.day)
        if daily.closes_at != closes_at:
            with self._database.write() as conn:
                conn.execute(update(dailies).filter_by(id=daily.id).values(closes_at=closes_at))
                conn.execute(
                    update(deals).filter_by(id=daily.deal_id).values(sealed_until=closes_at)
                )
        return daily._replace(closes_at=closes_at)

    def _make_if_missing(self, variant: Variant, day: date, pool: SolverPool) -> None:
        if self._find(variant, day):
            return
        checked = pool.find(Recipe.daily(variant), self._rng)
        closes_at = self._calendar.close_of(day)
        with self._database.write() as conn:
            deal_id = store_deal(conn, checked, self._calendar.now(), sealed_until=closes_at)
            added = conn.execute(
                upsert(conn, dailies)
                .values(variant=variant.name, day=day, deal_id=deal_id, closes_at=closes_at)
                .on_conflict_do_nothing()
                .returning(dailies.c.id)
            ).first()
            if added is None:
                conn.rollback()


def find_daily(conn: Connection, variant: Variant, day: date) -> Daily | None:
    query = select(dailies, deals.c.par).join(deals)
    row = conn.execute(query.where(dailies.c.variant == variant.name, dailies.c.day == day)).first()
    return Daily(*row) if row else None


def previous_day(conn: Connection, variant: Variant, day: date) -> date | None:
    """The last day before this one that had a deal."""
    earlier = (dailies.c.variant == variant.name, dailies.c.day < day)
    found: date | None = conn.scalar(select(func.max(dailies.c.day)).where(*earlier))
    return found


def next_day(conn: Connection, variant: Variant, day: date) -> date | None:
    later = (dailies.c.variant == variant.name, dailies.c.day > day)
    found: date | None = conn.scalar(select(func.min(dailies.c.day)).where(*later))
    return found
