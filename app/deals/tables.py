from sqlalchemy import Column, Double, Index, Integer, String, Table, Text, UniqueConstraint

from app.db.schema import Id, UtcDateTime, metadata

ENDLESS_PASSES = 0  # rather than null, which a unique constraint would ignore

deals = Table(
    "deals",
    metadata,
    Column("id", Id, primary_key=True),
    Column("variant", String(16), nullable=False),
    Column("passes", Integer, nullable=False),
    Column("level", String(16)),
    Column("cards", Text, nullable=False),
    Column("layout_key", String(64), nullable=False, index=True),
    # The kind of practice deal that it is stocked as; null for a daily, race, puzzle or typed deal.
    Column("shelf", String(32)),
    Column("kindness", Double),
    Column("winning_line", Text, nullable=False),
    # Null until proven. `par_line` never replaces `winning_line`, or a sealed hint would leak it.
    Column("par", Integer),
    Column("par_line", Text),
    # When the background search may next try for par; null once it is proven.
    Column("par_due_at", UtcDateTime, index=True),
    Column("sealed_until", UtcDateTime, index=True),
    Column("created_at", UtcDateTime, nullable=False),
    UniqueConstraint("cards", "passes"),
    Index(None, "shelf", "id"),
    sqlite_autoincrement=True,
)
