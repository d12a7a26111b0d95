from sqlalchemy import Column, String, Table, Text

from app.db.schema import Id, UtcDateTime, metadata
from app.players.rosters import Roster

leagues = Table(
    "leagues",
    metadata,
    Column("id", Id, primary_key=True),
    Column("public_id", String(32), nullable=False, unique=True),
    Column("name", Text, nullable=False),
    # Apart from the id, so that renewing it leaves the members' own links as they are.
    Column("invite", String(32), nullable=False, unique=True),
    Column("request_key", String(64)),
    Column("created_at", UtcDateTime, nullable=False),
    sqlite_autoincrement=True,
)

league_members = Roster("league_members", leagues)
