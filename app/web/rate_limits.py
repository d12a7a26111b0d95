"""Rate limits, counted in the database so that all workers agree. Ordinary moves have none."""

import hashlib
import math
from datetime import UTC, datetime, timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

from fastapi.requests import HTTPConnection
from sqlalchemy import Column, Connection, Integer, String, Table, delete, select

from app.clock import Clock
from app.db.database import Database, upsert
from app.db.schema import UtcDateTime, metadata
from app.engine.messages import Counted, Message
from app.errors import Code, Problem

rate_counters = Table(
    "rate_counters",
    metadata,
    Column("key", String(100), primary_key=True),
    Column("ends_at", UtcDateTime, primary_key=True),
    Column("uses", Integer, nullable=False),
)

_HOUR = 3600


class Rate(NamedTuple):
    """At most so many uses in each fixed window of time."""

    name: str
    most: int
    seconds: int
    refusal: Message
    guest_helps: bool = False  # a guest's cookie would bring an allowance of its own
    by_address: bool = False  # and so it follows the operator's scale


class Client(NamedTuple):
    """Whom a request is counted against."""

    address: str
    player_id: int | None

    @property
    def key(self) -> str:
        """The player; or, with no cookie, everyone at the address who has none."""
        return f"player {self.player_id}" if self.player_id else f"unknown at {self.address}"


class SharedRate(NamedTuple):
    """An hourly rate for an address, of which one browser can spend only a small share."""

    name: str
    by_player: int
    without_cookie: int
    by_address: int
    refusal: Message

    def counters(self, client: Client) -> list[tuple[Rate, str]]:
        """The browser's counter and then the address's, so a refused use spares the second."""
        share = self.by_player if client.player_id else self.without_cookie
        is_unknown = not client.player_id
        own = Rate(
            self.name, share, _HOUR, self.refusal, guest_helps=is_unknown, by_address=is_unknown
        )
        whole = Rate(self.name, self.by_address, _HOUR, self.refusal, by_address=True)
        return [(own, client.key), (whole, client.address)]


# Each limit on an address leaves room for a school of 2,000 behind it.
NEW_GUESTS = Rate(
    "guests",
    6000,
    _HOUR,
    Message("Too many new players have come from this address."),
    by_address=True,
)
SIGN_UPS = SharedRate("sign-ups", 20, 2500, 4000, Message("Too many sign-ups have come from here."))
PASSWORD_CHECKS = SharedRate(
    "passwords", 100, 3000, 6000, Message("Too many sign-ins have come from here.")
)
WRONG_CODES = SharedRate(
    "codes", 100, 100, 5000, Message("Too many wrong codes have come from here.")
)
MAIL_BY_SENDER = SharedRate(
    "mail-from", 20, 50, 500, Message("Too much mail has been asked for from here.")
)
NAME_REPORTS = SharedRate("reports", 10, 10, 200, Message("Too many reports have come from here."))
MAIL_BY_RECIPIENT = Rate("mail-to", 5, _HOUR, Message("That address has been asked for too often."))
NEW_GAMES = Rate("games", 1000, _HOUR, Message("That is a lot of new games in one hour."))
INVITATIONS = Rate("invitations", 60, _HOUR, Message("That is a lot of new rooms and leagues."))
DOWNLOADS = Rate(
    "downloads", 20, _HOUR, Message("Your data has been downloaded many times this hour.")
)
PUZZLE_STEPS = Rate("puzzle", 300, 60, Message("Those moves came too fast."))
SOLVER_WORK = Rate("solver", 120, 60, Message("That is a lot of searches in one minute."))


class RateLimits:
    def __init__(
        self, database: Database, clock: Clock, *, enabled: bool, scale: float = 1
    ) -> None:
        self._database = database
        self._clock = clock
        self.enabled = enabled
        self._scale = scale

    def scaled(self, most: int) -> int:
        """A limit on an address, at the operator's scale. It never shuts everyone out."""
        return max(1, round(most * self._scale))

    def enforce(self, rate: Rate, who: str | int) -> None:
        """Counts one use, and refuses it if it is over the rate."""
        if self.enabled:
            with self._database.write() as conn:
                self.enforce_in(conn, rate, who)

    def enforce_in(self, conn: Connection, rate: Rate, who: str | int, uses: int = 1) -> None:
        """The same for any number of uses, within the caller's transaction."""
        if self.enabled and self._count(conn, rate, who, uses) > self._most(rate):
            raise self._refusal(rate)

    def enforce_shared(self, shared: SharedRate, client: Client) -> None:
        for rate, who in shared.counters(client):
            self.enforce(rate, who)

    def count_wrong_guess(self, shared: SharedRate, client: Client, guess: str) -> None:
        """Repeating the same wrong guess counts only once."""
        if not self.enabled:
            return
        digest = hashlib.sha256(f"{client.key} {guess}".encode()).hexdigest()
        with self._database.write() as conn:
            is_new = self._count(conn, Rate("guess", 1, _HOUR, shared.refusal), digest) == 1
        if is_new:
            self.enforce_shared(shared, client)

    def refuse_if_spent(self, shared: SharedRate, client: Client) -> None:
        """For a rate that counts only failures: once it is spent, a lucky guess is refused too."""
        if not self.enabled:
            return
        with self._database.read() as conn:
            for rate, who in shared.counters(client):
                uses = select(rate_counters.c.uses).filter_by(**self._counter(rate, who))
                if (conn.scalar(uses) or 0) >= self._most(rate):
                    raise self._refusal(rate)

    def delete_old_counts(self) -> None:
        with self._database.write() as conn:
            conn.execute(delete(rate_counters).where(rate_counters.c.ends_at <= self._clock()))

    def _most(self, rate: Rate) -> int:
        return self.scaled(rate.most) if rate.by_address else rate.most

    def _count(self, conn: Connection, rate: Rate, who: str | int, added: int = 1) -> int:
        """Adds uses to the counter, and returns its total."""
        row = self._counter(rate, who) | {"uses": added}
        counted = upsert(conn, rate_counters).on_conflict_do_update(
            index_elements=["key", "ends_at"], set_={"uses": rate_counters.c.uses + added}
        )
        total: int = conn.execute(counted.returning(rate_counters.c.uses), row).scalar_one()
        return total

    def _counter(self, rate: Rate, who: str | int) -> dict[str, object]:
        return {"key": f"{rate.name}:{who}", "ends_at": self._window_end(rate)}

    def _window_end(self, rate: Rate) -> datetime:
        windows = self._clock().timestamp() // rate.seconds
        return datetime.fromtimestamp((windows + 1) * rate.seconds, UTC)

    def _refusal(self, rate: Rate) -> Problem:
        wait = self._window_end(rate) - self._clock()
        return too_soon(rate.refusal, wait, guest_helps=rate.guest_helps)


def too_soon(reason: Message, wait: timedelta, *, guest_helps: bool) -> Problem:
    seconds = math.ceil(wait.total_seconds())
    if seconds < 120:
        when = Counted(
            "Try again in {count} second.", "Try again in {count} seconds.", count=seconds
        )
    else:
        minutes = math.ceil(seconds / 60)
        when = Counted(
            "Try again in {count} minute.", "Try again in {count} minutes.", count=minutes
        )
    return Problem(
        Code.RATE_LIMITED, reason.then(when), retry_after=seconds, guest_helps=guest_helps
    )


def client_address(request: HTTPConnection) -> str:
    """The address to count against. One IPv6 customer holds a whole /64."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)
