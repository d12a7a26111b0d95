"""Generates and stores deals, and computes their *par* (the fewest moves that win).

Finding a deal is slow, so practice deals are generated in advance. A *shelf* is the stored deals of
one `Recipe`, which all players share.
"""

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

RESERVE = 12  # how many unplayed deals each shelf should have left for any player
NO_DEAL = Message("No deal could be found in time.")

_FIND_SECONDS = 30
_SHUFFLES_PER_JOB = 8
_KEEP_UNUSED_FOR = timedelta(days=1)
_DELETE_BATCH_SIZE = 1000
_LEASE = timedelta(minutes=2)  # longer than a search, so it expires only if its worker dies


def find_deal(pool: SolverPool, recipe: Recipe, rng: Random) -> CheckedDeal:
    """Shuffles until a deal fits the recipe, and returns it with its par. Raises `OutOfTime`."""
    deadline = time.monotonic() + _FIND_SECONDS
    while not pool.is_closed and time.monotonic() < deadline:
        shuffles = [
            Deal.shuffled(recipe.variant, recipe.passes, rng) for _ in range(_SHUFFLES_PER_JOB)
        ]
        with suppress(OutOfTime):
            if checked := pool.run(first_fit, shuffles, recipe):
                par_line = checked.par_line or pool.run(jobs.par_line, checked.deal)
                return checked._replace(par_line=par_line)
    raise OutOfTime


class DealStore:
    """Picks practice deals from the shelves, and refills the shelves that run low."""

    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng
        self._shortfalls = dict.fromkeys(practice_recipes(), 0)
        self.needs_work = threading.Event()  # wakes the background job, to refill or find a par

    def pick(self, conn: Connection, recipe: Recipe, had: ColumnElement[bool]) -> int | None:
        """Returns the id of a random recent deal on the shelf, or None if the player had them all.

        `had` is the SQL condition for the deals that the player has already been given.
        """
        fresh = conn.scalars(newest_on_shelf(recipe, 1).where(~had)).all()
        self.note_stock(recipe, len(fresh) - 1)
        return self._rng.choice(fresh) if fresh else None

    def add(self, recipe: Recipe, pool: SolverPool) -> None:
        checked = find_deal(pool, recipe, self._rng)
        with self._database.write() as conn:
            store_deal(conn, checked, self._clock(), shelf=recipe.shelf)

    def count_stock(self) -> None:
        """Counts the deals on every shelf, and requests a refill of those below `RESERVE`."""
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
        """Deletes a batch of old deals that are on no shelf and that no other row refers to.

        These are left behind by, for example, a deleted player or a cancelled race.
        """
        unused = [
            ~exists().where(key.parent == deals.c.id)
            for table in metadata.tables.values()
            for key in table.foreign_keys
            if key.references(deals)
        ]
        is_old = deals.c.created_at < self._clock() - _KEEP_UNUSED_FOR
        query = select(deals.c.id).where(deals.c.shelf.is_(None), is_old, *unused)
        with self._database.read() as conn:
            found = conn.scalars(query.limit(_DELETE_BATCH_SIZE)).all()
        if found:
            with self._database.write() as conn:
                conn.execute(delete(deals).where(deals.c.id.in_(found), *unused))

    def note_stock(self, recipe: Recipe, left: int) -> None:
        """Requests a refill if a player has fewer than `RESERVE` unplayed deals on a shelf."""
        if RESERVE - left > self._shortfalls[recipe]:
            self._shortfalls[recipe] = RESERVE - left
            self.needs_work.set()


def newest_on_shelf(recipe: Recipe, wanted: int) -> Select[int]:
    """Selects the ids of a shelf's newest deals: `wanted`, plus `RESERVE` to detect a shortfall."""
    on_shelf = select(deals.c.id).where(deals.c.shelf == recipe.shelf)
    return on_shelf.order_by(deals.c.id.desc()).limit(wanted + RESERVE)


class ParQueue:
    """The job queue that computes par for user-entered deals, stored in `deals.par_due_at`."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def prove_next(self, pool: SolverPool) -> bool:
        """Searches for the par of one queued deal. Returns False if none is due."""
        row = self._claim()
        if row is None:
            return False
        try:
            par_line = pool.run(jobs.par_line, deal_from_row(row))
        except OutOfTime:
            # Exponential backoff: the delay is the deal's age, so it doubles with each retry.
            wait = max(_LEASE, self._clock() - row["created_at"])
            self._postpone(row["id"], timedelta() if pool.is_closed else wait)
            return True
        with self._database.write() as conn:
            store_par(conn, row["id"], par_line)
        return True

    def _claim(self) -> RowMapping | None:
        """Leases the deal that became due last, as it is the likeliest to be in play."""
        now = self._clock()
        waiting = select(deals).where(deals.c.par_due_at <= now).order_by(deals.c.par_due_at.desc())
        with self._database.write() as conn:
            query = waiting.limit(1).with_for_update(skip_locked=True, key_share=True)
            row = conn.execute(query).mappings().first()
            if row:
                conn.execute(update(deals).filter_by(id=row["id"]).values(par_due_at=now + _LEASE))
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
    """Inserts the deal unless it is already stored, and returns its id.

    Each deal has a single row, so that hints taken on it count in every game that uses it.
    """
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
    # An existing row with no par, such as a puzzle's, joins the par queue if it now needs one.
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
    """Saves the deal's par and takes it off the queue, unless it already has a par."""
    proof = {"par": count_moves(par_line), "par_line": format_line(par_line)}
    conn.execute(update(deals).filter_by(id=deal_id, par=None).values(**proof, par_due_at=None))


def deal_from_row(row: RowMapping) -> Deal:
    """Builds a `Deal` from a row of `deals`."""
    return Deal.from_notation(VARIANTS[row["variant"]], row["cards"], row["passes"] or None)
