from sqlalchemy import JSON, Boolean, Column, ForeignKey, String, Table, Text, false

from app.db.schema import Id, UtcDateTime, metadata

players = Table(
    "players",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, index=True),
    # What a typed name is matched against. Null for a generated name, which need not be unique.
    Column("name_key", Text, unique=True),
    Column("named_at", UtcDateTime, index=True),  # when they last chose a name
    # Only what the player has changed, so that the rest follows the defaults.
    Column("settings", JSON, nullable=False),
    Column("anonymous", Boolean, nullable=False, server_default=false()),
    # Kept off the leaderboards, by a host or from the command line.
    Column("hidden", Boolean, nullable=False, server_default=false()),
    Column("created_at", UtcDateTime, nullable=False),
    Column("signed_up_at", UtcDateTime),
    sqlite_autoincrement=True,
)

# Chosen names, with look-alike characters normalised, so that no two players' can be confused.
# A renamed account keeps its old name's rows, so that it can sign in with that name once.
name_shapes = Table(
    "name_shapes",
    metadata,
    Column("shape", Text, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False, index=True),
)

sessions = Table(
    "sessions",
    metadata,
    Column("token_hash", String(64), primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("device", String(64), nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("last_used_at", UtcDateTime, nullable=False, index=True),
)
