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
    # The day whose daily deal this is, in either mode.
    Column("day", Date),
    # Whether that day was still open when the game began, which makes it count as a try.
    Column("begun_in_time", Boolean),
    Column("line", Text, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("version", Integer, nullable=False),
    Column("status", String(16), nullable=False),
    # These two are as of the last change. Read them through `games/help.py`.
    Column("assisted", Boolean, nullable=False),
    Column("first_try", Boolean, nullable=False, server_default=false()),
    # Its deal was typed in, so it earns no honours. Games that are started from it inherit this.
    Column("typed", Boolean, nullable=False, server_default=false()),
    # The whole winning line behind the last hint. A fresh search at every step could lead a
    # Heart player in circles.
    Column("hint_line", Text),
    # From this many steps on, that line is a shortest one; null if it is not known to be.
    Column("hint_shortest_from", Integer),
    Column("played_ms", BigInteger, nullable=False),
    # Dealt ahead for play with no signal. Until its first step, it counts nowhere.
    Column("in_hand", Boolean, nullable=False, server_default=false()),
    # For a game begun mid-way.
    Column("start_steps", Integer, nullable=False, server_default="0"),
    # The id of its Replay, until a step is taken here again. Both games go with their player.
    Column("replaced_by", Id),
    # For a race.
    Column("closes_at", UtcDateTime),
    # For a puzzle or a lesson: how it stands.
    Column("puzzle", JSON(none_as_null=True)),
    # The line at which it got stuck or was rewound, until `drills/analysis.py` has seen it.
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
