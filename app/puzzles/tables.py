"""Tables of puzzles, attempts and lessons. `mu` and `sigma` are a rating and its uncertainty."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from app.db.schema import Id, UtcDateTime, metadata

puzzles = Table(
    "puzzles",
    metadata,
    Column("id", Id, primary_key=True),
    Column("variant", String(16), nullable=False),
    Column("deal_id", ForeignKey("deals.id"), nullable=False, unique=True),
    # The steps from the start of the deal to the puzzle's position.
    Column("lead_in", Text, nullable=False),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    # A player's first few puzzles are easy ones.
    Column("is_easy", Boolean, nullable=False, server_default=false()),
    Index(None, "variant", "mu"),
    sqlite_autoincrement=True,
)

# Each player's first attempt at a puzzle. The latest row with a `mu` holds their current rating.
puzzle_attempts = Table(
    "puzzle_attempts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    Column("puzzle_id", ForeignKey("puzzles.id"), nullable=False, index=True),
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("variant", String(16), nullable=False),
    Column("solved", Boolean),  # null until the attempt ends
    Column("mu", Double),
    Column("sigma", Double),
    Column("ended_at", UtcDateTime),
    UniqueConstraint("player_id", "puzzle_id"),
    sqlite_autoincrement=True,
)

lessons_done = Table(
    "lessons_done",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("variant", String(16), primary_key=True),
    Column("lesson", String(32), primary_key=True),
    Column("done_at", UtcDateTime, nullable=False),
)
