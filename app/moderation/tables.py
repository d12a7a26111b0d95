from sqlalchemy import Column, ForeignKey, String, Table, Text

from app.db.schema import Id, UtcDateTime, metadata

name_reports = Table(
    "name_reports",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "reporter_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True, index=True
    ),
    Column("name", Text, nullable=False),  # as it was then
    Column("note", Text, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
)

actions = Table(
    "actions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("action", String(16), nullable=False),
    Column("detail", Text, nullable=False),
    # The host's id, with no key so that it outlasts the account. Null for the command line.
    Column("taken_by", Id),
    Column("taken_at", UtcDateTime, nullable=False),
    sqlite_autoincrement=True,
)
