"""Finds expired sign-ins without reading them all"""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index("ix_sessions_last_used_at", "sessions", ["last_used_at"])
