"""Hosts, void results, reports of names, and the log of actions"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    for table, flag in (("accounts", "is_host"), ("results", "void"), ("medals", "withdrawn")):
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("players", sa.Column("named_at", MOMENT))
    op.execute(
        "UPDATE players SET named_at = coalesce(signed_up_at, created_at) "
        "WHERE name_key IS NOT NULL"
    )
    op.create_index("ix_players_named_at", "players", ["named_at"])
    op.create_index("ix_games_created_at", "games", ["created_at"])
    op.create_table(
        "name_reports",
        sa.Column("player_id", ID, _to_player(), primary_key=True),
        sa.Column("reporter_id", ID, _to_player(), primary_key=True, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
    )
    op.create_table(
        "actions",
        sa.Column("id", ID, primary_key=True),
        sa.Column("player_id", ID, _to_player(), nullable=False, index=True),
        sa.Column("action", sa.String(16), nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
        sa.Column("taken_by", ID),
        sa.Column("taken_at", MOMENT, nullable=False),
        sqlite_autoincrement=True,
    )


def _to_player() -> sa.ForeignKey:
    return sa.ForeignKey("players.id", ondelete="CASCADE")
