"""Recovery codes that outlast a rename, Replays that supersede, and repeatable requests"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("accounts", sa.Column("recovery_name_key", sa.Text))
    op.create_index("ix_accounts_recovery_hash", "accounts", ["recovery_hash"])
    op.create_index("ix_players_name", "players", ["name"])
    op.add_column("games", sa.Column("replaced_by", ID))
    op.add_column("leagues", sa.Column("request_key", sa.String(64)))
    op.add_column("rooms", sa.Column("request_key", sa.String(64)))
