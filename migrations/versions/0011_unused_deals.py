"""Indexes that tell whether a deal is still in use"""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    for table in ("games", "helps", "races"):
        op.create_index(f"ix_{table}_deal_id", table, ["deal_id"])
