"""Stores sessions, which the API calls "sign-ins".

A session is a random token in a cookie. The database holds only the token's hash.
"""

import hashlib
import secrets
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, func, insert, select
from ua_parser import parse_os, parse_user_agent

from app.engine.messages import Message
from app.languages import say
from app.players.schemas import SignIn
from app.players.tables import sessions

LIFETIME = timedelta(days=400)  # the longest that browsers keep a cookie
RENEW_AFTER = timedelta(days=1)
_MAX_SESSIONS = 100

_ID_LENGTH = 16  # a session's public id is this prefix of its token's hash
_UNKNOWN_BROWSER = Message("A program")
_MAX_USER_AGENT_LENGTH = 500


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def device_of(user_agent: str) -> str:
    """Returns a label such as "Firefox on Windows", for the player's list of sessions."""
    header = user_agent[:_MAX_USER_AGENT_LENGTH]
    browser = parse_user_agent(header)
    system = parse_os(header)
    # Truncated because the parser may copy text from the header, and the column holds only 64.
    name = browser.family[:30] if browser else _UNKNOWN_BROWSER
    return f"{name} on {system.family[:30]}" if system else name


def _translated(device: str) -> str:
    """Translates a device label, which is stored in English, into the request's language."""
    name, _, system = device.partition(" on ")
    browser = _UNKNOWN_BROWSER if name == _UNKNOWN_BROWSER else name
    return say(
        Message("{browser} on {system}", browser=browser, system=system) if system else browser
    )


def open_session(conn: Connection, player_id: int, device: str, now: datetime) -> str:
    """Stores a new session, and returns its token."""
    token = new_token()
    row = {"token_hash": hash_token(token), "player_id": player_id, "device": device}
    conn.execute(insert(sessions), row | {"created_at": now, "last_used_at": now})
    return token


def close_surplus_sessions(conn: Connection, player_id: int) -> None:
    """Deletes the least recently used sessions, so that one more fits within the limit."""
    surplus = (
        select(sessions.c.token_hash)
        .filter_by(player_id=player_id)
        .order_by(sessions.c.last_used_at.desc())
        .offset(_MAX_SESSIONS - 1)
    )
    conn.execute(delete(sessions).where(sessions.c.token_hash.in_(surplus)))


def close_session(conn: Connection, token: str) -> None:
    conn.execute(delete(sessions).where(sessions.c.token_hash == hash_token(token)))


def close_session_by_id(conn: Connection, player_id: int, session_id: str) -> bool:
    has_id = func.substr(sessions.c.token_hash, 1, _ID_LENGTH) == session_id
    deleted = conn.execute(delete(sessions).filter_by(player_id=player_id).where(has_id))
    return bool(deleted.rowcount)


def close_sessions(conn: Connection, player_id: int, *, keep_token: str = "") -> None:
    others = sessions.c.token_hash != hash_token(keep_token)
    conn.execute(delete(sessions).filter_by(player_id=player_id).where(others))


def sign_ins_of(conn: Connection, player_id: int, current_token: str = "") -> list[SignIn]:
    query = select(sessions).filter_by(player_id=player_id).order_by(sessions.c.created_at.desc())
    return [
        SignIn(
            id=row.token_hash[:_ID_LENGTH],
            device=_translated(row.device),
            created_at=row.created_at,
            last_used_at=row.last_used_at,
            current=row.token_hash == hash_token(current_token),
        )
        for row in conn.execute(query)
    ]
