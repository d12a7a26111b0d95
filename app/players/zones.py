"""The time zones in which a player has lately lived."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import available_timezones

from app.engine.errors import quoted
from app.engine.messages import Message
from app.errors import Code, Problem

_KEPT = timedelta(days=5)  # by then, every deadline that was open has passed in every zone
_MOST_STAYS = 100

StoredStays = list[list[str | None]]


class Stay(NamedTuple):
    since: datetime | None  # None is ever since
    zone: str | None  # None is the site's


def is_zone(name: str | None) -> bool:
    return name in _zones()


def require_zone(zone: str) -> None:
    if not is_zone(zone):
        detail = Message(
            "There is no time zone called {zone}. Name one such as Europe/London.",
            zone=quoted(zone),
        )
        raise Problem(Code.BAD_REQUEST, detail, field="timezone")


def read_stays(stored: StoredStays | None) -> tuple[Stay, ...]:
    return tuple(
        Stay(datetime.fromisoformat(since) if since else None, zone) for since, zone in stored or ()
    )


def after_moving(stays: Sequence[Stay], zone: str, now: datetime) -> StoredStays:
    moves = [*stays, Stay(now, zone)]
    while len(moves) > 1 and (since := moves[1].since) and since < now - _KEPT:
        del moves[0]
    if len(moves) > _MOST_STAYS:
        detail = Message(
            "The time zone can be changed {most} times in {days} days.",
            most=_MOST_STAYS,
            days=_KEPT.days,
        )
        raise Problem(Code.RATE_LIMITED, detail, retry_after=3600)
    later = [[since.isoformat() if since else None, name] for since, name in moves[1:]]
    return [[None, moves[0].zone], *later]


@cache
def _zones() -> set[str]:
    return available_timezones() - {"localtime", "Factory"}
