from sqlalchemy import JSON, Column, ForeignKey, String, Table, Text

from app.db.schema import Id, UtcDateTime, metadata

players = Table(
    "players",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    # Null for a guest, whose generated name need not be unique.
    Column("name_key", Text, unique=True),
    # Only what the player has changed, so that the rest follows the defaults.
    Column("settings", JSON, nullable=False),
    Column("listing", String(16), nullable=False, server_default="named"),
    Column("created_at", UtcDateTime, nullable=False),
    sqlite_autoincrement=True,
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", String(64), primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("created_at", UtcDateTime, nullable=False),
    Column("last_used_at", UtcDateTime, nullable=False),
)
