"""Exponential backoff for wrong passwords.

Guesses are counted per account and browser, so a guesser does not lock the owner out. Once an
account has `GUESSES_BEFORE_IP_THROTTLE` wrong guesses in total, they are counted per IP address
instead, because a guesser can discard cookies. Each address then gets one try without a wait.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, update

from app.accounts.tables import wrong_guesses
from app.clock import Clock
from app.db.database import Database, upsert
from app.engine.messages import Message
from app.players.sessions import hash_token
from app.web.rate_limits import PASSWORD_CHECKS, Client, RateLimits, rate_limit_error

FREE_GUESSES = 5
GUESSES_BEFORE_IP_THROTTLE = 50
_FIRST_WAIT = timedelta(seconds=15)
_MAX_DOUBLINGS = 8  # caps the wait at about an hour
_FORGET_AFTER = timedelta(days=1)


class Throttle:
    def __init__(self, database: Database, clock: Clock, limits: RateLimits) -> None:
        self._database = database
        self._clock = clock
        self._limits = limits

    @contextmanager
    def guess(
        self, secret_id: str, client: Client, *, is_signed_in: bool = False
    ) -> Iterator[None]:
        """Wraps a password check, which must raise if it fails. Raises 429 during a backoff.

        The guess is counted first and refunded on success, so parallel guesses cannot evade the
        limit. `secret_id` is the password's hash, so a reset clears the count and a rename does
        not. A browser that `is_signed_in` to the account always keeps its own counter.
        """
        if not self._limits.enabled:
            yield
            return
        self._limits.enforce_shared(PASSWORD_CHECKS, client)
        total_key = hash_token(secret_id)
        client_key = self._record_guess(total_key, client, is_signed_in=is_signed_in)
        yield
        with self._database.write() as conn:
            one_fewer = wrong_guesses.c.guesses - 1
            conn.execute(
                update(wrong_guesses).filter_by(key_hash=total_key).values(guesses=one_fewer)
            )
            conn.execute(delete(wrong_guesses).filter_by(key_hash=client_key))

    def delete_old_guesses(self) -> None:
        with self._database.write() as conn:
            is_old = wrong_guesses.c.last_at < self._clock() - _FORGET_AFTER
            conn.execute(delete(wrong_guesses).where(is_old))

    def _record_guess(self, total_key: str, client: Client, *, is_signed_in: bool) -> str:
        """Counts a guess, or raises 429 if it is too soon. Returns the client counter's key."""
        now = self._clock()
        with self._database.write() as conn:
            all_guesses, _ = _lock_counter(conn, total_key, now)
            by_browser = is_signed_in or all_guesses < GUESSES_BEFORE_IP_THROTTLE
            client_key = hash_token(f"{total_key} {client.key if by_browser else client.address}")
            guesses, last_at = _lock_counter(conn, client_key, now)
            free = FREE_GUESSES if by_browser else self._limits.scaled(1)
            if guesses >= free:
                wait = last_at + _FIRST_WAIT * 2 ** min(guesses - free, _MAX_DOUBLINGS) - now
                if wait > timedelta():
                    # Browsers without a cookie share a counter, while a guest has their own.
                    guest_helps = by_browser and not client.player_id
                    raise rate_limit_error(
                        Message("Too many wrong tries."), wait, guest_helps=guest_helps
                    )
            for key, count in ((total_key, all_guesses), (client_key, guesses)):
                row = update(wrong_guesses).filter_by(key_hash=key)
                conn.execute(row.values(guesses=count + 1, last_at=now))
        return client_key


def _lock_counter(conn: Connection, key: str, now: datetime) -> tuple[int, datetime]:
    """Creates or locks a counter by an upsert. Returns its count (0 if stale) and last time."""
    row = conn.execute(
        upsert(conn, wrong_guesses)
        .values(key_hash=key, guesses=0, last_at=now)
        .on_conflict_do_update(index_elements=["key_hash"], set_={"key_hash": key})
        .returning(wrong_guesses.c.guesses, wrong_guesses.c.last_at)
    ).one()
    return (row.guesses if now - row.last_at < _FORGET_AFTER else 0), row.last_at
