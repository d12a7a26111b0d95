from contextlib import closing
from random import Random
from types import SimpleNamespace

from app.daily.calendar import Calendar
from app.daily.dailies import Dailies
from app.db.database import Database
from app.deals.store import DealStore
from app.upkeep import Upkeep
from app.web.rate_limits import RateLimits
from tests.support.client import refusal


def test_tomorrows_dailies_are_made_ahead_and_kept_secret(site, player, solver_pool):
    calendar = Calendar(site.settings.timezone, site.clock)
    with closing(Database(site.settings.database_url)) as database:
        Dailies(database, calendar, solver_pool, Random(3)).make_ahead(solver_pool)
    assert site.count("dailies") == 4
    refusal(player.get("/daily/heart/2026-03-15"), 404, "not_found")
    site.clock.advance(days=1)
    assert player.daily("heart")["date"] == "2026-03-15"
    assert site.count("deals") == 4


def test_the_store_fills_its_short_shelves_and_new_deal_draws_on_them(site, player, solver_pool):
    with closing(Database(site.settings.database_url)) as database:
        store = DealStore(database, site.clock, Random(3))
        store.take_stock()
        store.restock(solver_pool)
    shelves = site.query("SELECT shelf FROM deals ORDER BY shelf")
    assert [shelf for (shelf,) in shelves] == [
        "heart-easy",
        "heart-hard",
        "heart-medium",
        "pyramid-1",
        "pyramid-3",
    ]
    assert store.needs_work.is_set()
    assert player.start(passes=1)["passes"] == 1
    assert site.count("deals") == 5


def test_a_chore_that_fails_does_not_hold_up_the_others(site, player, caplog):
    def fail(*_):
        raise RuntimeError("no deal today")

    player.start()
    site.clock.advance(hours=2)
    tidying = [site.app.state.services[RateLimits].forget_old_counts]
    broken = SimpleNamespace(make_ahead=fail, take_stock=fail, restock=fail, prove_next=fail)
    assert not Upkeep(None, broken, broken, broken, tidying).run_once()
    assert site.count("rate_counters") == 0
    assert "no deal today" in caplog.text
