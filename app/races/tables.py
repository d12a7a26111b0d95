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
    # A variant's name, set on the one public room that is taking new players for it.
    Column("waiting_for", String(16), index=True, unique=True),
    # The ids of its computer rivals.
    Column("bots", JSON, nullable=False, server_default="[]"),
    # How many races the next match has.
    Column("rounds", Integer, nullable=False, server_default="1"),
    # Rises with every change except a racer's step, so that a page can ignore older messages.
    Column("version", Integer, nullable=False),
    Column("request_key", String(64)),
    Column("expires_at", UtcDateTime, nullable=False, index=True),
    sqlite_autoincrement=True,
)

room_members = Roster(
    "room_members",
    rooms,
    # The last check-in. It stays null for a script that never checks in.
    Column("seen_at", UtcDateTime),
    Column("sits_out", Boolean, nullable=False, server_default=false()),
)
room_bans = Roster("room_bans", rooms)

races = Table(
    "races",
    metadata,
    Column("id", Id, primary_key=True),
    Column("room_id", ForeignKey("rooms.id", ondelete="CASCADE"), nullable=False),
    Column("round", Integer, nullable=False),
    # Needed because `match_rounds` is also 1 for a match that was ended after its first race.
    Column("is_match", Boolean, nullable=False, server_default=false()),
    Column("match_round", Integer, nullable=False, server_default="1"),
    Column("match_rounds", Integer, nullable=False, server_default="1"),
    Column("deal_id", ForeignKey("deals.id"), nullable=False, index=True),
    Column("starts_at", UtcDateTime, nullable=False),
    # When it ends if nothing more happens.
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
    # Set when a person wins. Other places are computed.
    Column("place", Integer),
    Column("won_at", UtcDateTime),
    # What the race adds to the room's totals. Stored once the next race starts.
    Column("wins", Integer, nullable=False, server_default="0"),
    Column("points", Integer, nullable=False, server_default="0"),
    # True if removed from the match. The place is kept, but its points do not count.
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
