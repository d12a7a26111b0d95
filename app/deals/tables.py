"""The `deals` table: one row for each distinct deal, shared by all the games played on it."""

from sqlalchemy import Column, Double, Index, Integer, String, Table, Text, UniqueConstraint

from app.db.schema import Id, UtcDateTime, metadata

ENDLESS_PASSES = 0  # `passes` when unlimited; the unique constraint would ignore a null

deals = Table(
    "deals",
    metadata,
    Column("id", Id, primary_key=True),
    Column("variant", String(16), nullable=False),
    Column("passes", Integer, nullable=False),
    Column("level", String(16)),
    Column("cards", Text, nullable=False),
    # Equal for equivalent layouts; see `copies.layout_key`.
    Column("layout_key", String(64), nullable=False, index=True),
    # The pool of practice deals that it belongs to, such as "heart-easy"; null for other deals.
    Column("shelf", String(32)),
    # For Heart to Heart, the chance that random pairing wins.
    Column("kindness", Double),
    # Any win. Hints follow it while the shortest win, `par_line`, must stay hidden.
    Column("winning_line", Text, nullable=False),
    # The fewest moves that win, and their steps; null until the solver has found them.
    Column("par", Integer),
    Column("par_line", Text),
    # When the background job may next search for par; null if par is known or not needed.
    Column("par_due_at", UtcDateTime, index=True),
    # Until then the deal is a current daily or race, and its shortest win is hidden from players.
    Column("sealed_until", UtcDateTime, index=True),
    Column("created_at", UtcDateTime, nullable=False),
    UniqueConstraint("cards", "passes"),
    Index(None, "shelf", "id"),
    sqlite_autoincrement=True,
)
