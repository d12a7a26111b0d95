from contextlib import closing
from random import Random

import pytest

from app.engine.variants import HEART, PYRAMID
from app.search.pool import SolverPool
from tests.support.client import refusal
from tests.support.deals import RULES, line_into_stuck, seeded_deal
from tests.support.engines import both_databases, only_sqlite


@pytest.mark.parametrize(("variant", "passes"), RULES.values(), ids=RULES)
@pytest.mark.parametrize("own_steps", [0, 12])
@only_sqlite
def test_taking_every_hint_wins(player, variant, passes, own_steps):
    rng = Random(own_steps)
    game = player.start(variant.name, passes=passes, deal=str(seeded_deal(variant, passes=passes)))
    for _ in range(own_steps):
        game = player.play(game, rng.choice(game["legal"]))
    while player.hint(game) == {"status": "none"}:
        game = player.undo(game)
    while game["status"] != "won":
        assert len(game["line"]) < 300
        game = player.play(game, player.hint(game)["step"])
    assert game["assisted"]


def test_no_way_left_is_certain_and_counts_as_help(player):
    deal = seeded_deal(HEART)
    stuck = player.play(player.start("heart", deal=str(deal)), *line_into_stuck(deal))
    assert player.hint(stuck) == {"status": "none"}
    assert player.reload(stuck) == stuck | {"assisted": True, "first_try": False}


def test_a_search_that_runs_out_of_time_says_so_and_is_not_help(open_site, player):
    game = player.play(player.start(), *["turn"] * 20)
    with closing(SolverPool(1, search_seconds=0)) as hurried:
        elsewhere = open_site(pool=hurried).visitor()
        elsewhere.cookies = player.cookies
        assert elsewhere.hint(game) == {"status": "unknown"}
    assert not player.reload(game)["assisted"]


def test_a_hint_for_an_old_position_is_refused_and_is_not_help(player):
    old = player.start()
    player.play(old, "turn")
    refusal(player.act(old, "hint"), 409, "stale")
    assert not player.reload(old)["assisted"]


def test_help_marks_every_attempt_on_the_deal_but_not_an_earlier_win(site, player):
    won = site.win(player, player.start())
    waiting = player.replay(won)
    player.hint(player.replay(won))
    assert not player.reload(won)["assisted"]
    assert player.reload(waiting)["assisted"]
    assert player.replay(won)["assisted"]
    assert not site.visitor().start()["assisted"]


@pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=["pyramid", "heart"])
def test_hints_from_the_start_win_in_par_and_each_says_why(site, player, variant):
    game = player.start_deal(seeded_deal(variant))
    site.prove_pars()
    while game["status"] != "won":
        hint = player.hint(game)
        assert hint["shortest"]
        assert hint["reason"].endswith(".")
        game = player.play(game, hint["step"])
    assert game["moves"] == game["par"]


@both_databases
def test_a_hint_off_the_stored_lines_is_a_shortest_one_near_the_end(site, player):
    game = player.start_deal(seeded_deal(HEART))
    game, last = site.almost_win(player, game, detour=1)
    hint = player.hint(game)
    assert (hint["step"], hint["shortest"], hint["reason"]) == (
        last,
        True,
        "That wins.",
    )


def test_a_line_that_is_shortest_from_late_on_is_not_called_so_earlier(site, player):
    game, _ = site.almost_win(player, player.start_deal(seeded_deal(HEART)), detour=1)
    player.hint(game)
    site.prove_pars()
    game = player.undo(game, to=0)
    assert player.hint(game)["step"] == player.review(game)["par_line"][0]
