"""The store of practice deals, which keeps New deal from waiting for a search."""

import threading
from random import Random

from sqlalchemy import ColumnElement, Connection, false, select

from app.clock import Clock
from app.db.database import Database
from app.deals.recipes import CheckedDeal, Recipe, practice_recipes
from app.deals.solver_pool import SolverPool
from app.deals.stored import store_deal
from app.deals.tables import deals

RESERVE = 12  # deals of each kind kept ahead of even the keenest player


class DealStore:
    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng
        self._shortfalls = dict.fromkeys(practice_recipes(), 0)
        self.needs_work = threading.Event()  # a shelf is short, or a deal waits for its par

    def pick(self, conn: Connection, recipe: Recipe, had: ColumnElement[bool]) -> int | None:
        """The id of a stored deal for which `had` is false, if there is one."""
        fresh = self._count_stock(conn, recipe, had, leaving=1)
        return self._rng.choice(fresh) if fresh else None

    def find_fresh(self, recipe: Recipe, pool: SolverPool) -> CheckedDeal:
        return pool.find(recipe, self._rng)

    def add(self, recipe: Recipe, pool: SolverPool) -> None:
        checked = self.find_fresh(recipe, pool)
        with self._database.write() as conn:
            store_deal(conn, checked, self._clock(), shelf=recipe.shelf)
        self.needs_work.set()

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

    def _count_stock(
        self, conn: Connection, recipe: Recipe, had: ColumnElement[bool], *, leaving: int
    ) -> list[int]:
        """The newest deals not yet had. Notes how far they fall short of the reserve."""
        query = select(deals.c.id).where(deals.c.shelf == recipe.shelf, ~had)
        fresh = list(conn.scalars(query.order_by(deals.c.id.desc()).limit(RESERVE + leaving)))
        shortfall = RESERVE + leaving - len(fresh)
        if shortfall > self._shortfalls[recipe]:
            self._shortfalls[recipe] = shortfall
            self.needs_work.set()
        return fresh
