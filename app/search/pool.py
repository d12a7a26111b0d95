"""A pool of solver processes. Searches run there, away from the event loop and any transaction."""

import logging
import multiprocessing
import os
import pickle
import queue
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from cachetools import TTLCache

from app.search.worker import GaveUp, prepare, run_job
from app.solver.stopping import OutOfTime, ShouldStop
from app.web.metrics import record_search
from app.web.waiting import WaitLimit, overloaded

GIVE_UP_SECONDS = 600  # how long a search that raised `GaveUp` is refused without being rerun

_MOST_QUEUED = 48
_QUEUE_SECONDS = 10
_START_SECONDS = 30
# A process is replaced after a search this long, as Python does not return the memory to the OS.
_RESTART_AFTER_CPU_SECONDS = 0.25
# A forked child would inherit the server's threads, locks and connections.
_SPAWN = multiprocessing.get_context("spawn")
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # Windows has no SIGKILL

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

logger = logging.getLogger(__name__)


class _Process:
    """One solver process, started on first use.

    Each has its own executor, because an executor is unusable once any of its processes dies.
    """

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._running: tuple[ProcessPoolExecutor, Future[int]] | None = None

    def start(self) -> tuple[ProcessPoolExecutor, Future[int]]:
        """Starts the process if needed. Returns its executor and a future for its pid."""
        if self._running is None:
            executor = ProcessPoolExecutor(1, _SPAWN, prepare, (self._niceness,))
            self._running = (executor, executor.submit(os.getpid))
        return self._running

    def kill(self) -> None:
        running, self._running = self._running, None
        if running:
            executor, process_id = running
            with suppress(BrokenProcessPool, OSError):
                # Raises if the process has already died, so that a reused pid is never killed.
                executor.submit(os.getpid)
                os.kill(process_id.result(_START_SECONDS), _KILL)
            # Waiting frees the executor's semaphores, but would hang if the process never started.
            executor.shutdown(wait=process_id.done())


class SolverPool:
    """Runs jobs in subprocesses in order of arrival, each for at most `search_seconds`.

    A process that has not answered `grace_seconds` after that is killed and replaced.
    """

    def __init__(
        self, processes: int, *, search_seconds: float, niceness: int = 0, grace_seconds: float = 10
    ) -> None:
        self._search_seconds = search_seconds
        self._timeout_seconds = search_seconds + grace_seconds
        self._processes = [_Process(niceness) for _ in range(processes)]
        # Last in, first out, so that a quiet site never starts a second process.
        self._idle = queue.LifoQueue[_Process]()
        for process in self._processes:
            self._idle.put(process)
        self._queued = WaitLimit(_MOST_QUEUED)
        self._hopeless_searches: TTLCache[bytes, bool] = TTLCache(256, GIVE_UP_SECONDS)
        self._lock = threading.Lock()
        self.is_closed = False

    @property
    def is_idle(self) -> bool:
        return self._idle.qsize() == len(self._processes)

    def run(
        self, job: Callable[[ShouldStop, *Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        """Runs `job(should_stop, *arguments)` in a subprocess, and blocks until it returns.

        Raises `OutOfTime` if the search hits a limit, and a 503 if the pool is overloaded or the
        process fails.
        """
        search = pickle.dumps((job, arguments))
        with self._lock:
            if search in self._hopeless_searches:
                raise GaveUp
        began = time.monotonic()
        outcome = "unknown"
        process = self._acquire_process()
        try:
            answer = self._run_in(process, job, arguments)
            outcome = "answered"
            return answer
        except GaveUp:
            with self._lock:
                self._hopeless_searches[search] = True
            raise
        finally:
            self._idle.put(process)
            record_search(job.__name__, outcome, time.monotonic() - began)

    def close(self) -> None:
        """Kills the processes. Searches under way end with `OutOfTime`."""
        with self._lock:
            self.is_closed = True
        for process in self._processes:
            process.kill()

    def _acquire_process(self) -> _Process:
        try:
            with self._queued:
                return self._idle.get(timeout=_QUEUE_SECONDS)
        except queue.Empty:
            raise overloaded() from None

    def _run_in(
        self, process: _Process, job: Callable[..., Answer], arguments: tuple[object, ...]
    ) -> Answer:
        try:
            with self._lock:
                if self.is_closed:
                    raise OutOfTime
                executor, process_id = process.start()
                future = executor.submit(run_job, job, arguments, self._search_seconds)
            process_id.result(_START_SECONDS)
            answer, cpu_seconds = future.result(self._timeout_seconds)
        except (BrokenProcessPool, TimeoutError) as error:
            process.kill()
            if self.is_closed:
                raise OutOfTime from None
            fault = "stopped answering" if isinstance(error, TimeoutError) else "died"
            logger.error("A solver process %s, and will be replaced", fault)
            raise overloaded() from None
        if cpu_seconds > _RESTART_AFTER_CPU_SECONDS:
            process.kill()
        if isinstance(answer, OutOfTime):
            raise answer
        return answer
