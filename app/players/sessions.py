"""Sign-ins. Each is a random token in a cookie, of which the database holds only a hash."""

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
MOST_SIGN_INS = 100

_ID_LENGTH = 16
_A_PROGRAM = Message("A program")
_LONGEST_USER_AGENT = 500


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def device_of(user_agent: str) -> str:
    """A name such as "Firefox on Windows", by which a player tells their sign-ins apart."""
    header = user_agent[:_LONGEST_USER_AGENT]
    browser = parse_user_agent(header)
    system = parse_os(header)
    # A family's name can be copied from the header, and the column holds 64 characters.
    name = browser.family[:30] if browser else _A_PROGRAM
    return f"{name} on {system.family[:30]}" if system else name


def _translated(device: str) -> str:
    """A device's name, which is stored in English, in the request's language."""
    name, _, system = device.partition(" on ")
    browser = _A_PROGRAM if name == _A_PROGRAM else name
    return say(
        Message("{browser} on {system}", browser=browser, system=system) if system else browser
    )


def open_session(conn: Connection, player_id: int, device: str, now: datetime) -> str:
    """Returns its token."""
    token = new_token()
    row = {"token_hash": hash_token(token), "player_id": player_id, "device": device}
    conn.execute(insert(sessions), row | {"created_at": now, "last_used_at": now})
    return token


def close_surplus_sessions(conn: Connection, player_id: int) -> None:
    """Makes room for one more, by ending the one that has been unused for longest."""
    surplus = (
        select(sessions.c.token_hash)
        .filter_by(player_id=player_id)
        .order_by(sessions.c.last_used_at.desc())
        .offset(MOST_SIGN_INS - 1)
    )
    conn.execute(delete(sessions).where(sessions.c.token_hash.in_(surplus)))


def close_session(conn: Connection, token: str) -> None:
    conn.execute(delete(sessions).where(sessions.c.token_hash == hash_token(token)))


def close_session_by_id(conn: Connection, player_id: int, session_id: str) -> bool:
    has_id = func.substr(sessions.c.token_hash, 1, _ID_LENGTH) == session_id
    return bool(
        conn.execute(delete(sessions).filter_by(player_id=player_id).where(has_id)).rowcount
    )


def close_sessions(conn: Connection, player_id: int, *, but: str = "") -> None:
    others = sessions.c.token_hash != hash_token(but)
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
