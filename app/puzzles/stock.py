"""The stored puzzles: finds new ones in the background, and picks one to suit a player's rating.

The solver returns a puzzle as a `Trap`: a position where the tempting move loses.
"""

import threading
from itertools import product, starmap
from random import Random
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, RowMapping, exists, select

from app.clock import Clock
from app.db.database import Database, upsert
from app.deals.recipes import CheckedDeal
from app.deals.service import store_deal
from app.engine.deal import Deal
from app.engine.steps import format_line
from app.engine.variants import VARIANTS, Variant
from app.puzzles.endings import easy_traps
from app.puzzles.ratings import Skill, guessed_skill
from app.puzzles.tables import puzzle_attempts, puzzles
from app.search import jobs
from app.search.pool import SolverPool

EASY_PUZZLES = 5  # a player's first ones, in each game

_LEAST = 40  # the minimum of stored puzzles for each game, besides the easy ones
_LEAST_EASY = 12
_RESERVE = 24  # more are found once a player has fewer unplayed puzzles than this
_SHUFFLES_A_JOB = 20
_BATCHES_WHEN_LOW = 10


class Shelf(NamedTuple):
    """A group of puzzles that is stocked together: one game's easy ones, or all its others."""

    variant: Variant
    is_easy: bool

    @property
    def holds(self) -> ColumnElement[bool]:
        """The SQL condition for a puzzle to be on this shelf."""
        return (puzzles.c.variant == self.variant.name) & (puzzles.c.is_easy == self.is_easy)


class PuzzleStock:
    """Hands out puzzles, and sets `needs_work` to wake the background job that restocks them."""

    def __init__(
        self, database: Database, clock: Clock, rng: Random, needs_work: threading.Event
    ) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng
        self._needs_work = needs_work
        self._running_low: set[Shelf] = set()

    def pick(
        self, conn: Connection, player_id: int, shelf: Shelf, skill: Skill
    ) -> RowMapping | None:
        """Of the puzzles that the player has not had, the one whose rating is nearest theirs."""
        had = exists().where(
            puzzle_attempts.c.player_id == player_id, puzzle_attempts.c.puzzle_id == puzzles.c.id
        )
        fresh = select(puzzles).where(shelf.holds, ~had).limit(_RESERVE)
        harder = fresh.where(puzzles.c.mu >= skill.mu).order_by(puzzles.c.mu)
        easier = fresh.where(puzzles.c.mu < skill.mu).order_by(puzzles.c.mu.desc())
        near = [*conn.execute(harder).mappings(), *conn.execute(easier).mappings()]
        if len(near) < _RESERVE and not shelf.is_easy:
            self._running_low.add(shelf)
            self._needs_work.set()
        return min(near, key=lambda row: abs(row["mu"] - skill.mu), default=None)

    def restock(self, pool: SolverPool) -> None:
        """Adds puzzles to each shelf that is below its minimum, or that a player is using up."""
        for shelf in starmap(Shelf, product(VARIANTS.values(), (True, False))):
            least = _LEAST_EASY if shelf.is_easy else _LEAST
            with self._database.read() as conn:
                some = select(puzzles.c.id).where(shelf.holds).limit(least)
                is_below_minimum = len(conn.execute(some).all()) < least
            # Many batches at once if a player is running out, as other jobs run between calls.
            batches = _BATCHES_WHEN_LOW if shelf in self._running_low else int(is_below_minimum)
            self._running_low.discard(shelf)
            for _ in range(batches):
                self.mine(shelf, pool)
                self._needs_work.set()

    def mine(self, shelf: Shelf, pool: SolverPool) -> None:
        """Searches one batch of shuffles for puzzles. Raises `OutOfTime` if that takes too long."""
        variant = shelf.variant
        if shelf.is_easy:
            traps = pool.run(easy_traps, variant, self._rng.getrandbits(64))
        else:
            passes = variant.default_passes
            shuffles = [Deal.shuffled(variant, passes, self._rng) for _ in range(_SHUFFLES_A_JOB)]
            traps = pool.run(jobs.traps_in, shuffles)
        with self._database.write() as conn:
            for trap in traps:
                checked = CheckedDeal(trap.deal, trap.lead_in + trap.way_on, None, None)
                row = upsert(conn, puzzles).values(
                    variant=variant.name,
                    deal_id=store_deal(conn, checked, self._clock(), needs_par=False),
                    lead_in=format_line(trap.lead_in),
                    is_easy=shelf.is_easy,
                    **guessed_skill(trap.difficulty)._asdict(),
                )
                conn.execute(row.on_conflict_do_nothing())
