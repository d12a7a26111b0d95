from sqlalchemy import Column, ForeignKey, String, Table

from app.db.schema import Id, UtcDateTime, metadata
from app.players.rosters import Roster

# The sender is whoever owns the game, so a challenge follows a merge and goes with an erasure.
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
