"""The site's days. One may last 23 or 25 hours, so moments are compared only in UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from app.clock import Clock
from app.engine.errors import Unreadable, quoted

ONE_DAY = timedelta(days=1)
_GRACE = timedelta(hours=2)


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    now: Clock

    def today(self) -> date:
        return self.now().astimezone(self.zone).date()

    def end_of(self, day: date) -> datetime:
        return datetime.combine(day + ONE_DAY, time(), self.zone).astimezone(UTC)

    def close_of(self, day: date) -> datetime:
        """Wins before this are ranked."""
        return self.end_of(day) + _GRACE

    def last_chance_of(self, day: date) -> datetime:
        """Wins before this still keep the streak."""
        return self.end_of(day + ONE_DAY)

    def read_day(self, text: str) -> date:
        if text == "today":
            return self.today()
        try:
            if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
                return date.fromisoformat(text)
        except ValueError as error:
            raise Unreadable(f"{quoted(text)} is not a date: {error}.") from None
        raise Unreadable(f"{quoted(text)} is not a date. Write today, or a day such as 2026-03-14.")


def read_month(text: str) -> date:
    """The first day of a month that is written as 2026-03."""
    if not re.fullmatch("2[0-9]{3}-(0[1-9]|1[0-2])", text):
        raise Unreadable(f"{quoted(text)} is not a month. Write one such as 2026-03.")
    return date.fromisoformat(f"{text}-01")
