from sqlalchemy import JSON, Column, ForeignKey, Table, Text

from app.db.schema import UtcDateTime, metadata

# What has been proven so far about a game's line, so that no search is done twice.
reviews = Table(
    "reviews",
    metadata,
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column("line", Text, nullable=False),
    # Rows of [steps taken, fewest moves left or null if lost, a best next step or null].
    Column("outlooks", JSON, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
)
