"""The daily deal on each player's own day"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("players", sa.Column("stays", sa.JSON))
    op.add_column("deals", sa.Column("closes_everywhere_at", sa.DateTime(timezone=True)))
    op.create_index("ix_deals_closes_everywhere_at", "deals", ["closes_everywhere_at"])
    op.add_column("games", sa.Column("begun_in_time", sa.Boolean))
