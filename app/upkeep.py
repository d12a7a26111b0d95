"""Background jobs: tomorrow's dailies, losses, missing pars, new deals and puzzles, clean-up."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial

from app.clock import Clock
from app.daily.service import Dailies
from app.deals.service import DealStore, Pars
from app.drills.analysis import LossAnalysis
from app.puzzles.stock import PuzzleStock
from app.search.pool import SolverPool

_REST_SECONDS = 60
_RETRY_SECONDS = 10
_ANALYSE_EVERY_SECONDS = 5  # nothing wakes it for a loss, so a drill may take this long to come
_LOSSES_A_ROUND = 20
_ANALYSIS_SECONDS = 2  # after which a round starts no more searches, so restocking is not starved
_PAUSE_PER_SECOND = 10  # of analysing losses
_LONGEST_PAUSE_SECONDS = 60
_PARS_A_ROUND = 5  # so that restocking is not starved
_TIDY_EVERY = timedelta(minutes=10)

Job = Callable[[], None]

logger = logging.getLogger(__name__)


class Upkeep:
    """Runs background jobs on one thread, so they take one of the pool's processes at most."""

    def __init__(
        self,
        clock: Clock,
        pool: SolverPool,
        dailies: Dailies,
        store: DealStore,
        puzzles: PuzzleStock,
        pars: Pars,
        losses: LossAnalysis,
        tidying: Sequence[Job],
    ) -> None:
        self._clock = clock
        self._pool = pool
        self._store = store
        self._pars = pars
        self._losses = losses
        self._searching: Sequence[Job] = (
            partial(dailies.make_ahead, pool),
            self._analyse_losses,
            partial(puzzles.restock, pool),
            self._prove_pars,
            store.take_stock,
            partial(store.restock, pool),
        )
        self._tidying = tidying
        self._next_tidying = clock()
        self._next_analysis = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="upkeep", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._store.needs_work.set()
        self._pool.close()
        self._thread.join()

    def tidy(self) -> bool:
        self._next_tidying = self._clock() + _TIDY_EVERY
        return self._run(self._tidying)

    def _run(self, jobs: Sequence[Job]) -> bool:
        """Whether every job succeeded. One that fails does not hold up the others."""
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
        """Pauses longer as it gets slower, so that a backlog gives way to a crowd's moves."""
        began = time.monotonic()
        if began >= self._next_analysis:
            for _ in range(_LOSSES_A_ROUND):
                is_late = time.monotonic() - began > _ANALYSIS_SECONDS
                if is_late or self._stopping.is_set() or not self._losses.analyse_next(self._pool):
                    break
            pause = _PAUSE_PER_SECOND * (time.monotonic() - began)
            pause = min(max(pause, _ANALYSE_EVERY_SECONDS), _LONGEST_PAUSE_SECONDS)
            self._next_analysis = began + pause

    def _prove_pars(self) -> None:
        if all(self._pars.prove_next(self._pool) for _ in range(_PARS_A_ROUND)):
            self._store.needs_work.set()

    def _work(self) -> None:
        while not self._stopping.is_set():
            self._store.needs_work.clear()
            if self._clock() >= self._next_tidying:
                self.tidy()
            if not self._run(self._searching):
                self._stopping.wait(_RETRY_SECONDS)
            elif not self._stopping.is_set():
                self._rest()

    def _rest(self) -> None:
        """Only analyses losses, until the rest is over or there is other work."""
        until = time.monotonic() + _REST_SECONDS
        while time.monotonic() < until and not self._store.needs_work.wait(_ANALYSE_EVERY_SECONDS):
            self._run([self._analyse_losses])
