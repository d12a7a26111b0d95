"""Fixed-window rate limits, counted in the database so that all workers share them.

A `Rate` is a single limit. A `SharedRate` has two levels, per player and per IP address, so that
one browser cannot use up the quota of a whole school. Ordinary game moves are not limited.
"""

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
    """A limit of `most` uses in each window of `seconds`."""

    name: str
    most: int
    seconds: int
    refusal: Message  # the text of the 429 response
    guest_helps: bool = False  # tells the client that creating a guest gives it a separate quota
    by_address: bool = False  # counted per IP address, so SOLITAIRE_RATE_SCALE multiplies `most`


class Client(NamedTuple):
    """A request's IP address, and its player if it has a session cookie."""

    address: str
    player_id: int | None

    @property
    def key(self) -> str:
        """The counter key: one per player, and one for all cookieless clients at an address."""
        return f"player {self.player_id}" if self.player_id else f"unknown at {self.address}"


class SharedRate(NamedTuple):
    """An hourly limit for an IP address, with smaller limits for the clients behind it."""

    name: str
    by_player: int  # for each player
    without_cookie: int  # for all cookieless clients at one address together
    by_address: int  # for everyone at one address together
    refusal: Message

    def counters(self, client: Client) -> list[tuple[Rate, str]]:
        """Returns the (rate, key) pairs to enforce, in order.

        The client's comes first, so that a request it rejects is not counted against the address.
        """
        address_rate = Rate(self.name, self.by_address, _HOUR, self.refusal, by_address=True)
        if client.player_id:
            client_rate = Rate(self.name, self.by_player, _HOUR, self.refusal)
        else:
            client_rate = address_rate._replace(most=self.without_cookie, guest_helps=True)
        return [(client_rate, client.key), (address_rate, client.address)]


# The per-address limits are sized for a school of 2,000 players behind one IP address.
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
        """Multiplies a per-address limit by SOLITAIRE_RATE_SCALE. The result is at least 1."""
        return max(1, round(most * self._scale))

    def enforce(self, rate: Rate, who: str | int) -> None:
        """Counts one use by `who`, and raises 429 if that exceeds the limit."""
        if self.enabled:
            with self._database.write() as conn:
                self.enforce_in(conn, rate, who)

    def enforce_in(self, conn: Connection, rate: Rate, who: str | int, uses: int = 1) -> None:
        """Like `enforce`, but in the caller's transaction and for any number of uses."""
        if self.enabled and self._increment(conn, rate, who, uses) > self._limit(rate):
            raise self._limit_error(rate)

    def enforce_shared(self, shared: SharedRate, client: Client) -> None:
        for rate, who in shared.counters(client):
            self.enforce(rate, who)

    def count_wrong_guess(self, shared: SharedRate, client: Client, guess: str) -> None:
        """Counts a wrong guess against the limit, unless the client already made it this hour."""
        if not self.enabled:
            return
        digest = hashlib.sha256(f"{client.key} {guess}".encode()).hexdigest()
        with self._database.write() as conn:
            is_new = self._increment(conn, Rate("guess", 1, _HOUR, shared.refusal), digest) == 1
        if is_new:
            self.enforce_shared(shared, client)

    def raise_if_exhausted(self, shared: SharedRate, client: Client) -> None:
        """Raises 429 if the limit is already reached, without counting a use.

        Call it before accepting a guess, so that a blocked client cannot tell when it is right.
        """
        if not self.enabled:
            return
        with self._database.read() as conn:
            for rate, who in shared.counters(client):
                uses = select(rate_counters.c.uses).filter_by(**self._primary_key(rate, who))
                if (conn.scalar(uses) or 0) >= self._limit(rate):
                    raise self._limit_error(rate)

    def delete_old_counts(self) -> None:
        with self._database.write() as conn:
            conn.execute(delete(rate_counters).where(rate_counters.c.ends_at <= self._clock()))

    def _limit(self, rate: Rate) -> int:
        return self.scaled(rate.most) if rate.by_address else rate.most

    def _increment(self, conn: Connection, rate: Rate, who: str | int, added: int = 1) -> int:
        """Adds uses to the counter, and returns its total."""
        row = self._primary_key(rate, who) | {"uses": added}
        counted = upsert(conn, rate_counters).on_conflict_do_update(
            index_elements=["key", "ends_at"], set_={"uses": rate_counters.c.uses + added}
        )
        total: int = conn.execute(counted.returning(rate_counters.c.uses), row).scalar_one()
        return total

    def _primary_key(self, rate: Rate, who: str | int) -> dict[str, object]:
        return {"key": f"{rate.name}:{who}", "ends_at": self._window_end(rate)}

    def _window_end(self, rate: Rate) -> datetime:
        windows = self._clock().timestamp() // rate.seconds
        return datetime.fromtimestamp((windows + 1) * rate.seconds, UTC)

    def _limit_error(self, rate: Rate) -> Problem:
        wait = self._window_end(rate) - self._clock()
        return rate_limit_error(rate.refusal, wait, guest_helps=rate.guest_helps)


def rate_limit_error(reason: Message, wait: timedelta, *, guest_helps: bool) -> Problem:
    """Builds a 429 error that gives the reason and says when to retry."""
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
    """Returns the client's IP address, or for IPv6 its /64, since one customer gets a whole /64."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)
