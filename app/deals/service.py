"""Finds and stores deals, keeps a stock for New game, and proves the pars that are missing."""

import threading
import time
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

from sqlalchemy import (
    ColumnElement,
    Connection,
    RowMapping,
    Select,
    case,
    delete,
    exists,
    func,
    select,
    update,
)

from app.clock import Clock
from app.db.database import Database, upsert
from app.db.schema import metadata
from app.deals.copies import layout_key
from app.deals.recipes import CheckedDeal, Recipe, first_fit, practice_recipes
from app.deals.tables import ENDLESS_PASSES, deals
from app.engine.deal import Deal
from app.engine.messages import Message
from app.engine.steps import Line, count_moves, format_line
from app.engine.variants import VARIANTS
from app.search import jobs
from app.search.pool import SolverPool
from app.solver.stopping import OutOfTime

RESERVE = 12  # deals on each shelf that even the keenest player has not had
NO_DEAL = Message("No deal could be found in time.")

_FIND_SECONDS = 30
_SHUFFLES_A_JOB = 8
_KEPT_UNUSED = timedelta(days=1)
_DELETED_AT_ONCE = 1000
_CLAIM = timedelta(minutes=2)  # longer than a search, so another worker takes over only if we die


def find_deal(pool: SolverPool, recipe: Recipe, rng: Random) -> CheckedDeal:
    """Shuffles until a deal fits the recipe and has its par proven. Raises `OutOfTime`."""
    give_up = time.monotonic() + _FIND_SECONDS
    while not pool.is_closed and time.monotonic() < give_up:
        shuffles = [
            Deal.shuffled(recipe.variant, recipe.passes, rng) for _ in range(_SHUFFLES_A_JOB)
        ]
        with suppress(OutOfTime):
            if checked := pool.run(first_fit, shuffles, recipe):
                par_line = checked.par_line or pool.run(jobs.par_line, checked.deal)
                return checked._replace(par_line=par_line)
    raise OutOfTime


class DealStore:
    """The stock of practice deals. A shelf holds the deals of one recipe, for all players."""

    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng
        self._shortfalls = dict.fromkeys(practice_recipes(), 0)
        self.needs_work = threading.Event()  # a shelf is short, or a deal waits for its par

    def pick(self, conn: Connection, recipe: Recipe, had: ColumnElement[bool]) -> int | None:
        """The id of a stored deal for which `had` is false, if there is one."""
        fresh = conn.scalars(newest_on_shelf(recipe, 1).where(~had)).all()
        self.note_stock(recipe, len(fresh) - 1)
        return self._rng.choice(fresh) if fresh else None

    def add(self, recipe: Recipe, pool: SolverPool) -> None:
        checked = find_deal(pool, recipe, self._rng)
        with self._database.write() as conn:
            store_deal(conn, checked, self._clock(), shelf=recipe.shelf)

    def take_stock(self) -> None:
        with self._database.read() as conn:
            for recipe in self._shortfalls:
                self.note_stock(recipe, len(conn.scalars(newest_on_shelf(recipe, 0)).all()))

    def restock(self, pool: SolverPool) -> None:
        """Adds one deal to each shelf that is short."""
        for recipe, shortfall in self._shortfalls.items():
            if shortfall > 0:
                self.add(recipe, pool)
                self._shortfalls[recipe] -= 1

    def delete_unused_deals(self) -> None:
        """Deletes unused deals that are on no shelf, as after an erasure or a cancelled race."""
        unused = [
            ~exists().where(key.parent == deals.c.id)
            for table in metadata.tables.values()
            for key in table.foreign_keys
            if key.references(deals)
        ]
        is_old = deals.c.created_at < self._clock() - _KEPT_UNUSED
        query = select(deals.c.id).where(deals.c.shelf.is_(None), is_old, *unused)
        with self._database.read() as conn:
            found = conn.scalars(query.limit(_DELETED_AT_ONCE)).all()
        if found:
            with self._database.write() as conn:
                conn.execute(delete(deals).where(deals.c.id.in_(found), *unused))

    def note_stock(self, recipe: Recipe, left: int) -> None:
        """Asks for a restock if a player has fewer new deals left on a shelf than the reserve."""
        if RESERVE - left > self._shortfalls[recipe]:
            self._shortfalls[recipe] = RESERVE - left
            self.needs_work.set()


