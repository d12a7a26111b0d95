"""Keeps solver processes running behind one loopback socket, which any worker can call."""

import logging
import multiprocessing
import os
import secrets
import selectors
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from multiprocessing.process import BaseProcess
from typing import NamedTuple, Self

from app.deals import solver_process

IDLE_SECONDS = 10
# Below the server's priority, so that a step never waits for a search.
FOR_PLAYERS = {"processes": min(max(2, (os.cpu_count() or 1) // 2), 4), "niceness": 10}
FOR_UPKEEP = {"processes": 1, "niceness": 19}

_SHARED_VARIABLE = "HEART_AND_PYRAMID_SOLVERS"
_PAUSE_AFTER_CRASH = 0.2
# A forked child would inherit the server's threads, locks and connections.
_SPAWN = multiprocessing.get_context("spawn")

logger = logging.getLogger(__name__)


class Address(NamedTuple):
    port: int
    key: bytes

    @classmethod
    def read(cls, text: str) -> Self:
        port, key = text.split(":")
        return cls(int(port), bytes.fromhex(key))

    def __str__(self) -> str:
        return f"{self.port}:{self.key.hex()}"


class Solvers:
    """The processes start on first use. Calls queue on the socket while one is replaced."""

    def __init__(self, processes: int, niceness: int, idle_seconds: float = IDLE_SECONDS) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        key = secrets.token_bytes(solver_process.KEY_BYTES)
        self.address = Address(self._listener.getsockname()[1], key)
        self._arguments = (self._listener, key, niceness, idle_seconds)
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._running: set[BaseProcess] = set()
        self._keepers = [threading.Thread(target=self._keep, daemon=True) for _ in range(processes)]
        for keeper in self._keepers:
            keeper.start()

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            for process in self._running:
                process.kill()
        # A call wakes the keepers that still wait for the first one.
        with self._listener, socket.create_connection(self._listener.getsockname()):
            for keeper in self._keepers:
                keeper.join()

    def _keep(self) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(self._listener, selectors.EVENT_READ)
            selector.select()
        while not self._closing.is_set():
            try:
                has_failed = self._run_process()
            except OSError as error:
                logger.error("A solver process could not be started: %s", error)
                has_failed = True
            if has_failed:
                self._closing.wait(_PAUSE_AFTER_CRASH)

    def _run_process(self) -> bool:
        """Runs one to its end. True if it crashed."""
        with self._lock:
            if self._closing.is_set():
                return False
            process = _SPAWN.Process(target=solver_process.serve, args=self._arguments, daemon=True)
            process.start()
            self._running.add(process)
        process.join()
        with self._lock:
            self._running.remove(process)
        return bool(process.exitcode)


@contextmanager
def shared_solvers() -> Iterator[None]:
    """One set of processes for all the workers that are started meanwhile."""
    with closing(Solvers(**FOR_PLAYERS)) as first, closing(Solvers(**FOR_UPKEEP)) as second:
        os.environ[_SHARED_VARIABLE] = f"{first.address} {second.address}"
        try:
            yield
        finally:
            del os.environ[_SHARED_VARIABLE]


def shared_addresses() -> list[Address]:
    """Of the players' solvers and the upkeep's, in a worker of `shared_solvers`. Else none."""
    return [Address.read(text) for text in os.environ.get(_SHARED_VARIABLE, "").split()]
