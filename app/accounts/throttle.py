"""Slows the guessing of passwords.

Waits belong to a password in one browser, so a classmate's guesses hold up nobody else, a reset
ends them and a rename does not. Once a password has been guessed at often from anywhere, cookies no
longer tell guessers apart: each address has one free try, which is still enough for its owner.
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
from app.web.rate_limits import PASSWORD_CHECKS, Client, RateLimits, too_soon

FREE_GUESSES = 5
GUESSES_THAT_RAISE_ALARM = 50
_FIRST_WAIT = timedelta(seconds=15)
_MOST_DOUBLINGS = 8  # about an hour
_MEMORY = timedelta(days=1)


class Throttle:
    def __init__(self, database: Database, clock: Clock, limits: RateLimits) -> None:
        self._database = database
        self._clock = clock
        self._limits = limits

    @contextmanager
    def guess(self, secret_id: str, client: Client, *, is_owner: bool = False) -> Iterator[None]:
        """Counts a guess before the block checks it, so that parallel ones cannot slip through.
        A block that does not raise has guessed right. The owner is someone signed in to it."""
        if not self._limits.enabled:
            yield
            return
        self._limits.enforce_shared(PASSWORD_CHECKS, client)
        anywhere = hash_token(secret_id)
        here = self._count(anywhere, client, is_owner=is_owner)
        yield
        with self._database.write() as conn:
            one_fewer = wrong_guesses.c.guesses - 1
            conn.execute(
                update(wrong_guesses).filter_by(key_hash=anywhere).values(guesses=one_fewer)
            )
            conn.execute(delete(wrong_guesses).filter_by(key_hash=here))

    def forget_old_guesses(self) -> None:
        with self._database.write() as conn:
            is_old = wrong_guesses.c.last_at < self._clock() - _MEMORY
            conn.execute(delete(wrong_guesses).where(is_old))

    def _count(self, anywhere: str, client: Client, *, is_owner: bool) -> str:
        """Gives the key under which this client's guesses are counted."""
        now = self._clock()
        with self._database.write() as conn:
            all_guesses, _ = _lock(conn, anywhere, now)
            by_browser = is_owner or all_guesses < GUESSES_THAT_RAISE_ALARM
            here = hash_token(f"{anywhere} {client.key if by_browser else client.address}")
            guesses, last_at = _lock(conn, here, now)
            free = FREE_GUESSES if by_browser else self._limits.scaled(1)
            if guesses >= free:
                wait = last_at + _FIRST_WAIT * 2 ** min(guesses - free, _MOST_DOUBLINGS) - now
                if wait > timedelta():
                    guest_helps = by_browser and not client.player_id
                    raise too_soon(Message("Too many wrong tries."), wait, guest_helps=guest_helps)
            for key, count in ((anywhere, all_guesses), (here, guesses)):
                row = update(wrong_guesses).filter_by(key_hash=key)
                conn.execute(row.values(guesses=count + 1, last_at=now))
        return here


def _lock(conn: Connection, key: str, now: datetime) -> tuple[int, datetime]:
    """The guesses still remembered, and when the last was. The upsert takes the row's lock."""
    row = conn.execute(
        upsert(conn, wrong_guesses)
        .values(key_hash=key, guesses=0, last_at=now)
        .on_conflict_do_update(index_elements=["key_hash"], set_={"key_hash": key})
        .returning(wrong_guesses.c.guesses, wrong_guesses.c.last_at)
    ).one()
    return (row.guesses if now - row.last_at < _MEMORY else 0), row.last_at
