"""The tables of rooms, their races, and the racers in each."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from app.db.schema import Id, UtcDateTime, metadata
from app.players.rosters import Roster

rooms = Table(
    "rooms",
    metadata,
    Column("id", Id, primary_key=True),
    Column("code", String(16), nullable=False, unique=True),
    Column("variant", String(16), nullable=False),
    Column("passes", Integer),
    Column("level", String(16)),
    Column("is_public", Boolean, nullable=False, server_default=false()),
    # A variant's name, set only on the public room that new players of that variant should join.
    Column("waiting_for", String(16), index=True, unique=True),
    # The ids of the room's computer rivals (bots), such as "expert-2".
    Column("bots", JSON, nullable=False, server_default="[]"),
    # How many races the next match (a series of races, scored in points) has.
    Column("rounds", Integer, nullable=False, server_default="1"),
    # Incremented by every change except a racer's step, so that clients can drop stale messages.
    Column("version", Integer, nullable=False),
    # The hashed idempotency key of the request that opened the room.
    Column("request_key", String(64)),
    Column("expires_at", UtcDateTime, nullable=False, index=True),
    sqlite_autoincrement=True,
)

room_members = Roster(
    "room_members",
    rooms,
    # The member's last check-in (heartbeat). Null for an API client that never sends one.
    Column("seen_at", UtcDateTime),
    Column("sits_out", Boolean, nullable=False, server_default=false()),
)
room_bans = Roster("room_bans", rooms)

races = Table(
    "races",
    metadata,
    Column("id", Id, primary_key=True),
    Column("room_id", ForeignKey("rooms.id", ondelete="CASCADE"), nullable=False),
    # The race's number in its room, from 1. `match_round` is its number in its match.
    Column("round", Integer, nullable=False),
    # Needed because `match_rounds` is also 1 for a match that was ended after its first race.
    Column("is_match", Boolean, nullable=False, server_default=false()),
    Column("match_round", Integer, nullable=False, server_default="1"),
    Column("match_rounds", Integer, nullable=False, server_default="1"),
    Column("deal_id", ForeignKey("deals.id"), nullable=False, index=True),
    Column("starts_at", UtcDateTime, nullable=False),
    # The projected end, recomputed whenever a person starts, wins, gives up or leaves.
    Column("ends_at", UtcDateTime, nullable=False),
    UniqueConstraint("room_id", "round"),
    sqlite_autoincrement=True,
)

racers = Table(
    "racers",
    metadata,
    Column("race_id", ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    # Null for a computer rival, and for a deleted player, whose place is kept.
    Column("player_id", ForeignKey("players.id", ondelete="SET NULL"), index=True),
    Column("game_id", ForeignKey("games.id", ondelete="SET NULL"), unique=True),
    Column("state", String(16), nullable=False),
    # Copied from the game at each step. `shape` has a bit for each slot that holds a card.
    Column("shape", Integer, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("version", Integer, nullable=False),
    # A computer rival's id and planned game: see `bots.py`.
    Column("bot", String(16)),
    Column("run", Text),
    # Stored when a person wins. All other places are computed on read.
    Column("place", Integer),
    Column("won_at", UtcDateTime),
    # What the race adds to the room's totals. Stored once the next race starts.
    Column("wins", Integer, nullable=False, server_default="0"),
    Column("points", Integer, nullable=False, server_default="0"),
    # True if the racer was removed from the match: the place is kept, but earns no points.
    Column("is_removed", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("race_id", "place"),
)

# The strength of each player's next computer rival: see `ladder.py`.
ladder = Table(
    "ladder",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("rung", Integer, nullable=False),
)
