"""The `mistakes` table. Each row is the step that lost a game, and the schedule of its drill."""

from sqlalchemy import Column, ForeignKey, Integer, String, Table, Text

from app.db.schema import Id, UtcDateTime, metadata

mistakes = Table(
    "mistakes",
    metadata,
    Column("id", Id, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), nullable=False, unique=True),
    Column("deal_id", ForeignKey("deals.id"), nullable=False, index=True),
    Column("variant", String(16), nullable=False),
    Column("cause", String(16), nullable=False),
    # The steps from the start of the deal up to, but not including, the losing step.
    Column("lead_in", Text, nullable=False),
    Column("due_at", UtcDateTime),  # null if the drill is retired or duplicates another
    Column("attempts", Integer, nullable=False, server_default="0"),  # finished attempts
    Column("solves_running", Integer, nullable=False, server_default="0"),  # solves in a row
    # The game of the attempt in progress, if any.
    Column("open_game_id", ForeignKey("games.id", ondelete="SET NULL"), index=True),
    sqlite_autoincrement=True,
)
