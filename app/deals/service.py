"""Stored deals: the stock that keeps New deal from waiting, and the queue for unproven pars."""

import threading
from datetime import datetime, timedelta
from functools import lru_cache
from random import Random

from sqlalchemy import (
    ColumnElement,
    Connection,
    RowMapping,
    Select,
    delete,
    exists,
    false,
    select,
    update,
)

from app.clock import Clock
from app.db.database import Database, upsert
from app.db.schema import metadata
from app.deals import jobs
from app.deals.copies import layout_key
from app.deals.recipes import CheckedDeal, Recipe, practice_recipes
from app.deals.solver_pool import SolverPool
from app.deals.tables import ENDLESS_PASSES, deals
from app.engine.deal import Deal
from app.engine.steps import Line, count_moves, format_line
from app.engine.variants import VARIANTS
from app.solver.stopping import OutOfTime

RESERVE = 12  # deals of each kind kept ahead of even the keenest player

_KEPT_UNUSED = timedelta(days=1)
_FORGOTTEN_A_ROUND = 1000
_CLAIM = timedelta(minutes=2)  # longer than a search, so another worker takes over only if we die


class DealStore:
    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng
        self._shortfalls = dict.fromkeys(practice_recipes(), 0)
        self.needs_work = threading.Event()  # a shelf is short, or a deal waits for its par

    def pick(
        self, conn: Connection, recipe: Recipe, had: ColumnElement[bool], **parameters: object
    ) -> int | None:
        """The id of a stored deal for which `had` is false, if there is one."""
        fresh = self._count_stock(conn, recipe, had, leaving=1, **parameters)
        return self._rng.choice(fresh) if fresh else None

    def add(self, recipe: Recipe, pool: SolverPool, owner: int | None = None) -> None:
        checked = pool.find(recipe, self._rng, owner)
        with self._database.write() as conn:
            store_deal(conn, checked, self._clock(), shelf=recipe.shelf)

    def take_stock(self) -> None:
        with self._database.read() as conn:
            for recipe in self._shortfalls:
                self._count_stock(conn, recipe, false(), leaving=0)

    def restock(self, pool: SolverPool) -> None:
        """Adds one deal to each shelf that is short."""
        for recipe, shortfall in self._shortfalls.items():
            if shortfall > 0:
                self.add(recipe, pool)
                self._shortfalls[recipe] -= 1

    def forget_unused_deals(self) -> None:
        """Those on no shelf that nothing refers to: of an erased player, or a race called off."""
        unused = [
            ~exists().where(key.parent == deals.c.id)
            for table in metadata.tables.values()
            for key in table.foreign_keys
            if key.references(deals)
        ]
        is_old = deals.c.created_at < self._clock() - _KEPT_UNUSED
        query = select(deals.c.id).where(deals.c.shelf.is_(None), is_old, *unused)
        with self._database.read() as conn:
            found = conn.scalars(query.limit(_FORGOTTEN_A_ROUND)).all()
        if found:
            with self._database.write() as conn:
                conn.execute(delete(deals).where(deals.c.id.in_(found), *unused))

    def _count_stock(
        self,
        conn: Connection,
        recipe: Recipe,
        had: ColumnElement[bool],
        *,
        leaving: int,
        **parameters: object,
    ) -> list[int]:
        """The newest deals not yet had. Notes how far they fall short of the reserve."""
        fresh = list(conn.scalars(_newest(recipe.shelf, had, RESERVE + leaving), parameters))
        self.note_stock(recipe, len(fresh) - leaving)
        return fresh

    def note_stock(self, recipe: Recipe, left: int) -> None:
        """Asks for a restock if a player has fewer new deals left on a shelf than the reserve."""
        if RESERVE - left > self._shortfalls[recipe]:
            self._shortfalls[recipe] = RESERVE - left
            self.needs_work.set()


@lru_cache(maxsize=64)
def _newest(shelf: str, had: ColumnElement[bool], most: int) -> Select[int]:
    # Release 1.0.0 shelved deals before their par was proven.
    ready = (deals.c.shelf == shelf) & deals.c.par.is_not(None)
    return select(deals.c.id).where(ready, ~had).order_by(deals.c.id.desc()).limit(most)


class Pars:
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
            # The waits double: a busy moment costs little, and a hard deal is seldom tried.
            wait = max(_CLAIM, self._clock() - row["created_at"])
            self._put_off(row["id"], timedelta() if pool.is_closed else wait)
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

    def _put_off(self, deal_id: int, wait: timedelta) -> None:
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
    identity = {"cards": str(deal), "passes": deal.passes or ENDLESS_PASSES}
    conn.execute(
        upsert(conn, deals)
        .values(
            **identity,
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
        .on_conflict_do_nothing()
    )
    deal_id: int = conn.execute(select(deals.c.id).filter_by(**identity)).scalar_one()
    if checked.par_line:
        store_par(conn, deal_id, checked.par_line)
    return deal_id


def store_par(conn: Connection, deal_id: int, par_line: Line) -> None:
    proof = {"par": count_moves(par_line), "par_line": format_line(par_line)}
    conn.execute(update(deals).filter_by(id=deal_id, par=None).values(**proof, par_due_at=None))


def deal_in(row: RowMapping) -> Deal:
    return Deal.from_notation(VARIANTS[row["variant"]], row["cards"], row["passes"] or None)
