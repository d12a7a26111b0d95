from sqlalchemy import Column, ForeignKey, Integer, String, Table, UniqueConstraint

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
    # Rises with every change but a racer's step, so that a page can tell old news from new.
    Column("version", Integer, nullable=False),
    Column("request_key", String(64)),
    Column("expires_at", UtcDateTime, nullable=False, index=True),
    sqlite_autoincrement=True,
)

room_members = Roster("room_members", rooms)

races = Table(
    "races",
    metadata,
    Column("id", Id, primary_key=True),
    Column("room_id", ForeignKey("rooms.id", ondelete="CASCADE"), nullable=False),
    Column("round", Integer, nullable=False),
    Column("deal_id", ForeignKey("deals.id"), nullable=False),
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
    # An erased player's place stands, nameless.
    Column("player_id", ForeignKey("players.id", ondelete="SET NULL"), index=True),
    Column("game_id", ForeignKey("games.id", ondelete="SET NULL"), unique=True),
    Column("state", String(16), nullable=False),
    # Copied from the game with each step: all that rivals may see of it.
    Column("shape", Integer, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("version", Integer, nullable=False),
    # Of a win.
    Column("place", Integer),
    Column("won_at", UtcDateTime),
    UniqueConstraint("race_id", "place"),
)
