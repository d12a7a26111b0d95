"""A clean-up job that deletes expired links and sessions, and guests with no valid session."""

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
    is_guest = players.c.signed_up_at.is_(None)
    with database.write() as conn:
        conn.execute(delete(link_tokens).where(link_tokens.c.expires_at <= now))
        of_account = select(players.c.id).where(players.c.id == sessions.c.player_id, ~is_guest)
        conn.execute(delete(sessions).where(expired, of_account.exists()))
        # Guests have no password, so a guest whose sessions have all expired can never return.
        other = sessions.alias()
        has_valid_session = exists().where(
            other.c.player_id == players.c.id, other.c.last_used_at >= now - LIFETIME
        )
        abandoned = select(players.c.id).join(sessions).where(expired, is_guest, ~has_valid_session)
        guest_ids = conn.scalars(abandoned.limit(_GUESTS_PER_RUN)).all()
    for guest_id in guest_ids:
        # One transaction for each guest, so that SQLite's write lock is never held for long.
        with database.write() as conn:
            still_abandoned = abandoned.where(players.c.id == guest_id)
            if try_lock_player(conn, guest_id) and conn.scalar(still_abandoned):
                erase(conn, guest_id, now)
