"""The stock of puzzles: mined from fresh shuffles, and picked to suit a rating."""

import threading
from random import Random

from sqlalchemy import Connection, RowMapping, exists, func, select

from app.clock import Clock
from app.db.database import Database, upsert
from app.deals.recipes import CheckedDeal
from app.deals.service import store_deal
from app.engine.deal import Deal
from app.engine.steps import format_line
from app.engine.variants import VARIANTS, Variant
from app.puzzles.ratings import Skill, guessed_skill
from app.puzzles.tables import puzzle_attempts, puzzles
from app.search import jobs
from app.search.pool import SolverPool

_LEAST = 40  # puzzles of each game, before anyone asks
_RESERVE = 24  # puzzles that even the keenest player has not had
_SHUFFLES_A_JOB = 20
_BATCHES_WHEN_LOW = 10


class PuzzleStock:
    def __init__(
        self, database: Database, clock: Clock, rng: Random, needs_work: threading.Event
    ) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng
        self._needs_work = needs_work
        self._running_low: set[Variant] = set()

    def pick(
        self, conn: Connection, player_id: int, variant: Variant, skill: Skill
    ) -> RowMapping | None:
        """Of the puzzles that the player has not had, the one whose rating is nearest theirs."""
        had = exists().where(
            puzzle_attempts.c.player_id == player_id, puzzle_attempts.c.puzzle_id == puzzles.c.id
        )
        fresh = select(puzzles).where(puzzles.c.variant == variant.name, ~had).limit(_RESERVE)
        harder = fresh.where(puzzles.c.mu >= skill.mu).order_by(puzzles.c.mu)
        easier = fresh.where(puzzles.c.mu < skill.mu).order_by(puzzles.c.mu.desc())
        near = [*conn.execute(harder).mappings(), *conn.execute(easier).mappings()]
        if len(near) < _RESERVE:
            self._running_low.add(variant)
            self._needs_work.set()
        return min(near, key=lambda row: abs(row["mu"] - skill.mu), default=None)

    def restock(self, pool: SolverPool) -> None:
        for variant in VARIANTS.values():
            with self._database.read() as conn:
                count = select(func.count()).where(puzzles.c.variant == variant.name)
                is_new = conn.execute(count).scalar_one() < _LEAST
            # A player who is running out comes before the other background jobs.
            batches = _BATCHES_WHEN_LOW if variant in self._running_low else int(is_new)
            self._running_low.discard(variant)
            for _ in range(batches):
                self.mine(variant, pool)
                self._needs_work.set()

    def mine(self, variant: Variant, pool: SolverPool) -> None:
        """Searches one batch of shuffles for puzzles. Raises `OutOfTime` if that takes too long."""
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
                    **guessed_skill(trap.difficulty)._asdict(),
                )
                conn.execute(row.on_conflict_do_nothing())
