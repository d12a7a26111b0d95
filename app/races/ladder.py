"""Adapts the strength of a player's computer rival in public races to the player's results.

Each player has a rung, an index into `_RUNGS`: a win raises it by one and any other result lowers
it by one. No code runs when a race times out, so a loss is recorded at the start and a win then
adds two: rung 2 is stored as 1, then as 3 after a win. A stored rung can therefore be -1.
"""

from sqlalchemy import Connection, select

from app.db.database import upsert
from app.races.bots import Strength
from app.races.tables import ladder

_RUNGS: tuple[Strength, ...] = ("beginner", "regular", "regular", "expert", "expert")


def next_strength(conn: Connection, player_id: int) -> Strength:
    return _RUNGS[max(_rung_of(conn, player_id), 0)]


def strength_at_start(conn: Connection, player_id: int) -> Strength:
    """Returns the strength that applied before `record_start` lowered a racing player's rung."""
    return _RUNGS[min(_rung_of(conn, player_id) + 1, len(_RUNGS) - 1)]


def record_start(conn: Connection, player_id: int) -> None:
    _set_rung(conn, player_id, max(_rung_of(conn, player_id), 0) - 1)


def record_win(conn: Connection, player_id: int) -> None:
    _set_rung(conn, player_id, min(_rung_of(conn, player_id) + 2, len(_RUNGS) - 1))


def _rung_of(conn: Connection, player_id: int) -> int:
    return conn.scalar(select(ladder.c.rung).filter_by(player_id=player_id)) or 0


def _set_rung(conn: Connection, player_id: int, rung: int) -> None:
    row = upsert(conn, ladder).values(player_id=player_id, rung=rung)
    conn.execute(row.on_conflict_do_update(index_elements=["player_id"], set_={"rung": rung}))
