"""One close for a date, the flag of a typed deal, and an index for every foreign key"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

# Release 1.0.0 did not store this. It must be derived before the closes move.
DERIVE_BEGUN_IN_TIME = """
UPDATE games SET begun_in_time = created_at < (
    SELECT closes_at FROM dailies WHERE dailies.deal_id = games.deal_id
)
WHERE begun_in_time IS NULL AND day IS NOT NULL AND NOT in_hand
"""
KEEP_THE_LATER_CLOSE = """
UPDATE deals SET sealed_until = closes_everywhere_at WHERE closes_everywhere_at IS NOT NULL
"""
# The site's own deals are on a shelf or were once sealed. Earlier wins keep their honours.
FLAG_TYPED_GAMES = """
UPDATE games SET typed = true
WHERE mode = 'practice' AND won_at IS NULL
AND deal_id IN (SELECT id FROM deals WHERE shelf IS NULL AND sealed_until IS NULL)
"""


def upgrade() -> None:
    op.create_index("ix_dailies_deal_id", "dailies", ["deal_id"])
    op.create_index("ix_puzzle_attempts_puzzle_id", "puzzle_attempts", ["puzzle_id"])
    op.add_column(
        "games", sa.Column("typed", sa.Boolean, nullable=False, server_default=sa.false())
    )
    for sql in (DERIVE_BEGUN_IN_TIME, KEEP_THE_LATER_CLOSE, FLAG_TYPED_GAMES):
        op.execute(sql)
    op.create_index(
        "ix_games_dailies_in_hand",
        "games",
        ["day"],
        sqlite_where=sa.text("in_hand = 1"),
        postgresql_where=sa.text("in_hand"),
    )
    op.drop_index("ix_deals_closes_everywhere_at", "deals")
    op.drop_column("deals", "closes_everywhere_at")
    op.drop_column("dailies", "closes_at")
    op.drop_column("players", "stays")
