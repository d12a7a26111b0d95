"""Runs searches in other processes, away from the event loop and from any transaction."""

import ctypes
import multiprocessing
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from random import Random

from app.deals import jobs, solver_process
from app.deals.recipes import CheckedDeal, Recipe
from app.deals.solver_process import Answer, Arguments
from app.engine.deal import Deal
from app.errors import Code, Problem
from app.solver.stopping import OutOfTime, ShouldStop
from app.web.metrics import SEARCHES

SEARCH_SECONDS = 5.0
FIND_SECONDS = 30.0
_SHUFFLES_A_JOB = 8  # few, so that a hint never waits long behind a hunt for a deal
# A forked child would inherit the server's threads, locks and connections.
_SPAWN = multiprocessing.get_context("spawn")


class SolverPool:
    """A search's seconds include its wait in the queue. Processes start on first use."""

    def __init__(
        self, processes: int, *, niceness: int = 0, search_seconds: float = SEARCH_SECONDS
    ) -> None:
        self._processes = processes
        self._niceness = niceness
        self._search_seconds = search_seconds
        self._lock = threading.Lock()
        # Shared with the processes, so that a shutdown need not wait for a long search.
        self._closed = _SPAWN.RawValue(ctypes.c_bool, False)
        self._executor = self._new_executor()

    @property
    def is_closed(self) -> bool:
        return bool(self._closed.value)

    def check(self, deal: Deal) -> CheckedDeal | None:
        """The deal with its proof, or None if it cannot be won."""
        try:
            return self.run(jobs.first_fit, [deal], Recipe(deal.variant, deal.passes))
        except OutOfTime:
            raise busy("That deal could not be checked in time.") from None

    def find(self, recipe: Recipe, rng: Random) -> CheckedDeal:
        """Shuffles until a deal fits the recipe, and has its par proven in time."""
        give_up = time.monotonic() + FIND_SECONDS
        while not self.is_closed and time.monotonic() < give_up:
            shuffles = [
                Deal.shuffled(recipe.variant, recipe.passes, rng) for _ in range(_SHUFFLES_A_JOB)
            ]
            with suppress(OutOfTime):
                if checked := self.run(jobs.first_fit, shuffles, recipe):
                    par_line = checked.par_line or self.run(jobs.par_line, checked.deal)
                    return checked._replace(par_line=par_line)
        raise busy("No deal could be found in time.")

    def close(self) -> None:
        with self._lock:
            self._closed.value = True
        self._executor.shutdown()

    def run(
        self,
        job: Callable[[ShouldStop, *Arguments], Answer],
        *arguments: *Arguments,
        within: float | None = None,
    ) -> Answer:
        """The answer of one of `jobs`. Raises `OutOfTime` if the search cannot tell.

        Given seconds to answer `within`, it waits no longer, even if every process is busy.
        """
        began = time.monotonic()
        deadline = began + (within or self._search_seconds)
        work: Callable[[], Answer] = partial(solver_process.run_until, deadline, job, arguments)
        outcome = "unknown"
        try:
            answer = self._submit(work, within)
            outcome = "answered"
            return answer
        finally:
            SEARCHES.labels(job.__name__, outcome).observe(time.monotonic() - began)

    def _submit(self, work: Callable[[], Answer], patience: float | None) -> Answer:
        for _ in range(2):
            try:
                with self._lock:
                    if self.is_closed:
                        break
                    executor = self._executor
                    future = executor.submit(work)
                return future.result(patience)
            except BrokenProcessPool:
                self._replace(executor)
            except TimeoutError:
                break
        raise OutOfTime

    def _replace(self, broken: ProcessPoolExecutor) -> None:
        """An executor stays broken for good once one of its processes has died."""
        with self._lock:
            if self._executor is broken and not self.is_closed:
                self._executor = self._new_executor()
        broken.shutdown(wait=False)

    def _new_executor(self) -> ProcessPoolExecutor:
        setup = (self._niceness, self._closed)
        return ProcessPoolExecutor(self._processes, _SPAWN, solver_process.prepare, setup)


def busy(what: str) -> Problem:
    return Problem(Code.UNAVAILABLE, f"{what} Try again in a moment.", retry_after=5)
