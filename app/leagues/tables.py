"""The tables of leagues, their members and their weekly winners."""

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
    # Separate from `public_id`, so that a new invitation does not change the league's address.
    Column("invite", String(32), nullable=False, unique=True),
    # The hashed idempotency key of the request that created the league.
    Column("request_key", String(64)),
    # The code of the league's latest race room.
    Column("room_code", String(16)),
    # A Monday. The winners of all earlier weeks are in `week_winners`.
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
    # Null for a deleted player, whose win is kept.
    Column("player_id", ForeignKey("players.id", ondelete="SET NULL"), index=True),
    sqlite_autoincrement=True,
)


class League(NamedTuple):
    """A league with its members, in the order in which they joined. The first is the owner."""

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
