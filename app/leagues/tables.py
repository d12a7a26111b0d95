from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Column, Date, ForeignKey, String, Table, Text

from app.db.schema import Id, UtcDateTime, metadata
from app.players.rosters import Member, Roster

leagues = Table(
    "leagues",
    metadata,
    Column("id", Id, primary_key=True),
    Column("public_id", String(32), nullable=False, unique=True),
    Column("name", Text, nullable=False),
    # Apart from the id, so that renewing it leaves the members' own links as they are.
    Column("invite", String(32), nullable=False, unique=True),
    Column("request_key", String(64)),
    # The room of its latest race.
    Column("room_code", String(16)),
    # The Monday before which its weeks' winners are stored.
    Column("settled_until", Date),
    Column("created_at", UtcDateTime, nullable=False),
    sqlite_autoincrement=True,
)

league_members = Roster("league_members", leagues)

week_winners = Table(
    "week_winners",
    metadata,
    Column("id", Id, primary_key=True),
    Column("league_id", ForeignKey("leagues.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("first_day", Date, nullable=False),
    # An erased player's week stands, nameless.
    Column("player_id", ForeignKey("players.id", ondelete="SET NULL"), index=True),
    sqlite_autoincrement=True,
)


class League(NamedTuple):
    id: int
    public_id: str
    name: str
    invite: str
    room_code: str | None
    settled_until: date | None
    created_at: datetime
    members: list[Member]

    def has(self, player_id: int | None) -> bool:
        return any(member.player_id == player_id for member in self.members)

    def is_owned_by(self, player_id: int | None) -> bool:
        return self.members[0].player_id == player_id
