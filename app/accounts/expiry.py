"""Deletes expired links and sessions, and guests whose last session has expired."""

from sqlalchemy import delete, exists, select

from app.accounts.player_data import erase
from app.accounts.tables import link_tokens
from app.clock import Clock
from app.db.database import Database
from app.players.service import try_lock_player
from app.players.sessions import LIFETIME
from app.players.tables import players, sessions

_GUESTS_PER_RUN = 1000


def delete_expired(database: Database, clock: Clock) -> None:
    now = clock()
    expired = sessions.c.last_used_at < now - LIFETIME
    of_guest = players.c.signed_up_at.is_(None)
    with database.write() as conn:
        conn.execute(delete(link_tokens).where(link_tokens.c.expires_at <= now))
        of_account = select(players.c.id).where(players.c.id == sessions.c.player_id, ~of_guest)
        conn.execute(delete(sessions).where(expired, of_account.exists()))
        # A guest has no password, so one without a session can never return.
        other = sessions.alias()
        has_cookie = exists().where(
            other.c.player_id == players.c.id, other.c.last_used_at >= now - LIFETIME
        )
        abandoned = select(players.c.id).join(sessions).where(expired, of_guest, ~has_cookie)
        guest_ids = conn.scalars(abandoned.limit(_GUESTS_PER_RUN)).all()
    for guest_id in guest_ids:
        # One at a time, so that no step waits long for SQLite's one writer.
        with database.write() as conn:
            if try_lock_player(conn, guest_id) and conn.scalar(
                abandoned.where(players.c.id == guest_id)
            ):
                erase(conn, guest_id, now)
