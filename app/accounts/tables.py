"""Tables for accounts' credentials, single-use links and counts of wrong passwords."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, String, Table, Text, false

from app.db.schema import UtcDateTime, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), primary_key=True),
    Column("password_hash", Text, nullable=False),
    Column("recovery_hash", String(64), nullable=False, index=True),
    # The player's `name_key` when the recovery code was issued, so that the code still works with
    # that name after a rename. Null if unknown, and then any name is accepted.
    Column("recovery_name_key", Text),
    # In lower case, and set only once verified.
    Column("email", Text, index=True),
    Column("is_host", Boolean, nullable=False, server_default=false()),  # may moderate the site
)

link_tokens = Table(
    "link_tokens",
    metadata,
    Column("token_hash", String(64), primary_key=True),
    Column("player_id", ForeignKey("players.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("purpose", String(16), nullable=False),
    # The address that a `verify` link would confirm.
    Column("email", Text),
    Column("expires_at", UtcDateTime, nullable=False),
)

# The counters of throttle.py.
wrong_guesses = Table(
    "wrong_guesses",
    metadata,
    Column("key_hash", String(64), primary_key=True),
    Column("guesses", Integer, nullable=False),
    Column("last_at", UtcDateTime, nullable=False),
)
