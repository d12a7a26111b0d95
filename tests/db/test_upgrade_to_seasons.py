"""What migration 0015 makes of a release's results, leagues and medium Heart deals."""

import shutil
from contextlib import closing

import pytest

from app.daily.tallies import recount_totals
from app.db.migrate import migrate
from app.settings import read_database_url
from tests.db.test_upgrade_of_closes import run, upgrade
from tests.releases.snapshot import RELEASES
from tests.releases.test_promises import as_that_release_left_it, rows_in
from tests.support.site import Site

OF_DAY = "daily_id IN (SELECT id FROM dailies WHERE day = '{}')"


@pytest.fixture
def file(tmp_path):
    """The release's database, with its wins made short enough for stars."""
    file = shutil.copy(RELEASES / "1.1.0/solitaire.db", tmp_path)
    fewest = "SELECT min(moves) FROM results JOIN dailies ON dailies.id = daily_id"
    par = f"({fewest} WHERE deal_id = deals.id) - 1"
    run(file, f"UPDATE deals SET par = coalesce({par}, par)")
    return file


def test_past_results_get_their_stars_and_standings_but_no_medal(file, solver_pool):
    upgrade(file)
    stored = run(file, "SELECT * FROM totals ORDER BY 1, 2, 3")
    marks = "SELECT DISTINCT assisted, first_try, stars FROM results WHERE player_id ORDER BY 1"
    assert run(file, marks) == [(0, 1, 3), (1, 0, 1)]
    with closing(Site(f"sqlite:///{file}", solver_pool, now="2026-05-01T00:00Z")) as site:
        site.tidy()
        board = site.visitor().read("/standings/month/2026-03-01")
        assert [(each["wins"], each["medal"]) for each in board["entries"]] == [(2, None)] * 2
        with site.services.database.write() as conn:
            for player_id in {row[0] for row in stored}:
                recount_totals(conn, player_id)
    assert run(file, "SELECT * FROM totals ORDER BY 1, 2, 3") == stored


def test_first_tries_are_counted_for_the_board(file):
    upgrade(file)
    assert run(file, "SELECT sum(first_tries) FROM score_counts") == [(2,)]


def test_a_leagues_finished_week_is_settled_by_the_old_rule(file):
    """Two days won with help beat one day without, though that has more stars."""
    run(file, "UPDATE dailies SET day = date(day, '+2 days') WHERE day = '2026-03-15'")
    run(file, f"DELETE FROM results WHERE NOT assisted AND {OF_DAY.format('2026-03-17')}")
    [(helped,)] = run(file, "SELECT DISTINCT player_id FROM results WHERE assisted")
    upgrade(file)
    [(best,)] = run(file, "SELECT player_id FROM totals ORDER BY score DESC LIMIT 1")
    assert best != helped
    assert run(file, "SELECT player_id FROM week_winners WHERE first_day = '2026-03-16'") == [
        (helped,)
    ]


def test_shelved_medium_heart_deals_are_retired(file):
    run(file, "UPDATE deals SET shelf = 'heart-medium' WHERE shelf = 'heart-easy'")
    upgrade(file)
    assert run(file, "SELECT DISTINCT shelf FROM deals WHERE variant = 'heart' AND shelf > ''") == [
        ("retired",)
    ]


def test_postgres_comes_to_the_same(file, postgres):
    sqlite_url = read_database_url(f"sqlite:///{file}")
    empty = read_database_url(postgres.new_database(migrated=False))
    outcomes = []
    for url in (as_that_release_left_it(sqlite_url, empty), sqlite_url):
        migrate(url)
        rows = rows_in(url)
        outcomes.append(
            [rows[name] for name in ("totals", "score_counts", "week_winners", "settled_months")]
        )
    assert outcomes[0] == outcomes[1]
    assert all(outcomes[0])
