"""Single-use links, to reset a password or to verify an address."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select

from app.accounts.tables import link_tokens
from app.errors import Code, Problem
from app.players.sessions import hash_token, new_token

Purpose = Literal["reset", "verify"]


class Link(NamedTuple):
    player_id: int
    email: str | None


def issue_link(
    conn: Connection, purpose: Purpose, link: Link, expires_at: datetime, public_url: str
) -> str:
    """The token goes after the #, which browsers keep out of logs and referrers."""
    token = new_token()
    conn.execute(
        insert(link_tokens).values(
            token_hash=hash_token(token), purpose=purpose, expires_at=expires_at, **link._asdict()
        )
    )
    return f"{public_url}/account/{purpose}#{token}"


def read_link(conn: Connection, purpose: Purpose, token: str, now: datetime) -> Link:
    """Spend it by `void_links` in the same transaction, with its player locked."""
    row = conn.execute(
        select(link_tokens.c.player_id, link_tokens.c.email)
        .filter_by(token_hash=hash_token(token.strip()), purpose=purpose)
        .where(link_tokens.c.expires_at > now)
    ).first()
    if row is None:
        detail = "This link has been used already, or has expired. Ask for a new one."
        raise Problem(Code.BAD_TOKEN, detail, field="token")
    return Link(*row)


def void_links(conn: Connection, player_id: int) -> None:
    conn.execute(delete(link_tokens).filter_by(player_id=player_id))
