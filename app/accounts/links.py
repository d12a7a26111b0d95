"""Stores and checks the tokens of single-use links: password resets and email verification."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from app.accounts.tables import link_tokens
from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.sessions import hash_token

# A used `verify` link is kept as `verified`, so that a second click gets "confirmed already".
Purpose = Literal["reset", "verify", "verified"]


class Link(NamedTuple):
    player_id: int
    email: str | None  # the address that a `verify` link confirms


def link_url(public_url: str, purpose: Purpose, token: str) -> str:
    """Returns the link's URL. The token is in the fragment, which browsers never send."""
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
    """Returns the token's link, or raises `BAD_TOKEN` if it is unknown, used or expired.

    This does not consume the token. To do that, lock the player and call `revoke_links`.
    """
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


def revoke_links(conn: Connection, player_id: int, *, keep_token: str = "") -> None:
    others = link_tokens.c.token_hash != hash_token(keep_token.strip())
    conn.execute(delete(link_tokens).filter_by(player_id=player_id).where(others))


def mark_verified(conn: Connection, token: str) -> None:
    link = update(link_tokens).filter_by(token_hash=hash_token(token.strip()))
    conn.execute(link.values(purpose="verified", email=None))


def pending_address(conn: Connection, player_id: int, now: datetime) -> str | None:
    """Returns the player's unconfirmed email address, unless its link has expired."""
    query = select(link_tokens.c.email).filter_by(player_id=player_id, purpose="verify")
    email: str | None = conn.scalar(query.where(link_tokens.c.expires_at > now))
    return email
