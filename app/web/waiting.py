"""Limits how many requests may block on slow work, so that they cannot exhaust the thread pool."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from app.engine.messages import Message
from app.errors import Code, Problem

REQUEST_THREADS = 400  # the thread pool's size, which must exceed the sum of all `WaitLimit`s
_LOCK_TIMEOUT_SECONDS = 15


def overloaded() -> Problem:
    detail = Message("The server is busy. Try again in a moment.")
    return Problem(Code.UNAVAILABLE, detail, retry_after=5)


class WaitLimit:
    """A context manager that admits up to `most` threads at once, and raises 503 for any more."""

    def __init__(self, most: int) -> None:
        self._semaphore = threading.BoundedSemaphore(most)

    def __enter__(self) -> None:
        if not self._semaphore.acquire(blocking=False):
            raise overloaded()

    def __exit__(self, *exception: object) -> None:
        self._semaphore.release()


class KeyedLocks:
    """One lock for each key. Raises 503 on a timeout, or if too many threads are waiting."""

    def __init__(self, most_waiting: int) -> None:
        self._limit = WaitLimit(most_waiting)
        self._locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    @contextmanager
    def holding(self, key: Hashable) -> Iterator[None]:
        lock = self._locks.setdefault(key, threading.Lock())
        if not lock.acquire(blocking=False):
            with self._limit:
                if not lock.acquire(timeout=_LOCK_TIMEOUT_SECONDS):
                    raise overloaded()
        try:
            yield
        finally:
            lock.release()
