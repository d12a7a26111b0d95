"""Fair turns for the searches of one solver process. Each has a thread, and one runs at a time.

A search that is paused keeps its work and its place.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from app.solver.stopping import OutOfTime

_TURN_SECONDS = 0.02
# Searches that have had this much run to their end in turn, so only one at a time grows large.
_SHORT_SECONDS = 0.5
# A search's first moments are counted apart, so that a hint passes its owner's own review.
_FIRST_SECONDS = 0.05


@dataclass(eq=False)
class Search:
    owner: Hashable
    deadline: float  # a reading of `time.monotonic`
    used: float = 0  # CPU seconds
    turn_ends_at: float = 0
    may_run: threading.Event = field(default_factory=threading.Event)


class Turns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._searches: list[Search] = []  # in order of arrival
        self._running: Search | None = None
        # CPU seconds by owner, for as long as that owner has a search here.
        self._used: defaultdict[Hashable, float] = defaultdict(float)
        self._used_at_first: defaultdict[Hashable, float] = defaultdict(float)

    @contextmanager
    def queued(self, search: Search) -> Iterator[None]:
        """Holds a place for the search. Call `wait` before it runs."""
        with self._lock:
            self._searches.append(search)
            if self._running:
                self._running.turn_ends_at = 0
            else:
                self._hand_on()
        try:
            yield
        finally:
            with self._lock:
                self._searches.remove(search)
                if all(other.owner != search.owner for other in self._searches):
                    self._used.pop(search.owner, None)
                    self._used_at_first.pop(search.owner, None)
                if self._running is search:
                    self._hand_on()

    def wait(self, search: Search) -> None:
        """Returns when it is this search's turn. Raises `OutOfTime` at its deadline."""
        if not search.may_run.wait(search.deadline - time.monotonic()):
            raise OutOfTime
        search.turn_ends_at = time.monotonic() + _TURN_SECONDS

    def charge(self, search: Search, seconds: float) -> None:
        with self._lock:
            if search.used < _FIRST_SECONDS:
                self._used_at_first[search.owner] += seconds
            search.used += seconds
            self._used[search.owner] += seconds

    def give_way(self, search: Search) -> None:
        """Ends the running search's turn, and returns when it has another."""
        with self._lock:
            search.may_run.clear()
            self._hand_on()
        self.wait(search)

    def _hand_on(self) -> None:
        self._running = min(self._searches, key=self._rank, default=None)
        if self._running:
            self._running.may_run.set()

    def _rank(self, search: Search) -> tuple[float, int]:
        """The owner who has had least goes first. Ties go to each owner's oldest, by arrival."""
        used = self._used_at_first if search.used < _FIRST_SECONDS else self._used
        theirs = [each for each in self._searches if each.owner == search.owner]
        return min(used[search.owner], _SHORT_SECONDS), theirs.index(search)
