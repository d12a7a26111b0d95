"""The `games` table, and `helps`, which records where players have had hints or other help."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
    false,
    text,
)

from app.db.schema import Id, UtcDateTime, metadata

games = Table(
    "games",
    metadata,
    Column("id", Id, primary_key=True),
    Column("public_id", String(32), nullable=False, unique=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
    Column("deal_id", ForeignKey("deals.id"), nullable=False, index=True),
    Column("mode", String(16), nullable=False),
    # Set if the deal is that date's daily, even when `mode` is "practice".
    Column("day", Date),
    # Whether the game began before that daily closed, and so counts as an attempt at it.
    Column("begun_in_time", Boolean),
    Column("line", Text, nullable=False),  # the steps played, such as "21+25 turn d+w"
    Column("moves", Integer, nullable=False),
    Column("version", Integer, nullable=False),  # counts steps and undos, to detect stale requests
    Column("status", String(16), nullable=False),
    # These two are only updated by a change. `games/help.py` has SQL for their current values.
    Column("assisted", Boolean, nullable=False),
    Column("first_try", Boolean, nullable=False, server_default=false()),
    # The deal was typed in, so no stars, "first try" or "at par". Replays inherit this.
    Column("typed", Boolean, nullable=False, server_default=false()),
    # The whole winning line behind the last hint. A fresh search at every step could lead a
    # Heart player in circles.
    Column("hint_line", Text),
    # From this many steps on, that line is a shortest one; null if it is not known to be.
    Column("hint_shortest_from", Integer),
    Column("played_ms", BigInteger, nullable=False),
    # Prefetched for offline play. Lists and statistics ignore the game until its first step.
    Column("in_hand", Boolean, nullable=False, server_default=false()),
    # How many steps of `line` were already played when a game begun mid-way was created.
    Column("start_steps", Integer, nullable=False, server_default="0"),
    # The game that Replay started from this one; cleared by the next change here. It needs no
    # foreign key, as both games are deleted with their player.
    Column("replaced_by", Id),
    # In a race, the deadline for steps.
    Column("closes_at", UtcDateTime),
    # The state of a puzzle, lesson or drill: see `PuzzleView`.
    Column("puzzle", JSON(none_as_null=True)),
    # The line at which the game got stuck or was rewound, and when `drills/analysis.py` should
    # search the game for a mistake. That job clears `lost_line`.
    Column("lost_line", Text),
    Column("analyse_at", UtcDateTime),
    Column("created_at", UtcDateTime, nullable=False, index=True),
    Column("updated_at", UtcDateTime, nullable=False),
    Column("won_at", UtcDateTime),
    Index(None, "player_id", "deal_id"),
    Index(None, "player_id", "updated_at"),
    Index(
        "ix_games_dailies_in_hand",
        "day",
        sqlite_where=text("in_hand = 1"),
        postgresql_where=text("in_hand"),
    ),
    Index(
        "ix_games_analyse_at",
        "analyse_at",
        sqlite_where=text("analyse_at IS NOT NULL"),
        postgresql_where=text("analyse_at IS NOT NULL"),
    ),
    sqlite_autoincrement=True,
)

# The deals on which each player has had help.
helps = Table(
    "helps",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("deal_id", ForeignKey("deals.id"), primary_key=True, index=True),
    Column("first_at", UtcDateTime, nullable=False),
)
