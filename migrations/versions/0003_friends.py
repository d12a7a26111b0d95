"""Races, challenges and leagues"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    # A racer's game is made only at the start, and its mode is what refuses help.
    op.drop_column("games", "opens_at")
    op.drop_column("games", "help_allowed")
    _create_races()
    op.create_table(
        "challenges",
        sa.Column("id", ID, primary_key=True),
        sa.Column("code", sa.String(32), nullable=False, unique=True),
        sa.Column(
            "game_id",
            ID,
            sa.ForeignKey("games.id", ondelete="CASCADE"),
            nullable=False,
            unique=True,
        ),
        sa.Column("created_at", MOMENT, nullable=False),
        sqlite_autoincrement=True,
    )
    _create_roster("challenge_takers", "challenges")
    op.create_table(
        "leagues",
        sa.Column("id", ID, primary_key=True),
        sa.Column("public_id", sa.String(32), nullable=False, unique=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("invite", sa.String(32), nullable=False, unique=True),
        sa.Column("created_at", MOMENT, nullable=False),
        sqlite_autoincrement=True,
    )
    _create_roster("league_members", "leagues")


def _create_roster(name: str, groups: str) -> None:
    op.create_table(
        name,
        sa.Column("id", ID, primary_key=True),
        sa.Column(
            "group_id", ID, sa.ForeignKey(f"{groups}.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column(
            "player_id",
            ID,
            sa.ForeignKey("players.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("joined_at", MOMENT, nullable=False),
        sa.UniqueConstraint("group_id", "player_id"),
        sqlite_autoincrement=True,
    )


def _create_races() -> None:
    op.create_table(
        "rooms",
        sa.Column("id", ID, primary_key=True),
        sa.Column("code", sa.String(16), nullable=False, unique=True),
        sa.Column("variant", sa.String(16), nullable=False),
        sa.Column("passes", sa.Integer),
        sa.Column("level", sa.String(16)),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("expires_at", MOMENT, nullable=False, index=True),
        sqlite_autoincrement=True,
    )
    _create_roster("room_members", "rooms")
    op.create_table(
        "races",
        sa.Column("id", ID, primary_key=True),
        sa.Column("room_id", ID, sa.ForeignKey("rooms.id", ondelete="CASCADE"), nullable=False),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("deal_id", ID, sa.ForeignKey("deals.id"), nullable=False),
        sa.Column("starts_at", MOMENT, nullable=False),
        sa.Column("ends_at", MOMENT, nullable=False),
        sa.UniqueConstraint("room_id", "round"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "racers",
        sa.Column("race_id", ID, sa.ForeignKey("races.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column("player_id", ID, sa.ForeignKey("players.id", ondelete="SET NULL"), index=True),
        sa.Column("game_id", ID, sa.ForeignKey("games.id", ondelete="SET NULL"), unique=True),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("shape", sa.Integer, nullable=False),
        sa.Column("moves", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("place", sa.Integer),
        sa.Column("won_at", MOMENT),
        sa.UniqueConstraint("race_id", "place"),
    )
