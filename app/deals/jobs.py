"""What runs in a solver process. It imports little, so that the process stays small.

A deadline is a reading of `time.monotonic`, which all processes of a machine share.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable
from multiprocessing.process import BaseProcess

from app.deals.recipes import CheckedDeal, Recipe, check
from app.engine.deal import Deal
from app.engine.position import Position
from app.engine.steps import Line
from app.solver.solve import solve
from app.solver.stopping import ShouldStop


def prepare_process(niceness: int) -> None:
    # Ctrl-C reaches every process of the terminal; the server decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()


def winning_line(deadline: float, position: Position) -> Line | None:
    return solve(position, _at(deadline))


def first_fit(deadline: float, shuffles: Iterable[Deal], recipe: Recipe) -> CheckedDeal | None:
    checked = (check(deal, recipe, _at(deadline)) for deal in shuffles)
    return next(filter(None, checked), None)


def _at(deadline: float) -> ShouldStop:
    return lambda: time.monotonic() >= deadline


def _exit_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)
