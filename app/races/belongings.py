"""A player's rooms and races, for a merge and for the download of their data."""

from sqlalchemy import Connection, select, update

from app.races.tables import racers, races, room_members, rooms

TABLES = (room_members.table, racers)


def merge(conn: Connection, guest_id: int, account_id: int) -> None:
    """In a race that both are in, the account keeps its own seat and the guest's goes nameless."""
    # A race that starts meanwhile must seat the account, and not the guest who is about to go.
    guests_rooms = select(rooms.c.id).where(rooms.c.id.in_(room_members.groups_of(guest_id)))
    conn.execute(guests_rooms.order_by(rooms.c.id).with_for_update(key_share=True))
    room_members.merge(conn, guest_id, account_id)
    raced = select(racers.c.race_id).filter_by(player_id=account_id).correlate(None)
    seats = update(racers).filter_by(player_id=guest_id).where(racers.c.race_id.not_in(raced))
    conn.execute(seats.values(player_id=account_id))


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
