"""Single-use links, to reset a password or to verify an address."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from app.accounts.tables import link_tokens
from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.sessions import hash_token

# A `verify` link that has been used is kept as `verified`, so that a second visit can be told so.
Purpose = Literal["reset", "verify", "verified"]


class Link(NamedTuple):
    player_id: int
    email: str | None


def link_to(public_url: str, purpose: Purpose, token: str) -> str:
    """The link's URL. The token goes after the #, which browsers never send to a server."""
    return f"{public_url}/account/{purpose}#{token}"


def store_link(
    conn: Connection, purpose: Purpose, token: str, link: Link, expires_at: datetime
) -> None:
    conn.execute(
        insert(link_tokens).values(
            token_hash=hash_token(token), purpose=purpose, expires_at=expires_at, **link._asdict()
        )
    )


def read_link(conn: Connection, purpose: Purpose, token: str, now: datetime) -> Link:
    """Looks a token up. To use it up, call `revoke_links` with its player locked."""
    row = conn.execute(
        select(link_tokens)
        .filter_by(token_hash=hash_token(token.strip()))
        .where(link_tokens.c.expires_at > now)
    ).first()
    if row and row.purpose == purpose:
        return Link(row.player_id, row.email)
    if row and (purpose, row.purpose) == ("verify", "verified"):
        detail = Message("This address is confirmed already.")
        raise Problem(Code.BAD_TOKEN, detail, field="token", reason="verified")
    detail = Message("This link has been used already, or has expired. Ask for a new one.")
    raise Problem(Code.BAD_TOKEN, detail, field="token")


def revoke_links(conn: Connection, player_id: int, *, but: str = "") -> None:
    others = link_tokens.c.token_hash != hash_token(but.strip())
    conn.execute(delete(link_tokens).filter_by(player_id=player_id).where(others))


def mark_verified(conn: Connection, token: str) -> None:
    link = update(link_tokens).filter_by(token_hash=hash_token(token.strip()))
    conn.execute(link.values(purpose="verified", email=None))


def pending_address(conn: Connection, player_id: int, now: datetime) -> str | None:
    """The address that is waiting to be confirmed, if its link has not expired."""
    query = select(link_tokens.c.email).filter_by(player_id=player_id, purpose="verify")
    email: str | None = conn.scalar(query.where(link_tokens.c.expires_at > now))
    return email
