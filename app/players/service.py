"""Makes guests, finds a player by the token in their cookie, and changes their details."""

from datetime import datetime
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection, RowMapping, bindparam, insert, select, update

from app.clock import Clock
from app.db.database import DATABASE_FAILURES, Database, lock
from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.names import guest_name
from app.players.schemas import Preferences
from app.players.sessions import LIFETIME, RENEW_AFTER, hash_token, open_session
from app.players.tables import players, sessions
from app.players.zones import Stay, after_moving, read_stays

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
    stays: tuple[Stay, ...]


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

    def change_preferences(
        self, player_id: int, changes: Preferences, *, has_played: bool = True
    ) -> Preferences:
        """Applies the fields that were given, and leaves the others as they are.

        Someone who has played without a time zone has lived by the site's deadlines so far.
        """
        this_player = players.c.id == player_id
        with self._database.write() as conn:
            lock_player(conn, player_id)
            query = select(*players.c["settings", "stays"]).where(this_player)
            stored, stored_stays = conn.execute(query).one()
            settings = stored | changes.model_dump(exclude_unset=True)
            zone = settings.get("timezone")
            if zone != stored.get("timezone"):
                stays = read_stays(stored_stays) or [Stay(None, None)] * has_played
                moved = after_moving(stays, _still_set(zone), self._clock())
                conn.execute(update(players).where(this_player).values(stays=moved))
            conn.execute(update(players).where(this_player).values(settings=settings))
        return Preferences(**settings)


def add_player(conn: Connection, name: str, now: datetime, zone: str | None = None) -> int:
    row = {"name": name, "settings": {}, "created_at": now}
    if zone:
        row |= {"settings": {"timezone": zone}, "stays": after_moving((), zone, now)}
    player_id: int = conn.execute(_ADD, row).scalar_one()
    return player_id


def load_player(conn: Connection, player_id: int) -> Player:
    row = conn.execute(_BY_ID, {"player": player_id}).mappings().first()
    if row is None:
        raise _gone()
    return _as_player(row)


def adopt_zone_and_language(conn: Connection, guest_id: int, account_id: int) -> None:
    """An account that has none takes the guest's, and so goes on living by their deadlines."""
    guest, account = (
        conn.execute(select(*players.c["settings", "stays"]).filter_by(id=each)).one()
        for each in (guest_id, account_id)
    )
    settings, stays = dict(account.settings), account.stays
    if guest.stays and not stays:
        settings["timezone"], stays = guest.settings["timezone"], guest.stays
    if guest.settings.get("language") and not settings.get("language"):
        settings["language"] = guest.settings["language"]
    adopted = {"settings": settings, "stays": stays} if stays else {"settings": settings}
    conn.execute(update(players).filter_by(id=account_id), adopted)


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


def _still_set(zone: str | None) -> str:
    if zone is None:
        detail = Message("A time zone can be changed, but not unset.")
        raise Problem(Code.BAD_REQUEST, detail, field="timezone")
    return zone


def _gone() -> Problem:
    return Problem(
        Code.NOT_FOUND, Message("You have just signed in or out on another page. Try again.")
    )


def _as_player(row: RowMapping) -> Player:
    return Player(
        id=row["id"],
        name=row["name"],
        is_guest=row["signed_up_at"] is None,
        is_anonymous=row["anonymous"],
        chose_name=row["name_key"] is not None,
        preferences=Preferences(**row["settings"]),
        stays=read_stays(row["stays"]),
    )
