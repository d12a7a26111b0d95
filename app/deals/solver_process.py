"""A solver process: it takes searches from a socket, and runs them in turns."""

import gc
import hmac
import multiprocessing
import os
import pickle
import selectors
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable, Hashable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from app.deals.turns import Search, Turns
from app.solver.stopping import OutOfTime

KEY_BYTES = 32
_ORDER_SECONDS = 10  # for a caller to say what it wants
_BUSY_PAUSE = 0.002  # lets an idle process take the next search first
# After this much searching, an idle process ends: nothing else gives Python's memory back.
_TIRED_SECONDS = 1.0


class Order(NamedTuple):
    job: Callable[..., Any]
    arguments: tuple[Any, ...]
    owner: Hashable
    cpu_seconds: float
    deadline: float  # a reading of `time.monotonic`, which all processes of a machine share


class GaveUp(OutOfTime):
    """The search had all of its CPU time, so running it again would end the same way."""


def serve(listener: socket.socket, key: bytes, niceness: int, idle_seconds: float) -> None:
    _prepare(niceness)
    turns = Turns()
    fresh = time.process_time()
    threads: list[threading.Thread] = []
    listener.setblocking(False)
    with selectors.DefaultSelector() as selector:
        selector.register(listener, selectors.EVENT_READ)
        while True:
            is_called = selector.select(idle_seconds)
            threads = [thread for thread in threads if thread.is_alive()]
            if not (is_called or threads) and time.process_time() - fresh > _TIRED_SECONDS:
                return
            if threads:
                time.sleep(_BUSY_PAUSE)
            with suppress(BlockingIOError, ConnectionError):
                caller, _ = listener.accept()
                threads.append(threading.Thread(target=_answer, args=[caller, key, turns]))
                threads[-1].start()


def _prepare(niceness: int) -> None:
    # Ctrl-C reaches every process of the terminal; the server decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    # A search makes millions of tuples and next to no cycles.
    gc.set_threshold(50_000)
    # A new search waits this long for the interpreter at each step of coming in.
    sys.setswitchinterval(0.0005)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()


def _exit_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)


def _answer(caller: socket.socket, key: bytes, turns: Turns) -> None:
    """Sends back the job's answer, or what it raised."""
    caller.settimeout(_ORDER_SECONDS)
    with caller, caller.makefile("rb") as stream, suppress(OSError, EOFError):
        # Unpickling runs code, so nothing is read from a caller without the key.
        if not hmac.compare_digest(stream.read(KEY_BYTES), key):
            return
        order: Order = pickle.load(stream)
        try:
            outcome = _run(order, caller, turns)
        except Exception as error:
            error.add_note(traceback.format_exc())
            outcome = error.with_traceback(None)
        caller.sendall(pickle.dumps(outcome))


def _run(order: Order, caller: socket.socket, turns: Turns) -> object:
    search = Search(order.owner, order.deadline)
    charged_until = time.thread_time()

    def charge() -> None:
        nonlocal charged_until
        before, charged_until = charged_until, time.thread_time()
        turns.charge(search, charged_until - before)

    def check() -> None:
        if search.used >= order.cpu_seconds:
            raise GaveUp
        if time.monotonic() >= order.deadline or hang_ups.select(0):
            raise OutOfTime

    def should_stop() -> bool:
        """The search asks this often, which makes it the place to pause."""
        if time.monotonic() >= search.turn_ends_at:
            charge()
            turns.give_way(search)
            check()
        return False

    with selectors.DefaultSelector() as hang_ups, turns.queued(search):
        hang_ups.register(caller, selectors.EVENT_READ)
        turns.wait(search)
        check()
        try:
            return order.job(should_stop, *order.arguments)
        finally:
            charge()
