"""Old rows: deals with no par, name keys with a joiner, losses stored as their view, and sound"""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

# The name of each fact of a loss, and the API's field under which it was stored.
FACTS = {
    "step": "step",
    "instead": "instead",
    "kind": "kind",
    "slots": "slots",
    "missed_pair": "missed",
}


def upgrade() -> None:
    # No recipe has this shelf. With none at all, they would pass for typed deals.
    op.execute("UPDATE deals SET shelf = 'retired' WHERE shelf IS NOT NULL AND par IS NULL")
    op.execute(
        "UPDATE deals SET par_due_at = created_at WHERE par IS NULL AND par_due_at IS NULL "
        "AND EXISTS (SELECT 1 FROM games WHERE deal_id = deals.id AND mode != 'puzzle')"
    )
    # No two keys can clash, as names that differ by a joiner were always refused as look-alikes.
    for table, key in (("players", "name_key"), ("accounts", "recovery_name_key")):
        plain = f"replace({key}, :joiner, '')"
        update = sa.text(f"UPDATE {table} SET {key} = {plain} WHERE {key} != {plain}")
        op.execute(update.bindparams(joiner="\u200d"))
    _store_facts_of_losses()
    _keep_sound_off()


def _keep_sound_off() -> None:
    """Only a setting that was chosen is stored, and sound is now on unless chosen otherwise."""
    players = sa.table("players", sa.column("id"), sa.column("settings", sa.JSON))
    unchosen = sa.select(players).where(players.c.settings["sound"].as_boolean().is_(None))
    rows = [
        {"player": player_id, "settings": settings | {"sound": False}}
        for player_id, settings in op.get_bind().execute(unchosen)
    ]
    if rows:
        op.get_bind().execute(players.update().where(players.c.id == sa.bindparam("player")), rows)


def _store_facts_of_losses() -> None:
    games = sa.table("games", sa.column("id"), sa.column("puzzle", sa.JSON))
    failed = sa.select(games).where(games.c.puzzle["state"].as_string() == "failed")
    for game_id, puzzle in op.get_bind().execute(failed).all():
        why = puzzle.pop("why")
        loss = {fact: why[field] for fact, field in FACTS.items()}
        puzzle["loss"] = loss | {"line_before": puzzle.pop("line_before")}
        op.execute(games.update().where(games.c.id == game_id).values(puzzle=puzzle))
