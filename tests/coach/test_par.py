from contextlib import closing

import pytest

from app.deals.service import ParQueue
from app.engine.position import start
from app.engine.steps import count_moves
from app.engine.variants import PYRAMID
from app.search.pool import SolverPool
from app.solver.solve import shortest_win
from tests.support.deals import RULES, seeded_deal
from tests.support.engines import both_databases


@pytest.mark.parametrize(("variant", "passes"), RULES.values(), ids=RULES)
def test_par_is_null_until_it_is_proven_and_the_work_outlasts_a_restart(
    site, player, variant, passes
):
    deal = seeded_deal(variant, passes=passes)
    game = player.start_deal(deal)
    assert game["par"] is None
    site.stop()
    site.start()
    site.prove_pars()
    assert player.reload(game)["par"] == count_moves(shortest_win(start(deal)))


@both_databases
def test_a_search_that_gives_up_leaves_no_figure_and_does_not_block_the_queue(site, player):
    game = player.start_deal(seeded_deal(PYRAMID))
    pars = ParQueue(site.services.database, site.clock)
    with closing(SolverPool(1, search_seconds=0)) as hurried:
        assert pars.prove_next(hurried)
        assert not pars.prove_next(hurried)
    assert player.reload(game)["par"] is None
    site.clock.advance(minutes=2)
    site.prove_pars()
    assert player.reload(game)["par"]


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_a_daily_comes_with_its_par(site, player, variant):
    game = player.daily(variant)
    deal = site.deal_of(game["id"])
    assert game["par"] == count_moves(shortest_win(start(deal)))
    assert player.read(f"/daily/{variant}/today")["par"] == game["par"]
    assert player.read(f"/daily/{variant}/today/leaderboard")["par"] == game["par"]


def test_statistics_hold_wins_against_par(site, player):
    won = site.win_quickly(player, player.start_deal(seeded_deal(PYRAMID)))
    assert player.read("/me/stats")[0]["average_over_par"] is None
    review = player.review(won)
    player.play(player.replay(won), *review["par_line"])
    [record] = player.read("/me/stats")
    assert won["moves"] > review["par"]
    assert record["average_over_par"] == (won["moves"] - review["par"]) / 2
    assert record["wins_at_par"] == 0


@both_databases
def test_a_typed_deal_that_is_stored_already_as_a_puzzles_gets_its_par(site, player):
    lesson = player.start(mode="puzzle", lesson="basics")
    game = player.start_deal(site.deal_of(lesson["id"]))
    assert site.count("deals") == 1
    site.prove_pars()
    assert player.reload(game)["par"]
