"""Players, deals, games and dailies"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "rate_counters",
        sa.Column("key", sa.String(100), primary_key=True),
        sa.Column("ends_at", MOMENT, primary_key=True),
        sa.Column("uses", sa.Integer, nullable=False),
    )
    _create_players()
    _create_deals()
    _create_games()
    _create_dailies()


def _create_players() -> None:
    op.create_table(
        "players",
        sa.Column("id", ID, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text, unique=True),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("listing", sa.String(16), nullable=False, server_default="named"),
        sa.Column("created_at", MOMENT, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sessions",
        sa.Column("token_hash", sa.String(64), primary_key=True),
        sa.Column("player_id", ID, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("last_used_at", MOMENT, nullable=False),
    )
    op.create_index("ix_sessions_player_id", "sessions", ["player_id"])


def _create_deals() -> None:
    op.create_table(
        "deals",
        sa.Column("id", ID, primary_key=True),
        sa.Column("variant", sa.String(16), nullable=False),
        sa.Column("passes", sa.Integer, nullable=False),
        sa.Column("level", sa.String(16)),
        sa.Column("cards", sa.Text, nullable=False),
        sa.Column("layout_key", sa.String(64), nullable=False),
        sa.Column("shelf", sa.String(32)),
        sa.Column("kindness", sa.Double),
        sa.Column("winning_line", sa.Text, nullable=False),
        sa.Column("par", sa.Integer),
        sa.Column("par_line", sa.Text),
        sa.Column("sealed_until", MOMENT),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.UniqueConstraint("cards", "passes"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_deals_layout_key", "deals", ["layout_key"])
    op.create_index("ix_deals_shelf_id", "deals", ["shelf", "id"])


def _create_games() -> None:
    op.create_table(
        "games",
        sa.Column("id", ID, primary_key=True),
        sa.Column("public_id", sa.String(32), nullable=False, unique=True),
        sa.Column("player_id", ID, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
        sa.Column("deal_id", ID, sa.ForeignKey("deals.id"), nullable=False),
        sa.Column("mode", sa.String(16), nullable=False),
        sa.Column("day", sa.Date),
        sa.Column("line", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("assisted", sa.Boolean, nullable=False),
        sa.Column("hint_line", sa.Text),
        sa.Column("played_ms", sa.BigInteger, nullable=False),
        sa.Column("start_steps", sa.Integer, nullable=False, server_default="0"),
        sa.Column("help_allowed", sa.Boolean, nullable=False, server_default=sa.true()),
        sa.Column("opens_at", MOMENT),
        sa.Column("closes_at", MOMENT),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("updated_at", MOMENT, nullable=False),
        sa.Column("won_at", MOMENT),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_games_player_id_deal_id", "games", ["player_id", "deal_id"])
    op.create_index("ix_games_player_id_updated_at", "games", ["player_id", "updated_at"])
    op.create_table(
        "helps",
        sa.Column(
            "player_id", ID, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("deal_id", ID, sa.ForeignKey("deals.id"), primary_key=True),
        sa.Column("first_at", MOMENT, nullable=False),
    )


def _create_dailies() -> None:
    op.create_table(
        "dailies",
        sa.Column("id", ID, primary_key=True),
        sa.Column("variant", sa.String(16), nullable=False),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("deal_id", ID, sa.ForeignKey("deals.id"), nullable=False),
        sa.Column("closes_at", MOMENT, nullable=False),
        sa.UniqueConstraint("variant", "day"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "results",
        sa.Column("id", ID, primary_key=True),
        sa.Column("daily_id", ID, sa.ForeignKey("dailies.id"), nullable=False),
        sa.Column("player_id", ID, sa.ForeignKey("players.id", ondelete="SET NULL")),
        sa.Column("game_id", ID, sa.ForeignKey("games.id", ondelete="SET NULL")),
        sa.Column("moves", sa.Integer, nullable=False),
        sa.Column("assisted", sa.Boolean, nullable=False),
        sa.Column("late", sa.Boolean, nullable=False),
        sa.Column("won_at", MOMENT, nullable=False),
        sa.UniqueConstraint("player_id", "daily_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_results_game_id", "results", ["game_id"])
    op.create_index(
        "ix_results_ranking", "results", ["daily_id", "late", "assisted", "moves", "won_at", "id"]
    )
