"""Bounds on the requests that wait for slow work, so that the others always find a thread."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from app.engine.messages import Message
from app.errors import Code, Problem

REQUEST_THREADS = 400  # more than all the wait limits together
_LOCK_SECONDS = 15


def overloaded() -> Problem:
    detail = Message("The server is busy. Try again in a moment.")
    return Problem(Code.UNAVAILABLE, detail, retry_after=5)


class WaitLimit:
    """A `with` block that holds so many threads at once, and refuses the rest with a 503."""

    def __init__(self, most: int) -> None:
        self._places = threading.BoundedSemaphore(most)

    def __enter__(self) -> None:
        if not self._places.acquire(blocking=False):
            raise overloaded()

    def __exit__(self, *exception: object) -> None:
        self._places.release()


class KeyedLocks:
    """A lock for each key. Both the number of waiters and their wait are bounded."""

    def __init__(self, most_waiting: int) -> None:
        self._limit = WaitLimit(most_waiting)
        self._locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    @contextmanager
    def holding(self, key: Hashable) -> Iterator[None]:
        lock = self._locks.setdefault(key, threading.Lock())
        if not lock.acquire(blocking=False):
            with self._limit:
                if not lock.acquire(timeout=_LOCK_SECONDS):
                    raise overloaded()
        try:
            yield
        finally:
            lock.release()
