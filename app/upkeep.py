"""Runs the background jobs: solver work and periodic clean-up.

The solver jobs prepare the daily deals, analyse lost games to make drills, find deals' pars (the
fewest moves that win), and refill the stocks of ready-made deals and puzzles.
"""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial

from app.clock import Clock
from app.daily.service import Dailies
from app.deals.service import DealStore, ParQueue
from app.drills.analysis import LossAnalysis
from app.puzzles.stock import PuzzleStock
from app.search.pool import SolverPool

_IDLE_SECONDS = 60
_RETRY_SECONDS = 10
_CLEANUP_INTERVAL = timedelta(minutes=10)

# Limits on one round of work, so that the other jobs are not starved.
_PARS_PER_ROUND = 5
_LOSSES_PER_ROUND = 20
_ANALYSIS_BUDGET_SECONDS = 2

# Lost games are polled for, at an interval of ten times the last round's duration, within bounds.
_POLL_FACTOR = 10
_MIN_POLL_SECONDS = 5
_MAX_POLL_SECONDS = 60

Job = Callable[[], None]

logger = logging.getLogger(__name__)


class Upkeep:
    """Runs the jobs on one thread, so they use at most one of the solver pool's processes."""

    def __init__(
        self,
        clock: Clock,
        pool: SolverPool,
        dailies: Dailies,
        store: DealStore,
        puzzles: PuzzleStock,
        pars: ParQueue,
        losses: LossAnalysis,
        cleanup_jobs: Sequence[Job],
    ) -> None:
        self._clock = clock
        self._pool = pool
        self._store = store
        self._pars = pars
        self._losses = losses
        self._solver_jobs: Sequence[Job] = (
            partial(dailies.make_ahead, pool),
            self._analyse_losses,
            partial(puzzles.restock, pool),
            self._prove_pars,
            store.count_stock,
            partial(store.restock, pool),
        )
        self._cleanup_jobs = cleanup_jobs
        self._next_cleanup = clock()
        self._next_analysis = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._loop, name="upkeep", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._store.needs_work.set()  # wakes the thread if it is idle
        self._pool.close()
        self._thread.join()

    def tidy(self) -> bool:
        """Runs the clean-up jobs now. Returns whether all succeeded."""
        self._next_cleanup = self._clock() + _CLEANUP_INTERVAL
        return self._run_jobs(self._cleanup_jobs)

    def _run_jobs(self, jobs: Sequence[Job]) -> bool:
        """Runs every job, logging any failure. Returns whether all succeeded."""
        succeeded = True
        for job in jobs:
            try:
                job()
            except Exception:
                succeeded = False
                if not self._stopping.is_set():
                    logger.exception("Background work failed, and will be tried again")
        return succeeded

    def _analyse_losses(self) -> None:
        """Analyses a round of lost games if one is due. Slow rounds back off, to free the CPU."""
        began = time.monotonic()
        if began < self._next_analysis:
            return
        for _ in range(_LOSSES_PER_ROUND):
            is_late = time.monotonic() - began > _ANALYSIS_BUDGET_SECONDS
            if is_late or self._stopping.is_set() or not self._losses.analyse_next(self._pool):
                break
        interval = _POLL_FACTOR * (time.monotonic() - began)
        self._next_analysis = began + min(max(interval, _MIN_POLL_SECONDS), _MAX_POLL_SECONDS)

    def _prove_pars(self) -> None:
        """Finds a few missing pars. If more may remain, requests another round without idling."""
        if all(self._pars.prove_next(self._pool) for _ in range(_PARS_PER_ROUND)):
            self._store.needs_work.set()

    def _loop(self) -> None:
        while not self._stopping.is_set():
            self._store.needs_work.clear()
            if self._clock() >= self._next_cleanup:
                self.tidy()
            if not self._run_jobs(self._solver_jobs):
                self._stopping.wait(_RETRY_SECONDS)
            elif not self._stopping.is_set():
                self._idle()

    def _idle(self) -> None:
        """Waits up to `_IDLE_SECONDS` for `needs_work`, polling for lost games meanwhile."""
        until = time.monotonic() + _IDLE_SECONDS
        while time.monotonic() < until and not self._store.needs_work.wait(_MIN_POLL_SECONDS):
            self._run_jobs([self._analyse_losses])
