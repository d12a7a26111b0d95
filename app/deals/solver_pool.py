"""Runs searches in other processes, away from the event loop and from any transaction."""

import multiprocessing
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from random import Random
from typing import TypeVar, TypeVarTuple

from app.deals import jobs
from app.deals.recipes import CheckedDeal, Recipe
from app.engine.deal import Deal
from app.engine.position import Position
from app.engine.steps import Line
from app.errors import Code, Problem
from app.solver.stopping import OutOfTime

SEARCH_SECONDS = 5.0
FIND_SECONDS = 30.0
_SHUFFLES_A_JOB = 8  # few, so that a hint never waits long behind a hunt for a deal

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")


class SolverPool:
    """A search's seconds include its wait in the queue. Processes start on first use."""

    def __init__(
        self, processes: int, *, niceness: int = 0, search_seconds: float = SEARCH_SECONDS
    ) -> None:
        self._processes = processes
        self._niceness = niceness
        self._search_seconds = search_seconds
        self._lock = threading.Lock()
        self._executor = self._new_executor()
        self._closed = False

    def winning_line(self, position: Position) -> Line | None:
        """Raises `OutOfTime` if the search cannot tell."""
        return self._run(jobs.winning_line, position)

    def check(self, deal: Deal) -> CheckedDeal | None:
        """The deal with its proof, or None if it cannot be won."""
        try:
            return self._run(jobs.first_fit, [deal], Recipe(deal.variant, deal.passes))
        except OutOfTime:
            raise _busy("That deal could not be checked in time.") from None

    def find(self, recipe: Recipe, rng: Random) -> CheckedDeal:
        """Shuffles until a deal fits the recipe."""
        give_up = time.monotonic() + FIND_SECONDS
        while not self._closed and time.monotonic() < give_up:
            shuffles = [
                Deal.shuffled(recipe.variant, recipe.passes, rng) for _ in range(_SHUFFLES_A_JOB)
            ]
            with suppress(OutOfTime):
                if checked := self._run(jobs.first_fit, shuffles, recipe):
                    return checked
        raise _busy("No deal could be found in time.")

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._executor.shutdown()

    def _run(self, job: Callable[[float, *Arguments], Answer], *arguments: *Arguments) -> Answer:
        deadline = time.monotonic() + self._search_seconds
        for _ in range(2):
            try:
                with self._lock:
                    if self._closed:
                        break
                    executor = self._executor
                    future = executor.submit(job, deadline, *arguments)
                return future.result()
            except BrokenProcessPool:
                self._replace(executor)
        raise OutOfTime

    def _replace(self, broken: ProcessPoolExecutor) -> None:
        """An executor stays broken for good once one of its processes has died."""
        with self._lock:
            if self._executor is broken and not self._closed:
                self._executor = self._new_executor()
        broken.shutdown(wait=False)

    def _new_executor(self) -> ProcessPoolExecutor:
        # A forked child would inherit the server's threads, locks and connections.
        return ProcessPoolExecutor(
            self._processes,
            multiprocessing.get_context("spawn"),
            jobs.prepare_process,
            (self._niceness,),
        )


def _busy(what: str) -> Problem:
    return Problem(Code.UNAVAILABLE, f"{what} Try again in a moment.", retry_after=5)
