"""Par in the background, shortest hints, and reviews"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("deals", sa.Column("par_due_at", sa.DateTime(timezone=True)))
    op.create_index("ix_deals_par_due_at", "deals", ["par_due_at"])
    op.execute("UPDATE deals SET par_due_at = created_at WHERE par IS NULL")
    op.add_column("games", sa.Column("hint_shortest_from", sa.Integer))
    op.create_table(
        "reviews",
        sa.Column("game_id", ID, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("line", sa.Text, nullable=False),
        sa.Column("outlooks", sa.JSON, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
