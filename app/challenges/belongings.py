"""A player's challenges, for a merge and for the download of their data."""

from sqlalchemy import Connection

from app.challenges.rows import challenges_of
from app.challenges.tables import takers

TABLES = (takers.table,)

merge = takers.merge


def export(conn: Connection, player_id: int) -> dict[str, object]:
    return {
        "challenges": [
            {"code": each.code, "variant": each.variant, "sent": each.sender_id == player_id}
            for each in challenges_of(conn, player_id, limit=None)
        ]
    }
