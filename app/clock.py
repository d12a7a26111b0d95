"""The server's clock, as something that can be handed in, and the time zones that it knows."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from zoneinfo import available_timezones

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


@cache
def known_zones() -> set[str]:
    return available_timezones() - {"localtime", "Factory"}
