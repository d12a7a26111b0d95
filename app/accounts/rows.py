"""Reads and changes rows of `accounts`."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select, update

from app.accounts.bodies import Regained
from app.accounts.links import void_links
from app.accounts.passwords import hash_recovery_code, new_recovery_code
from app.accounts.tables import accounts
from app.errors import Code, Problem
from app.players.names import name_key, owners_of_look_alikes
from app.players.players import lock_player
from app.players.sessions import close_sessions
from app.players.tables import players


class Account(NamedTuple):
    player_id: int
    password_hash: str
    recovery_hash: str
    recovery_name_key: str | None
    email: str | None
    name: str


def accounts_where(conn: Connection, condition: ColumnElement[bool]) -> list[Account]:
    query = select(accounts, players.c.name).join(players).where(condition)
    return [Account(*row) for row in conn.execute(query.order_by(players.c.id))]


def find_account(conn: Connection, typed_name: str) -> Account | None:
    """The account of that name, or else of its look-alike: keyboards differ in apostrophes."""
    found = accounts_where(conn, players.c.name_key == (name_key(typed_name) or ""))
    found = found or accounts_where(conn, players.c.id.in_(owners_of_look_alikes(typed_name)))
    return found[0] if found else None


def lock_account(conn: Connection, account: Account) -> None:
    """Locks an account whose password was just checked. A reset may have landed meanwhile, and
    whoever knew the old password must then be able to do nothing."""
    lock_player(conn, account.player_id)
    stored = select(accounts.c.password_hash).filter_by(player_id=account.player_id)
    if conn.scalar(stored) != account.password_hash:
        raise Problem(Code.BAD_CREDENTIALS, "The password has just been changed.")


def set_password(
    conn: Connection, player_id: int, password_hash: str, *, keep_token: str = ""
) -> None:
    """Whoever knew the old one is signed out, and the links that they asked for are void."""
    lock_player(conn, player_id)
    conn.execute(
        update(accounts).filter_by(player_id=player_id).values(password_hash=password_hash)
    )
    void_links(conn, player_id)
    close_sessions(conn, player_id, but=keep_token)


def replace_recovery_code(conn: Connection, player_id: int) -> Regained:
    code = new_recovery_code()
    account = update(accounts).filter_by(player_id=player_id)
    saved_under = select(players.c.name_key).filter_by(id=player_id).scalar_subquery()
    conn.execute(
        account.values(recovery_hash=hash_recovery_code(code), recovery_name_key=saved_under)
    )
    [found] = accounts_where(conn, players.c.id == player_id)
    return Regained(recovery_code=code, name=found.name, email=found.email)
