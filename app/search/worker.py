"""The code that runs inside a solver subprocess. It imports little, to keep the process small."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import TypeVar

from app.solver.stopping import OutOfTime

Answer = TypeVar("Answer")


class GaveUp(OutOfTime):
    """The search used up its CPU time or its memory, so retrying it would fail the same way."""


def prepare(niceness: int) -> None:
    """Initialises a new solver process."""
    # Ctrl-C reaches every process of the terminal; the server decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    # Collect garbage less often: a search allocates millions of tuples and almost no cycles.
    gc.set_threshold(50_000)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_exit_when_parent_exits, args=[parent], daemon=True).start()


def run_job(
    job: Callable[..., Answer], arguments: tuple[object, ...], seconds: float
) -> tuple[Answer | OutOfTime, float]:
    """Runs the job with a deadline. Returns its result or its `OutOfTime`, and the CPU seconds."""
    deadline = time.monotonic() + seconds
    began = time.process_time()

    def should_stop() -> bool:
        return time.monotonic() >= deadline

    try:
        return job(should_stop, *arguments), time.process_time() - began
    except OutOfTime:
        cpu_seconds = time.process_time() - began
        # A search that got under half the CPU on a busy machine may succeed if it is retried.
        was_starved = should_stop() and cpu_seconds < seconds / 2
        return OutOfTime() if was_starved else GaveUp(), cpu_seconds


def _exit_when_parent_exits(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)
