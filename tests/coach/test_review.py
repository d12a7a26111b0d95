from contextlib import closing
from random import Random

import pytest

from app.engine.variants import HEART, PYRAMID
from app.search.pool import SolverPool
from app.solver.plain_player import play_plainly
from tests.support.client import ok, refusal
from tests.support.deals import line_into_stuck, seeded_deal
from tests.support.engines import both_databases


def plain_win(deal):
    games = (play_plainly(deal, Random(seed)) for seed in range(1000))
    return [str(step) for step in next(filter(None, games))]


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_the_costs_of_a_won_game_add_up_to_its_moves_over_par(site, player, variant):
    game = player.start(variant, level="easy")
    won = player.play(game, *plain_win(site.deal_of(game["id"])))
    review = player.review(won)
    steps = review["steps"]
    assert [step["step"] for step in steps] == won["line"]
    assert sum(step["cost"] for step in steps) == review["moves"] - review["par"] > 0
    assert (review["moves"], review["par"]) == (won["moves"], won["par"])
    for step in steps:
        assert step["cost"] >= 0
        assert not step["fatal"]
        assert (step["better"] is not None) == (step["cost"] > 0)

    slip = next(index for index, step in enumerate(steps) if step["cost"])
    mended = player.play(ok(player.branch(won, slip)), steps[slip]["better"])
    assert {step["cost"] for step in player.review(mended)["steps"]} == {0}
    at_par = player.play(player.replay(won), *review["par_line"])
    assert (at_par["status"], at_par["moves"]) == ("won", review["par"])


def test_a_lost_game_has_one_fatal_step_and_its_review_is_help(player):
    deal = seeded_deal(HEART)
    stuck = player.start_deal(deal, *line_into_stuck(deal))
    steps = player.review(stuck)["steps"]
    assert player.reload(stuck)["assisted"]
    [fatal] = [index for index, step in enumerate(steps) if step["fatal"]]
    assert [step["cost"] is None for step in steps] == [
        index >= fatal for index in range(len(steps))
    ]
    game = player.rewind(stuck)
    assert len(game["line"]) == fatal
    game = player.play(game, steps[fatal]["better"])
    again = player.review(game)["steps"]
    assert again == [*steps[:fatal], again[-1] | {"cost": 0, "fatal": False, "better": None}]


def test_a_review_once_worked_out_needs_no_search_on_any_server(open_site, player):
    game = player.start_deal(seeded_deal(PYRAMID), "turn", "turn")
    review = player.review(game)
    with closing(SolverPool(1, search_seconds=0)) as hurried:
        elsewhere = open_site(pool=hurried).visitor()
        elsewhere.cookies = player.cookies
        assert elsewhere.review(game) == review


def test_try_from_here_is_practice_that_statistics_leave_out(site, player):
    won = site.win_quickly(player, player.start_deal(seeded_deal(PYRAMID)))
    records = player.read("/me/stats")
    game = ok(player.branch(won, len(won["line"]) - 1))
    assert (game["mode"], game["line"]) == ("practice", won["line"][:-1])
    assert (game["start_steps"], game["assisted"]) == (len(game["line"]), True)
    assert player.play(game, won["line"][-1])["moves"] == won["moves"]
    assert player.read("/me/stats") == records
    assert "is won there" in refusal(player.branch(won, len(won["line"])), 422, "illegal_move")
    assert "past the end" in refusal(player.branch(won, 500), 422, "illegal_move")


@both_databases
def test_home_offers_yesterdays_review_once_the_day_has_closed(site, player):
    won = site.win_quickly(player, player.daily())
    link = f'href="/review/{won["id"]}"'
    site.clock.set("2026-03-15T13:59Z")
    assert link not in player.page("/").text
    site.clock.advance(minutes=1)
    assert link in player.page("/").text
