"""Rate limits, counted in the database so that all workers agree. No step is ever counted."""

import math
from datetime import UTC, datetime
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from fastapi.requests import HTTPConnection
from sqlalchemy import delete, select

from app.clock import Clock
from app.db.database import Database, upsert
from app.errors import Code, Problem
from app.web.tables import rate_counters


class Rate(NamedTuple):
    name: str
    most: int
    seconds: int
    refusal: str


NEW_GUESTS = Rate("guests", 300, 3600, "Too many new players have come from this address.")
SIGN_UPS = Rate("sign-ups", 100, 3600, "Too many sign-ups have come from this address.")
PASSWORD_CHECKS = Rate("passwords", 600, 3600, "Too many sign-ins have come from this address.")
MAIL_BY_SENDER = Rate("mail-from", 50, 3600, "Too much mail has been asked for from here.")
MAIL_BY_RECIPIENT = Rate("mail-to", 5, 3600, "That address has been asked for too often.")
WRONG_CODES = Rate("codes", 100, 3600, "Too many wrong codes have come from this address.")
INVITATIONS = Rate("invitations", 60, 3600, "That is a lot of new rooms and leagues.")
DOWNLOADS = Rate("downloads", 20, 3600, "Your data has been downloaded many times this hour.")
SOLVER_WORK = Rate("solver", 120, 60, "That is a lot of searches in one minute.")


class RateLimits:
    def __init__(self, database: Database, clock: Clock, *, enabled: bool) -> None:
        self._database = database
        self._clock = clock
        self.enabled = enabled

    def count(self, rate: Rate, who: str | int) -> None:
        """Counts one use, and refuses it if it is over the rate."""
        if not self.enabled:
            return
        with self._database.write() as conn:
            uses = conn.execute(
                upsert(conn, rate_counters)
                .values(key=f"{rate.name}:{who}", ends_at=self._window_end(rate), uses=1)
                .on_conflict_do_update(
                    index_elements=["key", "ends_at"], set_={"uses": rate_counters.c.uses + 1}
                )
                .returning(rate_counters.c.uses)
            ).scalar_one()
        if uses > rate.most:
            raise self._refusal(rate)

    def refuse_if_spent(self, rate: Rate, who: str | int) -> None:
        """For a rate that counts only failures: once it is spent, a lucky guess is refused too."""
        if not self.enabled:
            return
        counter = {"key": f"{rate.name}:{who}", "ends_at": self._window_end(rate)}
        with self._database.read() as conn:
            uses = conn.scalar(select(rate_counters.c.uses).filter_by(**counter))
        if (uses or 0) >= rate.most:
            raise self._refusal(rate)

    def forget_old_counts(self) -> None:
        with self._database.write() as conn:
            conn.execute(delete(rate_counters).where(rate_counters.c.ends_at <= self._clock()))

    def _window_end(self, rate: Rate) -> datetime:
        windows = self._clock().timestamp() // rate.seconds
        return datetime.fromtimestamp((windows + 1) * rate.seconds, UTC)

    def _refusal(self, rate: Rate) -> Problem:
        wait = self._window_end(rate) - self._clock()
        return too_soon(rate.refusal, math.ceil(wait.total_seconds()))


def too_soon(reason: str, seconds: int) -> Problem:
    when = f"{seconds} seconds" if seconds < 120 else f"{math.ceil(seconds / 60)} minutes"
    return Problem(Code.RATE_LIMITED, f"{reason} Try again in {when}.", retry_after=seconds)


def client_address(request: HTTPConnection) -> str:
    """The address to count against. One IPv6 customer holds a whole /64."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)
