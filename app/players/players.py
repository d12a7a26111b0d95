"""Makes guests, and finds a player by the token in their cookie."""

import hashlib
import secrets
from datetime import timedelta
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from app.clock import Clock
from app.db.database import Database
from app.players.guest_names import guest_name
from app.players.preferences import Preferences
from app.players.tables import players, sessions

SESSION_LIFETIME = timedelta(days=400)  # the longest that browsers keep a cookie
_RENEW_AFTER = timedelta(days=1)

_BY_TOKEN = (
    select(players, sessions.c.last_used_at)
    .join(sessions)
    .where(sessions.c.token_hash == bindparam("token_hash"))
)


class Player(NamedTuple):
    id: int
    name: str
    is_guest: bool
    preferences: Preferences


class Visit(NamedTuple):
    player: Player
    token_to_set: str | None  # when the cookie is new, or due for renewal


class Players:
    def __init__(self, database: Database, clock: Clock, rng: Random) -> None:
        self._database = database
        self._clock = clock
        self._rng = rng

    def recognise(self, token: str) -> Visit | None:
        now = self._clock()
        with self._database.read() as conn:
            row = conn.execute(_BY_TOKEN, {"token_hash": _hash(token)}).first()
        if row is None or now - row.last_used_at > SESSION_LIFETIME:
            return None
        player = Player(row.id, row.name, row.name_key is None, Preferences(**row.settings))
        if now - row.last_used_at < _RENEW_AFTER:
            return Visit(player, None)
        with self._database.write() as conn:
            this_session = sessions.c.token_hash == _hash(token)
            conn.execute(update(sessions).where(this_session).values(last_used_at=now))
        return Visit(player, token)

    def add_guest(self) -> Visit:
        now = self._clock()
        name = guest_name(self._rng)
        token = secrets.token_urlsafe(32)
        with self._database.write() as conn:
            player_id = conn.execute(
                insert(players)
                .values(name=name, settings={}, created_at=now)
                .returning(players.c.id)
            ).scalar_one()
            conn.execute(
                insert(sessions).values(
                    token_hash=_hash(token), player_id=player_id, created_at=now, last_used_at=now
                )
            )
        return Visit(Player(player_id, name, True, Preferences()), token)

    def change_preferences(self, player_id: int, changes: Preferences) -> Preferences:
        """Applies the fields that were given, and leaves the others as they are."""
        this_player = players.c.id == player_id
        with self._database.write() as conn:
            lock_player(conn, player_id)
            stored = conn.execute(select(players.c.settings).where(this_player)).scalar_one()
            settings = stored | changes.model_dump(exclude_unset=True)
            conn.execute(update(players).where(this_player).values(settings=settings))
        return Preferences(**settings)


def lock_player(conn: Connection, player_id: int) -> None:
    """Makes one player's read-then-write transactions take turns. Take it before a game's lock."""
    row = select(players.c.id).where(players.c.id == player_id)
    conn.execute(row.with_for_update(key_share=True))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
