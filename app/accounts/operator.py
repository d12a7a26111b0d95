"""The work behind `solitaire players`: find, rename, hide, and make a reset link."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from app.accounts.links import Link, link_to, store_link
from app.accounts.tables import accounts
from app.daily import tallies
from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.names import checked_name, give_name, name_key
from app.players.service import Player, try_lock_player
from app.players.sessions import new_token
from app.players.tables import players

MOST_FOUND = 100
LINK_HOURS = 24  # longer than a mailed link, as it is passed on by hand


class Found(NamedTuple):
    id: int
    name: str
    signed_up_at: datetime | None
    hidden: bool
    email: str | None


def find(conn: Connection, text: str) -> list[Found]:
    """Players with the text in their name, or as their address."""
    key = name_key(text)
    if key is None:
        return []
    name = func.coalesce(players.c.name_key, func.lower(players.c.name))
    query = (
        select(*players.c["id", "name", "signed_up_at", "hidden"], accounts.c.email)
        .outerjoin(accounts)
        .where(name.contains(key, autoescape=True) | (accounts.c.email == key))
        .order_by(players.c.id)
        .limit(MOST_FOUND)
    )
    return [Found._make(row) for row in conn.execute(query)]


def rename(conn: Connection, player_id: int, typed: str) -> str:
    _lock(conn, player_id)
    name = checked_name(typed)
    give_name(conn, player_id, name)
    return name


def set_hidden(conn: Connection, player_id: int, *, is_hidden: bool) -> Player:
    player = _lock(conn, player_id)
    if is_hidden:
        tallies.hide(conn, player_id)
    else:
        tallies.show(conn, player_id)
    return player


def reset_link(conn: Connection, player_id: int, now: datetime, public_url: str) -> str:
    if _lock(conn, player_id).is_guest:
        raise Problem(
            Code.BAD_REQUEST,
            Message(
                "Player {player_id} is a guest, and has no password.", player_id=str(player_id)
            ),
        )
    token = new_token()
    store_link(conn, "reset", token, Link(player_id, None), now + timedelta(hours=LINK_HOURS))
    return link_to(public_url, "reset", token)


def _lock(conn: Connection, player_id: int) -> Player:
    player = try_lock_player(conn, player_id)
    if player is None:
        raise Problem(
            Code.NOT_FOUND, Message("There is no player {player_id}.", player_id=str(player_id))
        )
    return player
