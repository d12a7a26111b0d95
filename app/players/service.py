"""Creates guests, finds a player by session token, locks players and stores their preferences.

A guest is a player with no account, who is known only by a cookie.
"""

from datetime import datetime
from random import Random
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, bindparam, insert, select, update

from app.clock import Clock
from app.db.database import DATABASE_FAILURES, Database, lock
from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.names import OWNERS_OF_SHAPES, guest_name, shapes_of
from app.players.schemas import Preferences
from app.players.sessions import (
    LIFETIME,
    RENEW_AFTER,
    close_session,
    close_surplus_sessions,
    hash_token,
    open_session,
)
from app.players.tables import players, sessions

_BY_TOKEN = (
    select(players, sessions.c.last_used_at)
    .join(sessions)
    .where(sessions.c.token_hash == bindparam("token_hash"))
)
_BY_ID = select(players).filter_by(id=bindparam("player"))
# INSERT ... SELECT adds no row if a player has chosen a name that looks like the generated one.
_NEW_GUEST = select(
    bindparam("name", type_=players.c.name.type),
    bindparam("settings", type_=players.c.settings.type),
    bindparam("now", type_=players.c.created_at.type),
).where(~OWNERS_OF_SHAPES.exists())
_ADD_GUEST = (
    insert(players).from_select(["name", "settings", "created_at"], _NEW_GUEST).returning(players)
)


class Player(NamedTuple):
    id: int
    name: str
    is_guest: bool
    is_anonymous: bool  # leaderboards leave the name out
    chose_name: bool  # False for a generated name
    preferences: Preferences


class Session(NamedTuple):
    """A player, and the session token from their cookie."""

    player: Player
    token: str
    needs_cookie: bool = True  # the token is new, or its cookie is due for renewal


class Players:
    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng

    def find_session(self, token: str) -> Session | None:
        """Returns the token's session unless it has expired, and renews it at most once a day."""
        now = self._clock()
        row = self._row_by_token(token)
        if row is None or now - row["last_used_at"] > LIFETIME:
            return None
        is_due = now - row["last_used_at"] >= RENEW_AFTER
        return Session(_as_player(row), token, needs_cookie=is_due and self._renew(token, now))

    def find(self, token: str) -> Player | None:
        """Returns the token's player, without checking or renewing the session's expiry."""
        row = self._row_by_token(token)
        return _as_player(row) if row else None

    def _row_by_token(self, token: str) -> RowMapping | None:
        with self._database.read() as conn:
            return conn.execute(_BY_TOKEN, {"token_hash": hash_token(token)}).mappings().first()

    def _renew(self, token: str, now: datetime) -> bool:
        """Extends the session. Returns False on failure, so a read-only database stays usable."""
        renewal = update(sessions).filter_by(token_hash=hash_token(token)).values(last_used_at=now)
        try:
            with self._database.write() as conn:
                conn.execute(renewal)
        except DATABASE_FAILURES:
            return False
        return True

    def exists(self, player_id: int) -> bool:
        with self._database.read() as conn:
            return conn.scalar(select(players.c.id).filter_by(id=player_id)) is not None

    def add_guest(self, conn: Connection, device: str, zone: str | None) -> Session:
        """Creates a guest and their session. The generated name may be another guest's too."""
        now = self._clock()
        settings = {"timezone": zone} if zone else {}
        row = None
        while row is None:
            name = guest_name(self._rng)
            guest = {"name": name, "settings": settings, "now": now, "shapes": [*shapes_of(name)]}
            row = conn.execute(_ADD_GUEST, guest).mappings().first()
        return Session(_as_player(row), open_session(conn, row["id"], device, now))

    def new_token(self, player_id: int, device: str) -> str:
        with self._database.write() as conn:
            lock_player(conn, player_id)
            return start_session(conn, player_id, device, self._clock()).token

    def revoke(self, token: str) -> None:
        with self._database.write() as conn:
            close_session(conn, token)

    def change_preferences(self, player_id: int, changes: Preferences) -> Preferences:
        """Applies the fields that were given, and leaves the others as they are."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            settings = _stored_settings(conn, player_id) | changes.model_dump(exclude_unset=True)
            conn.execute(update(players).filter_by(id=player_id).values(settings=settings))
        return Preferences(**settings)


def add_player(conn: Connection, name: str, now: datetime) -> int:
    row = insert(players).values(name=name, settings={}, created_at=now)
    player_id: int = conn.execute(row.returning(players.c.id)).scalar_one()
    return player_id


def load_player(conn: Connection, player_id: int) -> Player:
    row = conn.execute(_BY_ID, {"player": player_id}).mappings().first()
    if row is None:
        raise _player_gone()
    return _as_player(row)


def copy_timezone_and_language(conn: Connection, guest_id: int, account_id: int) -> None:
    """Copies the guest's time zone and language to the account, where the account has none."""
    guest_settings = _stored_settings(conn, guest_id)
    settings = _stored_settings(conn, account_id)
    for name in ("timezone", "language"):
        if guest_settings.get(name) and not settings.get(name):
            settings[name] = guest_settings[name]
    conn.execute(update(players).filter_by(id=account_id).values(settings=settings))


def start_session(conn: Connection, player_id: int, device: str, now: datetime) -> Session:
    close_surplus_sessions(conn, player_id)
    return Session(load_player(conn, player_id), open_session(conn, player_id, device, now))


def try_lock_player(conn: Connection, player_id: int) -> Player | None:
    """Locks the player's row until the commit, which serialises their transactions.

    Returns None if the player no longer exists, as after a concurrent merge or deletion.
    """
    rows = lock(conn, players, _BY_ID, player=player_id)
    return _as_player(rows[0]) if rows else None


def lock_player(conn: Connection, player_id: int) -> None:
    if not lock(conn, players, _BY_ID, player=player_id):
        raise _player_gone()


def _stored_settings(conn: Connection, player_id: int) -> dict[str, Any]:
    return dict(conn.execute(select(players.c.settings).filter_by(id=player_id)).scalar_one())


def _player_gone() -> Problem:
    """Returns the error for a player merged or deleted mid-request.

    It is retryable, because the retry will carry the browser's new cookie.
    """
    detail = Message("You have just signed in or out on another page. Try again.")
    return Problem(Code.UNAVAILABLE, detail, retry_after=1)


def _as_player(row: RowMapping) -> Player:
    return Player(
        id=row["id"],
        name=row["name"],
        is_guest=row["signed_up_at"] is None,
        is_anonymous=row["anonymous"],
        chose_name=row["name_key"] is not None,
        preferences=Preferences(**row["settings"]),
    )
