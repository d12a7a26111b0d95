"""The tables of daily deals, their results, the aggregates for ranking them, and medals."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    UniqueConstraint,
    false,
)

from app.db.schema import Id, UtcDateTime, metadata

# One deal per date and variant. It closes, and ranking stops, at the deal's `sealed_until`.
dailies = Table(
    "dailies",
    metadata,
    Column("id", Id, primary_key=True),
    Column("variant", String(16), nullable=False),
    Column("day", Date, nullable=False),
    Column("deal_id", ForeignKey("deals.id"), nullable=False, index=True),
    # How many players started it before it closed.
    Column("tried", Integer, nullable=False, server_default="0"),
    UniqueConstraint("variant", "day"),
    sqlite_autoincrement=True,
)

# A player's first win on a daily.
results = Table(
    "results",
    metadata,
    Column("id", Id, primary_key=True),
    Column("daily_id", ForeignKey("dailies.id"), nullable=False),
    # Null for a deleted player, whose results are kept.
    Column("player_id", ForeignKey("players.id", ondelete="SET NULL")),
    Column("game_id", ForeignKey("games.id", ondelete="SET NULL"), index=True),
    Column("moves", Integer, nullable=False),
    Column("assisted", Boolean, nullable=False),
    Column("stars", Integer, nullable=False, server_default="1"),
    Column("first_try", Boolean, nullable=False, server_default=false()),
    Column("late", Boolean, nullable=False),  # won after ranking had closed
    Column("void", Boolean, nullable=False, server_default=false()),  # voided by a moderator
    # True unless the result is late or void, or a moderator has hidden its player.
    Column("ranked", Boolean, nullable=False),
    Column("won_at", UtcDateTime, nullable=False),
    UniqueConstraint("player_id", "daily_id"),
    Index("ix_results_ranking", "daily_id", "ranked", "assisted", "moves", "won_at", "id"),
    sqlite_autoincrement=True,
)

# How many ranked results of a daily have each score.
score_counts = Table(
    "score_counts",
    metadata,
    Column("daily_id", ForeignKey("dailies.id"), primary_key=True),
    Column("assisted", Boolean, primary_key=True),
    Column("moves", Integer, primary_key=True),
    Column("players", Integer, nullable=False),
    Column("first_tries", Integer, nullable=False, server_default="0"),  # a subset of `players`
)

# A player's ranked results in a week or a month, added up.
totals = Table(
    "totals",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("period", String(8), primary_key=True),
    Column("first_day", Date, primary_key=True),
    Column("stars", Integer, nullable=False),
    Column("first_tries", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("over_par", Integer, nullable=False),
    Column("score", BigInteger, nullable=False),  # see `Totals.score`
    Index("ix_totals_ranking", "period", "first_day", "score", "player_id"),
)

medals = Table(
    "medals",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("month", Date, primary_key=True),
    Column("rank", Integer, nullable=False),
    Column("wins", Integer, nullable=False),  # the player's wins in the month when it was awarded
    # True while any of those wins is void.
    Column("withdrawn", Boolean, nullable=False, server_default=false()),
)

# The months that `award_medals` must skip: already awarded, or older than the medals feature.
settled_months = Table("settled_months", metadata, Column("month", Date, primary_key=True))
