"""What migration 0012 and start-up make of each release's dailies and typed deals."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from app.db.migrate import migrate
from app.settings import read_database_url
from tests.releases.snapshot import RELEASES
from tests.support.site import Site

CLOSES = """SELECT DISTINCT day, substr(sealed_until, 1, 16)
    FROM dailies JOIN deals ON deal_id = deals.id ORDER BY day"""
TYPED_DEALS = "SELECT id FROM deals WHERE shelf IS NULL AND sealed_until IS NULL"


def run(file, sql):
    with closing(sqlite3.connect(file)) as conn, conn:
        return conn.execute(sql).fetchall()


def upgrade(file):
    migrate(read_database_url(f"sqlite:///{file}"))


@pytest.mark.parametrize(("release", "past_close"), [("1.0.0", "02:00"), ("1.1.0", "14:00")])
def test_an_open_date_gets_the_one_close_and_a_past_one_keeps_its_latest(
    release, past_close, tmp_path, solver_pool
):
    file = shutil.copy(RELEASES / release / "solitaire.db", tmp_path)
    upgrade(file)
    with closing(Site(f"sqlite:///{file}", solver_pool, now="2026-03-16T15:00Z")):
        closes = run(file, CLOSES)
    assert closes == [
        ("2026-03-15", f"2026-03-16 {past_close}"),
        ("2026-03-16", "2026-03-17 14:00"),
    ]
    assert run(file, "SELECT DISTINCT begun_in_time FROM games WHERE day IS NOT NULL") == [(1,)]


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
@pytest.mark.parametrize(("won_at", "flagged"), [("NULL", 1), ("updated_at", 0)])
def test_a_typed_game_is_flagged_unless_it_was_won_already(release, won_at, flagged, tmp_path):
    file = shutil.copy(RELEASES / release / "solitaire.db", tmp_path)
    is_typed = f"mode = 'practice' AND deal_id IN ({TYPED_DEALS})"
    run(file, f"UPDATE games SET won_at = {won_at} WHERE {is_typed}")
    upgrade(file)
    assert run(file, f"SELECT typed FROM games WHERE {is_typed}") == [(flagged,)]
    assert run(file, "SELECT sum(typed) FROM games") == [(flagged,)]
