"""Tables for reports of offensive names, and for the audit log of moderators' actions."""

from sqlalchemy import Column, ForeignKey, String, Table, Text

from app.db.schema import Id, UtcDateTime, metadata

name_reports = Table(
    "name_reports",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column(
        "reporter_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True, index=True
    ),
    Column("name", Text, nullable=False),  # at the time of the report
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
    # The moderator's player id, or null for the command line. It is not a foreign key, so that it
    # survives the deletion of the moderator's account.
    Column("taken_by", Id),
    Column("taken_at", UtcDateTime, nullable=False),
    sqlite_autoincrement=True,
)
