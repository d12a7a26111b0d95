"""The tables of challenges, the players who have taken them, and their games."""

from sqlalchemy import Column, ForeignKey, String, Table

from app.db.schema import Id, UtcDateTime, metadata
from app.players.rosters import Roster

# The sender is the game's owner, so merging or deleting a player needs no change here.
challenges = Table(
    "challenges",
    metadata,
    Column("id", Id, primary_key=True),
    Column("code", String(32), nullable=False, unique=True),
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("created_at", UtcDateTime, nullable=False),
    sqlite_autoincrement=True,
)

takers = Roster("challenge_takers", challenges)

# The games that count for a challenge: a player's first game in it, and any started from that game.
challenge_games = Table(
    "challenge_games",
    metadata,
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "challenge_id",
        ForeignKey("challenges.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
)
