"""The pool of stored puzzles: generates them in the background, and picks one for a player.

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

EASY_PUZZLES = 5  # how many easy puzzles a new player gets in each variant

_MIN_STORED = 40  # for each variant, not counting the easy puzzles
_MIN_STORED_EASY = 12
_RESERVE = 24  # more are found once a player has fewer unplayed puzzles than this
_SHUFFLES_A_JOB = 20
_BATCHES_WHEN_LOW = 10


class Shelf(NamedTuple):
    """A group of puzzles that is restocked together: a variant's easy ones, or all its others."""

    variant: Variant
    is_easy: bool

    @property
    def condition(self) -> ColumnElement[bool]:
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
        """Returns the unattempted puzzle whose rating is nearest the player's, if any is left."""
        was_attempted = exists().where(
            puzzle_attempts.c.player_id == player_id, puzzle_attempts.c.puzzle_id == puzzles.c.id
        )
        fresh = select(puzzles).where(shelf.condition, ~was_attempted).limit(_RESERVE)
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
            minimum = _MIN_STORED_EASY if shelf.is_easy else _MIN_STORED
            with self._database.read() as conn:
                some = select(puzzles.c.id).where(shelf.condition).limit(minimum)
                is_below_minimum = len(conn.execute(some).all()) < minimum
            # Run several batches if a player is running out: other jobs may delay the next call.
            batches = _BATCHES_WHEN_LOW if shelf in self._running_low else int(is_below_minimum)
            self._running_low.discard(shelf)
            for _ in range(batches):
                self.generate(shelf, pool)
                self._needs_work.set()

    def generate(self, shelf: Shelf, pool: SolverPool) -> None:
        """Stores the puzzles found in one batch of shuffles. Raises `OutOfTime` on a timeout."""
        variant = shelf.variant
        if shelf.is_easy:
            traps = pool.run(easy_traps, variant, self._rng.getrandbits(64))
        else:
            passes = variant.default_passes
            shuffles = [Deal.shuffled(variant, passes, self._rng) for _ in range(_SHUFFLES_A_JOB)]
            traps = pool.run(jobs.traps_in, shuffles)
        with self._database.write() as conn:
            for trap in traps:
                checked = CheckedDeal(trap.deal, trap.lead_in + trap.solution, None, None)
                row = upsert(conn, puzzles).values(
                    variant=variant.name,
                    deal_id=store_deal(conn, checked, self._clock(), needs_par=False),
                    lead_in=format_line(trap.lead_in),
                    is_easy=shelf.is_easy,
                    **guessed_skill(trap.difficulty)._asdict(),
                )
                conn.execute(row.on_conflict_do_nothing())
