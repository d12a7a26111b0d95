"""Members who sit out, racers who were removed, and matches that end after one race"""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

FLAGS = {"room_members": "sits_out", "racers": "is_removed", "races": "is_match"}


def upgrade() -> None:
    for table, flag in FLAGS.items():
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute("UPDATE races SET is_match = true WHERE match_rounds > 1")
