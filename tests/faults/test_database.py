"""A database that goes away, takes no writes, or fills up."""

import pytest
from sqlalchemy import event

from tests.support.client import refusal
from tests.support.crowd import Crowd
from tests.support.engines import both_databases, only_postgres, only_sqlite


def on_each_connection(site, statement):
    """Applies a setting to the site's connections, as its surroundings might."""
    engine = site.services.database.engine

    def apply(connection, _record):
        connection.execute(statement)
        connection.commit()

    event.listen(engine, "connect", apply)
    engine.dispose()

    def undo():
        event.remove(engine, "connect", apply)
        engine.dispose()

    return undo


@only_postgres
def test_postgres_restarts_under_load(postgres, site, player):
    daily = player.daily()
    crowd = Crowd(daily["date"], site.winning_line(daily["id"]))
    with crowd.playing(site.url):
        crowd.wait_for(200, 60)
        postgres.stop()
        try:
            for answer in [*crowd.wait_for(503, 12), player.page("/healthz")]:
                refusal(answer, 503, "unavailable")
                assert int(answer.headers["retry-after"]) > 0
            assert player.page("/").status_code == 503
        finally:
            postgres.start()
        crowd.wait_for(200, 300)
    crowd.assert_nothing_is_lost(site.url)


@both_databases
def test_a_read_only_database_says_so_changes_nothing_and_still_shows_games(site, player):
    game, last = site.almost_win(player, player.daily())
    before = site.snapshot()
    is_sqlite = site.services.database.is_sqlite
    read_only = "PRAGMA query_only = ON" if is_sqlite else "SET default_transaction_read_only = on"
    make_writable = on_each_connection(site, read_only)
    # The cookie is due for renewal, which is a write too.
    site.clock.advance(days=1)
    for answer in (
        player.act(game, "steps", step=last),
        site.visitor().patch("/me/settings", json={}),
    ):
        assert "read-only, so this was not saved" in refusal(answer, 503, "unavailable")
    assert player.reload(game)["line"] == game["line"]
    assert player.page("/statistics").status_code == 200
    assert site.snapshot() == before
    make_writable()
    assert player.play(game, last)["status"] == "won"


@only_sqlite
def test_a_full_sqlite_file_says_so_and_keeps_no_half_of_a_change(site, player):
    game = player.daily("heart")
    make_room = on_each_connection(site, "PRAGMA max_page_count = 1")
    for _ in range(2000):
        before = site.snapshot(without=["rate_counters"])
        if not (answer := player.post(f"/games/{game['id']}/replay")).is_success:
            break
    assert "full, so this was not saved" in refusal(answer, 503, "unavailable")
    assert site.snapshot(without=["rate_counters"]) == before
    make_room()
    assert player.replay(game)["line"] == []


@only_postgres
@pytest.mark.parametrize("moment", ["NOT DEFERRABLE", "INITIALLY DEFERRED"])
def test_a_full_postgres_disk_half_way_through_a_win_or_at_its_commit(site, player, moment):
    """The trigger raises Postgres's own error for a full disk, after the step has been written."""
    game, last = site.almost_win(player, player.daily())
    site.query(
        "CREATE FUNCTION fill() RETURNS trigger AS 'BEGIN RAISE disk_full; END' LANGUAGE plpgsql;"
        f"CREATE CONSTRAINT TRIGGER filled AFTER INSERT ON results {moment} "
        "FOR EACH ROW EXECUTE FUNCTION fill()"
    )
    before = site.snapshot()
    assert "is full" in refusal(player.act(game, "steps", step=last), 503, "unavailable")
    assert site.snapshot() == before
    site.query("DROP TRIGGER filled ON results")
    player.play(game, last)
    assert player.streak() == (1, 1)


@only_postgres
def test_a_restart_while_the_site_is_idle_costs_no_request(postgres, player):
    game = player.start()
    postgres.stop()
    postgres.start()
    assert player.play(game, "turn")["version"] == 1
