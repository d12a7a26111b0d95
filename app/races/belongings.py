"""A player's rooms and races, for a merge and for the download of their data."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, Select, select, update

from app.races.room import RacerState
from app.races.seats import withdraw
from app.races.tables import racers, races, room_members, rooms

TABLES = (room_members.table, racers)


def merge(conn: Connection, guest_id: int, account_id: int) -> None:
    """In a race that both are in, one seat goes nameless: the guest's, if the account has sat."""
    # A race that starts meanwhile must seat the account, and not the guest who is about to go.
    _lock_rooms(conn, guest_id)
    room_members.merge(conn, guest_id, account_id)
    unused = update(racers).filter_by(player_id=account_id, state=RacerState.ABSENT.value)
    conn.execute(unused.where(racers.c.race_id.in_(_races_of(guest_id))).values(player_id=None))
    seats = update(racers).filter_by(player_id=guest_id)
    free = racers.c.race_id.not_in(_races_of(account_id))
    conn.execute(seats.where(free).values(player_id=account_id))


def withdraw_everywhere(conn: Connection, player_id: int, now: datetime) -> None:
    """So that no race waits for a player who is being erased."""
    for room_id in _lock_rooms(conn, player_id):
        withdraw(conn, room_id, player_id, now)


def export(conn: Connection, player_id: int) -> dict[str, object]:
    joined = select(rooms.c.code).where(rooms.c.id.in_(room_members.groups_of(player_id)))
    raced = (
        select(rooms.c.variant, races.c.starts_at, *racers.c["state", "moves", "place", "won_at"])
        .select_from(racers.join(races).join(rooms))
        .where(racers.c.player_id == player_id)
        .order_by(races.c.id)
    )
    return {
        "rooms": list(conn.scalars(joined.order_by(rooms.c.id))),
        "races": [dict(row) for row in conn.execute(raced).mappings()],
    }


def _lock_rooms(conn: Connection, player_id: int) -> Sequence[int]:
    theirs = select(rooms.c.id).where(rooms.c.id.in_(room_members.groups_of(player_id)))
    return conn.scalars(theirs.order_by(rooms.c.id).with_for_update(key_share=True)).all()


def _races_of(player_id: int) -> Select[int]:
    return select(racers.c.race_id).filter_by(player_id=player_id).correlate(None)
