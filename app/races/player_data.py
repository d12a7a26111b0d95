"""Handles a player's rooms and races when the player is merged, exported or deleted.

A merge moves a guest's data to an account. A "seat" is one entrant's row in `racers`.
"""

from datetime import datetime

from sqlalchemy import Connection, Select, exists, select, update

from app.races.ladder import next_strength
from app.races.room import Room, lock_rooms
from app.races.seating import leave, remove_racer
from app.races.state import Racer, RacerState, racers_in
from app.races.tables import ladder, racers, races, room_bans, room_members, rooms

PLAYER_TABLES = (room_members.table, room_bans.table, racers, ladder)


def drop_duplicate_racers(conn: Connection, guest_id: int, account_id: int, now: datetime) -> None:
    """Prepares a merge: where both are in an unfinished race, deletes the less advanced seat."""
    # The locks also stop the guest from being added to a new race during the merge.
    for room in _lock_rooms_of(conn, guest_id, now):
        race = room.unfinished_race
        if race is None:
            continue
        seats = [racer for racer in race.people if racer.player_id in (guest_id, account_id)]
        if len(seats) < 2:
            continue
        lesser = min(seats, key=_progress)
        # Keep a winner's seat, because the places of later winners depend on it.
        if not lesser.place:
            remove_racer(conn, room, race, lesser)


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """Moves the guest's rows to the account.

    Where both were in one race, the less advanced seat is kept with a null `player_id`.
    """
    room_members.merge(conn, guest_id, account_id)
    room_bans.merge(conn, guest_id, account_id)
    shared = _races_of(guest_id).intersect(_races_of(account_id))
    for race_id in conn.scalars(shared).all():
        seats = [
            each for each in racers_in(conn, race_id) if each.player_id in (guest_id, account_id)
        ]
        lesser = update(racers).filter_by(race_id=race_id, seat=min(seats, key=_progress).seat)
        conn.execute(lesser.values(player_id=None))
    conn.execute(update(racers).filter_by(player_id=guest_id).values(player_id=account_id))
    if not conn.scalar(select(exists().where(ladder.c.player_id == account_id))):
        conn.execute(update(ladder).filter_by(player_id=guest_id).values(player_id=account_id))


def withdraw_everywhere(conn: Connection, player_id: int, now: datetime) -> None:
    """Removes a player who is being deleted from every room, so that no race is held up."""
    for room in _lock_rooms_of(conn, player_id, now):
        leave(conn, room, player_id)


def export_player(conn: Connection, player_id: int) -> dict[str, object]:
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
        "next_computer_rival": next_strength(conn, player_id),
    }


def _lock_rooms_of(conn: Connection, player_id: int, now: datetime) -> list[Room]:
    return lock_rooms(conn, rooms.c.id.in_(room_members.groups_of(player_id)), lambda: now)


def _progress(racer: Racer) -> tuple[int, ...]:
    """Returns a sort key that is higher for more progress: fewer cards left, then better place."""
    is_playing = racer.state == RacerState.PLAYING
    return (
        -racer.shape.bit_count(),
        -(racer.place or 0),
        racer.version,
        is_playing,
        bool(racer.game),
    )


def _races_of(player_id: int) -> Select[int]:
    return select(racers.c.race_id).filter_by(player_id=player_id)
