from sqlalchemy import Column, Integer, String, Table

from app.db.schema import UtcDateTime, metadata

rate_counters = Table(
    "rate_counters",
    metadata,
    Column("key", String(100), primary_key=True),
    Column("ends_at", UtcDateTime, primary_key=True),
    Column("uses", Integer, nullable=False),
)
