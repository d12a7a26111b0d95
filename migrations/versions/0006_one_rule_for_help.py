"""One record of help, first tries, and the games of a challenge"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

# A review was not recorded as help if its game was won, nor was "Try from here".
RECORD_HELP = """
INSERT INTO helps (player_id, deal_id, first_at)
SELECT player_id, deal_id, min(coalesce(reviews.created_at, games.created_at))
FROM games LEFT JOIN reviews ON reviews.game_id = games.id
WHERE (reviews.game_id IS NOT NULL AND won_at IS NOT NULL) OR start_steps > 0
GROUP BY player_id, deal_id
ON CONFLICT DO NOTHING
"""
# Challenges showed these wins as assisted already. A finished review of an unwon game has its mark.
MARK_WINS_AFTER_A_REVIEW = """
UPDATE games SET assisted = true WHERE NOT assisted AND EXISTS (
    SELECT 1 FROM games other JOIN reviews ON reviews.game_id = other.id
    WHERE other.player_id = games.player_id AND other.deal_id = games.deal_id
    AND other.id <> games.id AND other.won_at IS NOT NULL AND reviews.created_at <= games.won_at
)
"""
# Without an undo, the version is the number of steps. When a first step came is not stored, so of
# two games with steps the older counts as the first.
DERIVE_FIRST_TRY = """
UPDATE games SET first_try = true
WHERE NOT assisted AND start_steps = 0 AND line <> ''
AND version = length(line) - length(replace(line, ' ', '')) + 1
AND NOT EXISTS (
    SELECT 1 FROM games other
    WHERE other.player_id = games.player_id AND other.deal_id = games.deal_id
    AND other.version > 0 AND other.id < games.id
)
"""
# Any game on the deal counted, so those that exist go on counting.
KEEP_CHALLENGE_RESULTS = """
INSERT INTO challenge_games (game_id, challenge_id)
SELECT played.id, challenges.id
FROM challenges
JOIN games sent ON sent.id = challenges.game_id AND sent.day IS NULL
JOIN challenge_takers taker ON taker.group_id = challenges.id
JOIN games played ON played.player_id = taker.player_id AND played.deal_id = sent.deal_id
"""


def upgrade() -> None:
    op.add_column(
        "games", sa.Column("first_try", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "challenge_games",
        sa.Column("game_id", ID, sa.ForeignKey("games.id", ondelete="CASCADE"), primary_key=True),
        sa.Column(
            "challenge_id", ID, sa.ForeignKey("challenges.id", ondelete="CASCADE"), primary_key=True
        ),
    )
    op.create_index("ix_challenge_games_challenge_id", "challenge_games", ["challenge_id"])
    op.create_index("ix_deals_sealed_until", "deals", ["sealed_until"])
    for sql in (RECORD_HELP, MARK_WINS_AFTER_A_REVIEW, DERIVE_FIRST_TRY, KEEP_CHALLENGE_RESULTS):
        op.execute(sql)
