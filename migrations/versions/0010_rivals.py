"""Computer rivals, public rooms, matches, and a league's room and weekly winners"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column(
        "rooms", sa.Column("is_public", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("rooms", sa.Column("waiting_for", sa.String(16)))
    op.add_column("rooms", sa.Column("bots", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("rooms", sa.Column("rounds", sa.Integer, nullable=False, server_default="1"))
    op.add_column("room_members", sa.Column("seen_at", MOMENT))
    op.add_column("races", sa.Column("match_round", sa.Integer, nullable=False, server_default="1"))
    op.add_column(
        "races", sa.Column("match_rounds", sa.Integer, nullable=False, server_default="1")
    )
    op.add_column("racers", sa.Column("bot", sa.String(16)))
    op.add_column("racers", sa.Column("run", sa.Text))
    op.add_column("racers", sa.Column("wins", sa.Integer, nullable=False, server_default="0"))
    op.add_column("racers", sa.Column("points", sa.Integer, nullable=False, server_default="0"))
    op.add_column("leagues", sa.Column("room_code", sa.String(16)))
    op.add_column("leagues", sa.Column("settled_until", sa.Date))
    op.create_index("ix_rooms_waiting_for", "rooms", ["waiting_for"], unique=True)
    op.execute("UPDATE racers SET wins = 1 WHERE place = 1")
    op.create_table(
        "room_bans",
        sa.Column("id", ID, primary_key=True),
        sa.Column("group_id", ID, sa.ForeignKey("rooms.id", ondelete="CASCADE"), nullable=False),
        sa.Column("player_id", ID, sa.ForeignKey("players.id", ondelete="CASCADE"), nullable=False),
        sa.Column("joined_at", MOMENT, nullable=False),
        sa.UniqueConstraint("group_id", "player_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_room_bans_player_id", "room_bans", ["player_id"])
    op.create_table(
        "ladder",
        sa.Column(
            "player_id", ID, sa.ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("rung", sa.Integer, nullable=False),
    )
    op.create_table(
        "week_winners",
        sa.Column("id", ID, primary_key=True),
        sa.Column("league_id", ID, sa.ForeignKey("leagues.id", ondelete="CASCADE"), nullable=False),
        sa.Column("first_day", sa.Date, nullable=False),
        sa.Column("player_id", ID, sa.ForeignKey("players.id", ondelete="SET NULL")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_week_winners_league_id", "week_winners", ["league_id"])
    op.create_index("ix_week_winners_player_id", "week_winners", ["player_id"])
