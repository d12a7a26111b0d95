"""No shelf holds a deal without its par, and every deal that was typed in waits for one"""

from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    # No recipe has this shelf. With none at all, they would pass for typed deals.
    op.execute("UPDATE deals SET shelf = 'retired' WHERE shelf IS NOT NULL AND par IS NULL")
    op.execute(
        "UPDATE deals SET par_due_at = created_at WHERE par IS NULL AND par_due_at IS NULL "
        "AND EXISTS (SELECT 1 FROM games WHERE deal_id = deals.id AND mode != 'puzzle')"
    )
