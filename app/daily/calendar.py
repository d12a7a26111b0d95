"""A player's days. One may last 23 or 25 hours, so moments are compared only in UTC."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from typing import Self
from zoneinfo import ZoneInfo

from app.clock import Clock
from app.engine.errors import Unreadable, quoted
from app.engine.messages import Message
from app.players.zones import Stay

ONE_DAY = timedelta(days=1)
_GRACE = timedelta(hours=2)
_LAST_ZONE = ZoneInfo("Etc/GMT+12")
_EVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Calendar:
    """The site's calendar, or through `of` a player's."""

    site_zone: ZoneInfo
    now: Clock
    is_fixed: bool = False  # the operator has chosen one zone for everyone
    stays: Sequence[Stay] = ()

    def of(self, stays: Sequence[Stay]) -> Self:
        return self if self.is_fixed else replace(self, stays=stays)

    @property
    def zone(self) -> ZoneInfo:
        return self._zones()[-1][1]

    def date_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def today(self) -> date:
        return self.date_of(self.now())

    def end_of(self, day: date) -> datetime:
        return _midnight_after(day, self.zone)

    def close_of(self, day: date) -> datetime:
        """Wins before this are ranked."""
        closes_at = self._first_passing(lambda zone: _midnight_after(day, zone) + _GRACE)
        return min([closes_at, *self._skips_over(day)])

    def last_chance_of(self, day: date) -> datetime:
        """Wins before this still keep the streak."""
        last_chance = self._first_passing(lambda zone: _midnight_after(day + ONE_DAY, zone))
        skipped_at = next(self._skips_over(day), None)
        return skipped_at + ONE_DAY if skipped_at and skipped_at < last_chance else last_chance

    def close_everywhere_of(self, day: date) -> datetime:
        return _midnight_after(day, self.site_zone if self.is_fixed else _LAST_ZONE) + _GRACE

    def is_in_archive(self, day: date) -> bool:
        """Whether it is at most a year back, and not still to come."""
        today = self.today()
        return day <= today and (day.year + 1, day.month, day.day) >= today.timetuple()[:3]

    def _zones(self) -> list[tuple[datetime, ZoneInfo]]:
        return [
            (since or _EVER, ZoneInfo(name) if name else self.site_zone)
            for since, name in self.stays or [Stay(None, None)]
        ]

    def _first_passing(self, deadline_in: Callable[[ZoneInfo], datetime]) -> datetime:
        """When a deadline first passes where the player then is, so no later move reopens it."""
        zones = self._zones()
        for (since, zone), (until, _) in pairwise(zones):
            if deadline_in(zone) <= until:
                return max(deadline_in(zone), since)
        since, zone = zones[-1]
        return max(deadline_in(zone), since)

    def _skips_over(self, day: date) -> Iterator[datetime]:
        """The moves that led from before this date straight to after it."""
        for (_, left), (moment, reached) in pairwise(self._zones()):
            if moment.astimezone(left).date() < day < moment.astimezone(reached).date():
                yield moment

    def read_day(self, text: str) -> date:
        if text == "today":
            return self.today()
        try:
            if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
                return date.fromisoformat(text)
        except ValueError:
            detail = Message(
                "{text} is not a date: the calendar has no such day.", text=quoted(text)
            )
            raise Unreadable(detail) from None
        raise Unreadable(
            Message(
                "{text} is not a date. Write today, or a day such as 2026-03-14.", text=quoted(text)
            )
        )


def _midnight_after(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day + ONE_DAY, time(), zone).astimezone(UTC)


def read_month(text: str) -> date:
    """The first day of a month that is written as 2026-03."""
    if not re.fullmatch("2[0-9]{3}-(0[1-9]|1[0-2])", text):
        raise Unreadable(
            Message("{text} is not a month. Write one such as 2026-03.", text=quoted(text))
        )
    return date.fromisoformat(f"{text}-01")
