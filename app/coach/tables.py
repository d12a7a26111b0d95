"""The `reviews` table, which caches the solver's evaluation of each position in a game."""

from sqlalchemy import JSON, Column, ForeignKey, Table, Text

from app.db.schema import UtcDateTime, metadata

reviews = Table(
    "reviews",
    metadata,
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("line", Text, nullable=False),  # the game's steps when they were evaluated
    # Rows of [steps taken, fewest moves left or null if lost, a best next step or null].
    Column("outlooks", JSON, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
)
