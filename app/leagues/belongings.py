"""A player's leagues, for a merge and for the download of their data."""

from sqlalchemy import Connection

from app.leagues.league import leagues_of
from app.leagues.tables import league_members

TABLES = (league_members.table,)

merge = league_members.merge


def export(conn: Connection, player_id: int) -> dict[str, object]:
    return {
        "leagues": [
            {"id": league.public_id, "name": league.name, "owner": league.is_owned_by(player_id)}
            for league in leagues_of(conn, player_id)
        ]
    }
