from contextlib import closing
from random import Random

from app.accounts.operator import Operator
from app.db.database import Database
from app.deals.service import DealStore
from tests.support.client import refusal
from tests.support.engines import both_databases


@both_databases
def test_tomorrows_dailies_are_made_ahead_and_kept_secret(site, player, solver_pool):
    site.services.dailies.make_ahead(solver_pool)
    assert site.count("dailies") == 4
    refusal(player.get("/daily/heart/2026-03-15"), 404, "not_found")
    site.clock.advance(days=1)
    assert player.daily("heart")["date"] == "2026-03-15"
    assert site.count("deals") == 4


@both_databases
def test_the_store_fills_its_short_shelves_and_new_deal_draws_on_them(site, player, solver_pool):
    with closing(Database(site.settings.database_url)) as database:
        store = DealStore(database, site.clock, Random(3))
        store.count_stock()
        store.restock(solver_pool)
    shelves = site.query("SELECT shelf FROM deals ORDER BY shelf")
    assert [shelf for (shelf,) in shelves] == [
        "heart-easy",
        "heart-hard",
        "heart-medium",
        "pyramid-1",
        "pyramid-3",
        "pyramid-easy",
        "pyramid-hard",
        "pyramid-medium",
    ]
    assert store.needs_work.is_set()
    assert player.start(passes=1)["passes"] == 1
    assert site.count("deals") == 8


@both_databases
def test_a_chore_that_fails_does_not_hold_up_the_others(site, player, caplog):
    player.start()
    site.clock.advance(days=401)
    site.query("ALTER TABLE rate_counters RENAME TO mislaid")
    assert not site.services.upkeep.tidy()
    assert site.count("players") == 0
    assert "rate_counters" in caplog.text


@both_databases
def test_tidying_takes_what_has_expired_and_nothing_else(site, player):
    gone, regular, member = player, site.visitor(), site.visitor()
    site.win_quickly(gone, gone.daily())
    kept = regular.start()
    member.sign_up()
    [(member_id,)] = site.query("SELECT player_id FROM accounts")

    def issue_link():
        with site.services.database.write() as conn:
            Operator(conn, site.clock()).reset_link(member_id, site.url)

    issue_link()
    site.clock.advance(days=400)
    regular.read("/me")
    site.tidy()
    assert [site.count(table) for table in ("players", "sessions", "link_tokens")] == [3, 3, 0]
    issue_link()
    site.clock.advance(seconds=1)
    site.tidy()
    assert [site.count(table) for table in ("players", "sessions", "link_tokens")] == [2, 1, 1]
    assert [game["id"] for game in regular.read("/games")] == [kept["id"]]
    assert site.count("games") == 1
    [entry] = regular.read("/daily/pyramid/2026-03-14/leaderboard")["entries"]
    assert entry["name"] is None
    assert member.sign_in().is_success