def newest_on_shelf(recipe: Recipe, wanted: int) -> Select[int]:
    """A query for so many deals and `RESERVE` more, which shows whether the shelf is short."""
    on_shelf = select(deals.c.id).where(deals.c.shelf == recipe.shelf)
    return on_shelf.order_by(deals.c.id.desc()).limit(wanted + RESERVE)


class Pars:
    """The queue of typed deals that wait for a par. It is a column, so it outlasts a restart."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def prove_next(self, pool: SolverPool) -> bool:
        """Searches the newest deal that waits, as it is likeliest to be in play. False if none."""
        row = self._claim()
        if row is None:
            return False
        try:
            par_line = pool.run(jobs.par_line, deal_in(row))
        except OutOfTime:
            # Retried with exponential backoff: it waits as long as it has waited so far.
            wait = max(_CLAIM, self._clock() - row["created_at"])
            self._postpone(row["id"], timedelta() if pool.is_closed else wait)
            return True
        with self._database.write() as conn:
            store_par(conn, row["id"], par_line)
        return True

    def _claim(self) -> RowMapping | None:
        now = self._clock()
        waiting = select(deals).where(deals.c.par_due_at <= now).order_by(deals.c.par_due_at.desc())
        with self._database.write() as conn:
            query = waiting.limit(1).with_for_update(skip_locked=True, key_share=True)
            row = conn.execute(query).mappings().first()
            if row:
                conn.execute(update(deals).filter_by(id=row["id"]).values(par_due_at=now + _CLAIM))
        return row

    def _postpone(self, deal_id: int, wait: timedelta) -> None:
        unproven = update(deals).filter_by(id=deal_id, par=None)
        with self._database.write() as conn:
            conn.execute(unproven.values(par_due_at=self._clock() + wait))


def store_deal(
    conn: Connection,
    checked: CheckedDeal,
    now: datetime,
    *,
    shelf: str | None = None,
    sealed_until: datetime | None = None,
    needs_par: bool = True,
) -> int:
    """The deal's id. A deal has one row, so help taken on it is known wherever it appears."""
    deal = checked.deal
    row = upsert(conn, deals).values(
        cards=str(deal),
        passes=deal.passes or ENDLESS_PASSES,
        variant=deal.variant.name,
        level=checked.level,
        layout_key=layout_key(deal),
        shelf=shelf,
        kindness=checked.kindness,
        winning_line=format_line(checked.winning_line),
        par_due_at=now if needs_par else None,
        sealed_until=sealed_until,
        created_at=now,
    )
    # A puzzle's deal is stored without a par, and needs one once somebody types it in.
    due_at = func.coalesce(deals.c.par_due_at, row.excluded.par_due_at)
    stored = row.on_conflict_do_update(
        index_elements=["cards", "passes"],
        set_={"par_due_at": case((deals.c.par.is_(None), due_at))},
    )
    deal_id: int = conn.execute(stored.returning(deals.c.id)).scalar_one()
    if checked.par_line:
        store_par(conn, deal_id, checked.par_line)
    return deal_id


def store_par(conn: Connection, deal_id: int, par_line: Line) -> None:
    proof = {"par": count_moves(par_line), "par_line": format_line(par_line)}
    conn.execute(update(deals).filter_by(id=deal_id, par=None).values(**proof, par_due_at=None))


def deal_in(row: RowMapping) -> Deal:
    return Deal.from_notation(VARIANTS[row["variant"]], row["cards"], row["passes"] or None)
