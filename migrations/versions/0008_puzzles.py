"""Puzzles, their ratings, and lessons"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("games", sa.Column("puzzle", sa.JSON))
    op.create_table(
        "puzzles",
        sa.Column("id", ID, primary_key=True),
        sa.Column("variant", sa.String(16), nullable=False),
        sa.Column("deal_id", ID, sa.ForeignKey("deals.id"), nullable=False, unique=True),
        sa.Column("lead_in", sa.Text, nullable=False),
        sa.Column("mu", sa.Double, nullable=False),
        sa.Column("sigma", sa.Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_puzzles_variant_mu", "puzzles", ["variant", "mu"])
    op.create_table(
        "puzzle_attempts",
        sa.Column("id", ID, primary_key=True),
        sa.Column("player_id", ID, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
        sa.Column("puzzle_id", ID, sa.ForeignKey("puzzles.id"), nullable=False),
        sa.Column(
            "game_id",
            ID,
            sa.ForeignKey("games.id", ondelete="CASCADE"),
            nullable=False,
            unique=True,
        ),
        sa.Column("variant", sa.String(16), nullable=False),
        sa.Column("solved", sa.Boolean),
        sa.Column("mu", sa.Double),
        sa.Column("sigma", sa.Double),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
        sa.UniqueConstraint("player_id", "puzzle_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lessons_done",
        sa.Column(
            "player_id", ID, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("variant", sa.String(16), primary_key=True),
        sa.Column("lesson", sa.String(32), primary_key=True),
        sa.Column("done_at", sa.DateTime(timezone=True), nullable=False),
    )
