"""The injectable clock, which tests replace, and the set of valid time zone names."""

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
