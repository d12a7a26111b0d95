"""Players, accounts, deals, games and dailies"""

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
    _create_accounts()
    _create_deals()
    _create_games()
    _create_dailies()


def _owner(*, primary_key: bool = False) -> sa.Column[int]:
    player = sa.ForeignKey("players.id", ondelete="CASCADE")
    return sa.Column("player_id", ID, player, nullable=False, primary_key=primary_key)


def _create_players() -> None:
    op.create_table(
        "players",
        sa.Column("id", ID, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text, unique=True),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("anonymous", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("hidden", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("signed_up_at", MOMENT),
        sqlite_autoincrement=True,
    )
    op.create_table("name_shapes", sa.Column("shape", sa.Text, primary_key=True), _owner())
    op.create_index("ix_name_shapes_player_id", "name_shapes", ["player_id"])
    op.create_table(
        "sessions",
        sa.Column("token_hash", sa.String(64), primary_key=True),
        _owner(),
        sa.Column("device", sa.String(64), nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("last_used_at", MOMENT, nullable=False),
    )
    op.create_index("ix_sessions_player_id", "sessions", ["player_id"])


def _create_accounts() -> None:
    op.create_table(
        "accounts",
        _owner(primary_key=True),
        sa.Column("password_hash", sa.Text, nullable=False),
        sa.Column("recovery_hash", sa.String(64), nullable=False),
        sa.Column("email", sa.Text),
    )
    op.create_index("ix_accounts_email", "accounts", ["email"])
    op.create_table(
        "link_tokens",
        sa.Column("token_hash", sa.String(64), primary_key=True),
        _owner(),
        sa.Column("purpose", sa.String(16), nullable=False),
        sa.Column("email", sa.Text),
        sa.Column("expires_at", MOMENT, nullable=False),
    )
    op.create_index("ix_link_tokens_player_id", "link_tokens", ["player_id"])
    op.create_table(
        "wrong_guesses",
        sa.Column("key_hash", sa.String(64), primary_key=True),
        sa.Column("guesses", sa.Integer, nullable=False),
        sa.Column("last_at", MOMENT, nullable=False),
    )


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
        _owner(),
        sa.Column("deal_id", ID, sa.ForeignKey("deals.id"), nullable=False),
        sa.Column("mode", sa.String(16), nullable=False),
        sa.Column("day", sa.Date),
        sa.Column("line", sa.Text, nullable=False),
        sa.Column("moves", sa.Integer, nullable=False),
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
        _owner(primary_key=True),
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
        sa.Column("tried", sa.Integer, nullable=False, server_default="0"),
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
        sa.Column("ranked", sa.Boolean, nullable=False),
        sa.Column("won_at", MOMENT, nullable=False),
        sa.UniqueConstraint("player_id", "daily_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_results_game_id", "results", ["game_id"])
    op.create_index(
        "ix_results_ranking", "results", ["daily_id", "ranked", "assisted", "moves", "won_at", "id"]
    )
    op.create_table(
        "score_counts",
        sa.Column("daily_id", ID, sa.ForeignKey("dailies.id"), primary_key=True),
        sa.Column("assisted", sa.Boolean, primary_key=True),
        sa.Column("moves", sa.Integer, primary_key=True),
        sa.Column("players", sa.Integer, nullable=False),
    )
