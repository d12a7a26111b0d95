"""The solver process's side of the pool. It imports little, so that the process stays small."""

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
    """The search used up its CPU time or its memory, so it would end the same way again."""


def prepare(niceness: int) -> None:
    # Ctrl-C reaches every process of the terminal; the server decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    # A search makes millions of tuples and next to no cycles.
    gc.set_threshold(50_000)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()


def run_job(
    job: Callable[..., Answer], arguments: tuple[object, ...], seconds: float
) -> tuple[Answer | OutOfTime, float]:
    """The job's answer, or why it has none; and the CPU time that it took."""
    deadline = time.monotonic() + seconds
    began = time.process_time()

    def should_stop() -> bool:
        return time.monotonic() >= deadline

    try:
        return job(should_stop, *arguments), time.process_time() - began
    except OutOfTime:
        cpu_seconds = time.process_time() - began
        # On a busy machine the deadline can pass before the search has had a fair chance.
        was_starved = should_stop() and cpu_seconds < seconds / 2
        return OutOfTime() if was_starved else GaveUp(), cpu_seconds


def _exit_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)
