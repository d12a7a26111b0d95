"""How a search is told to give up. The solver reads no clock; its caller does."""

from collections.abc import Callable

ShouldStop = Callable[[], bool]


class OutOfTime(Exception):
    """The search was stopped before it knew. This says nothing about the position."""


def never() -> bool:
    return False
