"""Tables for players (both guests and accounts), their reserved names and their sessions."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, String, Table, Text, false

from app.db.schema import Id, UtcDateTime, metadata

players = Table(
    "players",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, index=True),
    # The normalised name, for look-ups. Null for a generated name, which need not be unique.
    Column("name_key", Text, unique=True),
    Column("named_at", UtcDateTime, index=True),  # when they last chose a name
    # Only the preferences that the player has changed, so that the rest follow the defaults.
    Column("settings", JSON, nullable=False),
    # Set by the player, to be listed on leaderboards without their name.
    Column("anonymous", Boolean, nullable=False, server_default=false()),
    # Set by a moderator, to keep the player off the leaderboards.
    Column("hidden", Boolean, nullable=False, server_default=false()),
    Column("created_at", UtcDateTime, nullable=False),
    Column("signed_up_at", UtcDateTime),  # null for a guest
    sqlite_autoincrement=True,
)

# Chosen names, with look-alike characters normalised, so that no two names look the same.
# After a moderator renames an account, its old name stays reserved and works for one more sign-in.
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
    Column("device", String(64), nullable=False),  # a label made from the User-Agent
    Column("created_at", UtcDateTime, nullable=False),
    Column("last_used_at", UtcDateTime, nullable=False, index=True),
)
