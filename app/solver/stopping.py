"""Cancellation for searches, and a pause of the garbage collector while they run.

The solver reads no clock. Its caller passes a `should_stop` function, which a search polls.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ShouldStop = Callable[[], bool]


class OutOfTime(Exception):
    """The search was stopped, or hit its memory limit, before it had an answer."""


def never() -> bool:
    return False


@contextmanager
def gc_paused() -> Iterator[None]:
    """Disables the cycle collector, which would take a tenth of a search's time for no gain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
