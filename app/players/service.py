"""Makes guests, finds a player by the token in their cookie, and changes their details."""

from datetime import datetime
from random import Random
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, bindparam, insert, select, update

from app.clock import Clock
from app.db.database import DATABASE_FAILURES, Database, lock
from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.names import guest_name
from app.players.schemas import Preferences
from app.players.sessions import LIFETIME, RENEW_AFTER, close_session, hash_token, open_session
from app.players.tables import players, sessions

_BY_TOKEN = (
    select(players, sessions.c.last_used_at)
    .join(sessions)
    .where(sessions.c.token_hash == bindparam("token_hash"))
)
_BY_ID = select(players).filter_by(id=bindparam("player"))
_ADD = insert(players).returning(players.c.id)


class Player(NamedTuple):
    id: int
    name: str
    is_guest: bool
    is_anonymous: bool
    chose_name: bool
    preferences: Preferences


class Visit(NamedTuple):
    player: Player
    token: str
    needs_cookie: bool = True  # the token is new, or its cookie is due for renewal


class Players:
    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng

    def recognise(self, token: str) -> Visit | None:
        now = self._clock()
        row = self._row_of(token)
        if row is None or now - row["last_used_at"] > LIFETIME:
            return None
        is_due = now - row["last_used_at"] >= RENEW_AFTER
        return Visit(_as_player(row), token, needs_cookie=is_due and self._renew(token, now))

    def find(self, token: str) -> Player | None:
        """Only looks, so the token is neither checked for age nor renewed."""
        row = self._row_of(token)
        return _as_player(row) if row else None

    def _row_of(self, token: str) -> RowMapping | None:
        with self._database.read() as conn:
            return conn.execute(_BY_TOKEN, {"token_hash": hash_token(token)}).mappings().first()

    def _renew(self, token: str, now: datetime) -> bool:
        """It can wait, so that a database which takes no writes still shows players their games."""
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

    def add_guest(self, device: str, zone: str | None) -> Visit:
        with self._database.write() as conn:
            now = self._clock()
            player_id = add_player(conn, guest_name(conn, self._rng), now, zone)
            return start_visit(conn, player_id, device, now)

    def new_token(self, player_id: int, device: str) -> str:
        with self._database.write() as conn:
            lock_player(conn, player_id)
            return open_session(conn, player_id, device, self._clock())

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


def add_player(conn: Connection, name: str, now: datetime, zone: str | None = None) -> int:
    row = {"name": name, "settings": {"timezone": zone} if zone else {}, "created_at": now}
    player_id: int = conn.execute(_ADD, row).scalar_one()
    return player_id


def load_player(conn: Connection, player_id: int) -> Player:
    row = conn.execute(_BY_ID, {"player": player_id}).mappings().first()
    if row is None:
        raise _gone()
    return _as_player(row)


def adopt_zone_and_language(conn: Connection, guest_id: int, account_id: int) -> None:
    """An account that has none takes the guest's."""
    guests = _stored_settings(conn, guest_id)
    settings = _stored_settings(conn, account_id)
    for name in ("timezone", "language"):
        if guests.get(name) and not settings.get(name):
            settings[name] = guests[name]
    conn.execute(update(players).filter_by(id=account_id).values(settings=settings))


def start_visit(conn: Connection, player_id: int, device: str, now: datetime) -> Visit:
    return Visit(load_player(conn, player_id), open_session(conn, player_id, device, now))


def try_lock_player(conn: Connection, player_id: int) -> Player | None:
    """Makes one player's read-then-write transactions take turns.

    None if the player was merged or deleted while this request waited.
    """
    rows = lock(conn, players, _BY_ID, player=player_id)
    return _as_player(rows[0]) if rows else None


def lock_player(conn: Connection, player_id: int) -> None:
    if try_lock_player(conn, player_id) is None:
        raise _gone()


def _stored_settings(conn: Connection, player_id: int) -> dict[str, Any]:
    return dict(conn.execute(select(players.c.settings).filter_by(id=player_id)).scalar_one())


def _gone() -> Problem:
    """The player was merged or deleted during the request. A retry brings the new cookie."""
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
