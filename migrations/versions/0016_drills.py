"""Mistakes and their drills, the queue of games to analyse, and easy puzzles"""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("games", sa.Column("lost_line", sa.Text))
    op.add_column("games", sa.Column("analyse_at", sa.DateTime(timezone=True)))
    is_queued = sa.text("analyse_at IS NOT NULL")
    op.create_index(
        "ix_games_analyse_at",
        "games",
        ["analyse_at"],
        sqlite_where=is_queued,
        postgresql_where=is_queued,
    )
    op.add_column(
        "puzzles", sa.Column("is_easy", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "mistakes",
        sa.Column("id", ID, primary_key=True),
        sa.Column("player_id", ID, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
        sa.Column(
            "game_id",
            ID,
            sa.ForeignKey("games.id", ondelete="CASCADE"),
            nullable=False,
            unique=True,
        ),
        sa.Column("deal_id", ID, sa.ForeignKey("deals.id"), nullable=False),
        sa.Column("variant", sa.String(16), nullable=False),
        sa.Column("cause", sa.String(16), nullable=False),
        sa.Column("lead_in", sa.Text, nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
        sa.Column("solves_running", sa.Integer, nullable=False, server_default="0"),
        sa.Column("open_game_id", ID, sa.ForeignKey("games.id", ondelete="SET NULL")),
        sqlite_autoincrement=True,
    )
    for column in ("player_id", "deal_id", "open_game_id"):
        op.create_index(f"ix_mistakes_{column}", "mistakes", [column])
