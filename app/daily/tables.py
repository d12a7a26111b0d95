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

# Each date's deal for each game. It is ranked until its deal's `sealed_until`.
dailies = Table(
    "dailies",
    metadata,
    Column("id", Id, primary_key=True),
    Column("variant", String(16), nullable=False),
    Column("day", Date, nullable=False),
    Column("deal_id", ForeignKey("deals.id"), nullable=False, index=True),
    Column("tried", Integer, nullable=False, server_default="0"),  # players who began in time
    UniqueConstraint("variant", "day"),
    sqlite_autoincrement=True,
)

# A player's first win on a daily.
results = Table(
    "results",
    metadata,
    Column("id", Id, primary_key=True),
    Column("daily_id", ForeignKey("dailies.id"), nullable=False),
    # A deleted player's results stay, nameless.
    Column("player_id", ForeignKey("players.id", ondelete="SET NULL")),
    Column("game_id", ForeignKey("games.id", ondelete="SET NULL"), index=True),
    Column("moves", Integer, nullable=False),
    Column("assisted", Boolean, nullable=False),
    Column("stars", Integer, nullable=False, server_default="1"),
    Column("first_try", Boolean, nullable=False, server_default=false()),
    Column("late", Boolean, nullable=False),  # won after ranking had closed
    Column("void", Boolean, nullable=False, server_default=false()),  # by a host's decision
    # Not late, not void, and not by a hidden player.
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
    Column("first_tries", Integer, nullable=False, server_default="0"),  # of those players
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
    Column("wins", Integer, nullable=False),  # that it was given for
    # While one of those is void.
    Column("withdrawn", Boolean, nullable=False, server_default=false()),
)

# The months whose medals have been given, or that closed before there were medals.
settled_months = Table("settled_months", metadata, Column("month", Date, primary_key=True))
