"""Dates, weeks and months, and the deadlines of each date's daily deal.

A local day may last 23 or 25 hours, so deadlines are returned in UTC.
"""

import re
from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal, NamedTuple, Self, get_args
from zoneinfo import ZoneInfo

from app.clock import Clock
from app.engine.errors import InvalidInput, quoted
from app.engine.messages import Message
from app.errors import Code, Problem

ONE_DAY = timedelta(days=1)
_GRACE = timedelta(hours=2)  # a daily stays open this long after its date has ended everywhere
_LAST_ZONE = ZoneInfo("Etc/GMT+12")  # UTC-12, the last zone in which a date ends

PeriodKind = Literal["week", "month"]


class Period(NamedTuple):
    """A week from Monday to Sunday, or a month."""

    kind: PeriodKind
    first_day: date

    @classmethod
    def of(cls, kind: PeriodKind, day: date) -> Self:
        """Returns the week or month that contains the day."""
        return cls(kind, day - day.weekday() * ONE_DAY if kind == "week" else day.replace(day=1))

    @classmethod
    def both_of(cls, day: date) -> list[Self]:
        """Returns the week and the month that contain the day."""
        return [cls.of(kind, day) for kind in get_args(PeriodKind)]

    @property
    def days(self) -> list[date]:
        first = self.first_day
        length = 7 if self.kind == "week" else monthrange(first.year, first.month)[1]
        return [first + offset * ONE_DAY for offset in range(length)]

    @property
    def last_day(self) -> date:
        return self.days[-1]


@dataclass(frozen=True)
class Calendar:
    """A clock and a time zone. The zone decides which date is today, but not the deadlines.

    The exception is a zone fixed by the operator, which decides both, for every player.
    """

    zone: ZoneInfo
    now: Clock
    forces_zone: bool = False  # the operator has chosen one zone for everyone

    def in_zone(self, name: str | None) -> Self:
        """Returns this calendar in a player's time zone, unless the zone is fixed."""
        return self if self.forces_zone or name is None else replace(self, zone=ZoneInfo(name))

    def date_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def today(self) -> date:
        return self.date_of(self.now())

    def end_of(self, day: date) -> datetime:
        return _midnight_after(day, self.zone)

    def close_of(self, day: date) -> datetime:
        """Returns when the date's dailies close: ranking stops, and solutions may be shown."""
        return self._end_everywhere(day) + _GRACE

    def late_until(self, day: date) -> datetime:
        """Returns the deadline for a late win, which is not ranked but keeps the streak."""
        return self._end_everywhere(day + ONE_DAY)

    def is_in_archive(self, day: date) -> bool:
        """Whether the date can be played: it is today, or at most a year earlier."""
        today = self.today()
        return day <= today and (day.year + 1, day.month, day.day) >= today.timetuple()[:3]

    def _end_everywhere(self, day: date) -> datetime:
        return _midnight_after(day, self.zone if self.forces_zone else _LAST_ZONE)

    def read_period(self, kind: PeriodKind, text: str) -> Period:
        """Parses a date and returns its week or month. Raises 404 if that period has not begun."""
        day = self.read_day(text)
        period = Period.of(kind, day)
        if period.first_day > self.today():
            raise Problem(Code.NOT_FOUND, Message("{day} is still to come.", day=day))
        return period

    def read_day(self, text: str) -> date:
        """Parses "today" or a date such as 2026-03-14."""
        if text == "today":
            return self.today()
        try:
            if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
                return date.fromisoformat(text)
        except ValueError:
            detail = Message(
                "{text} is not a date: the calendar has no such day.", text=quoted(text)
            )
            raise InvalidInput(detail) from None
        raise InvalidInput(
            Message(
                "{text} is not a date. Write today, or a day such as 2026-03-14.", text=quoted(text)
            )
        )


def _midnight_after(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day + ONE_DAY, time(), zone).astimezone(UTC)


def read_month(text: str) -> Period:
    """Parses a month such as 2026-03."""
    if not re.fullmatch("2[0-9]{3}-(0[1-9]|1[0-2])", text):
        raise InvalidInput(
            Message("{text} is not a month. Write one such as 2026-03.", text=quoted(text))
        )
    return Period("month", date.fromisoformat(f"{text}-01"))
