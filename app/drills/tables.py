"""A player's mistakes. Each is the fatal step of one game, and a drill until it is retired."""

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
    # The steps from the start of the deal to the position before the fatal one.
    Column("lead_in", Text, nullable=False),
    Column("due_at", UtcDateTime),  # null once the drill is retired
    Column("attempts", Integer, nullable=False, server_default="0"),  # that have ended
    Column("solves_running", Integer, nullable=False, server_default="0"),
    Column("open_game_id", ForeignKey("games.id", ondelete="SET NULL"), index=True),
    sqlite_autoincrement=True,
)
