"""How strong a computer rival Race now gives: a win is a rung up, and any other end a rung down."""

from sqlalchemy import Connection, select

from app.db.database import upsert
from app.races.bots import Strength
from app.races.tables import ladder

_RUNGS: tuple[Strength, ...] = ("beginner", "regular", "regular", "expert", "expert")


def next_strength(conn: Connection, player_id: int) -> Strength:
    return _RUNGS[max(_rung_of(conn, player_id), 0)]


def strength_at_start(conn: Connection, player_id: int) -> Strength:
    """For a player who is at the table, and so has been moved down by `record_start`."""
    return _RUNGS[min(_rung_of(conn, player_id) + 1, len(_RUNGS) - 1)]


def record_start(conn: Connection, player_id: int) -> None:
    """A race counts as lost from its start, as nobody is there to record one that just runs out."""
    _move(conn, player_id, max(_rung_of(conn, player_id), 0) - 1)


def record_win(conn: Connection, player_id: int) -> None:
    _move(conn, player_id, min(_rung_of(conn, player_id) + 2, len(_RUNGS) - 1))


def _rung_of(conn: Connection, player_id: int) -> int:
    return conn.scalar(select(ladder.c.rung).filter_by(player_id=player_id)) or 0


def _move(conn: Connection, player_id: int, rung: int) -> None:
    row = upsert(conn, ladder).values(player_id=player_id, rung=rung)
    conn.execute(row.on_conflict_do_update(index_elements=["player_id"], set_={"rung": rung}))
