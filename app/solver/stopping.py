"""What surrounds every search: how it is told to stop, and a pause of the garbage collector.

The solver reads no clock. Its caller passes a `should_stop` function, which a search calls often.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ShouldStop = Callable[[], bool]


class OutOfTime(Exception):
    """The search was stopped before it had an answer. This says nothing about the position."""


def never() -> bool:
    return False


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pauses the cycle collector, which would take a tenth of a search's time and find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
