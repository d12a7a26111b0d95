"""The life of a solver process: its start, its deadlines and its end."""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import TypeVar, TypeVarTuple

from app.solver.stopping import ShouldStop

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

_pool_is_closed = ctypes.c_bool(False)


def prepare(niceness: int, pool_is_closed: ctypes.c_bool) -> None:
    global _pool_is_closed
    _pool_is_closed = pool_is_closed
    # Ctrl-C reaches every process of the terminal; the server decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    # A search makes millions of tuples and next to no cycles.
    gc.set_threshold(50_000)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()


def run_until(
    deadline: float, job: Callable[[ShouldStop, *Arguments], Answer], arguments: tuple[*Arguments]
) -> Answer:
    """The deadline is a reading of `time.monotonic`, which all processes of a machine share."""
    return job(lambda: _pool_is_closed.value or time.monotonic() >= deadline, *arguments)


def _exit_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)
