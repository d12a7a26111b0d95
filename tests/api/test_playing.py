import re
from collections import Counter
from functools import partial
from random import Random

import pytest

from app.engine.variants import HEART, PYRAMID
from tests.support.client import at_once, refusal
from tests.support.deals import line_into_stuck, seeded_deal
from tests.support.engines import both_databases

VARIANTS = ["pyramid", "heart"]


def position_in(game):
    return {
        name: value
        for name, value in game.items()
        if name not in ("version", "played_ms", "first_try")
    }


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_won_game_takes_nothing_more(site, player, variant):
    won = site.win(player, player.start(variant))
    assert (won["status"], won["legal"], won["can_undo"]) == ("won", [], False)
    assert set(won["layout"]) == {None}
    refusal(player.act(won, "steps", step="turn"), 409, "finished")
    refusal(player.act(won, "undo"), 409, "finished")
    refusal(player.act(won, "hint"), 409, "finished")


def test_a_step_is_accepted_in_either_order(player):
    game = player.start(deal=str(seeded_deal(PYRAMID, {21: "6h", 28: "7s"})))
    game = player.play(game, "d+21")
    assert (game["line"], game["cleared"], game["pairs"]) == (["21+d"], ["6h", "7s"], 1)


def test_a_card_cannot_pair_with_the_card_that_covers_it(player):
    game = player.start(deal=str(seeded_deal(PYRAMID, {15: "6h", 21: "7s", 22: "Kc"})))
    game = player.play(game, "22")
    detail = refusal(player.act(game, "steps", step="15+21"), 422, "illegal_move")
    assert "the 7 of spades lies on it" in detail
    assert player.reload(game) == game


def test_refusals_come_in_order_and_change_nothing(site, player):
    game = player.play(player.start(), "turn")
    stranger = site.visitor()
    stranger.start()
    outdated = game | {"version": 0}
    refusal(stranger.act(outdated, "steps", step="hop"), 422, "bad_request")
    refusal(stranger.act(outdated, "steps", step="0"), 404, "not_found")
    refusal(player.act(outdated, "steps", step="0"), 409, "stale")
    refusal(player.act(game, "steps", step="0"), 422, "illegal_move")
    assert player.reload(game) == game


@pytest.mark.parametrize("has_cookie", [True, False])
def test_another_players_game_is_not_found(site, player, has_cookie):
    game = player.play(player.start(), "turn")
    stranger = site.visitor()
    if has_cookie:
        stranger.start()
    for response in (
        stranger.get(f"/games/{game['id']}"),
        stranger.act(game, "steps", step="turn"),
        stranger.act(game, "undo"),
        stranger.act(game, "hint"),
        stranger.post(f"/games/{game['id']}/replay"),
        player.get("/games/%00"),
    ):
        refusal(response, 404, "not_found")
    assert stranger.page(f"/play/{game['id']}").status_code == 404
    assert player.reload(game) == game


def test_an_old_tab_is_given_the_present_game(player):
    """Scenario: an old tab sends a step after the game moved on elsewhere."""
    old = player.start()
    present = player.undo(player.play(old, "turn"))
    for response in (player.act(old, "steps", step="turn"), player.act(old, "undo")):
        refusal(response, 409, "stale")
        assert response.json()["game"] == present


@both_databases
def test_twenty_copies_of_a_step_apply_once(player):
    game = player.start()
    answers = at_once(*[partial(player.act, game, "steps", step="turn")] * 20)
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 19
    assert player.reload(game)["line"] == ["turn"]


def test_a_recycle_costs_no_move_and_is_undone_exactly(player):
    spent = player.play(player.start(), *["turn"] * 24)
    again = player.play(spent, "recycle")
    assert (again["moves"], again["recycles"]) == (24, 1)
    assert again["deck"]["cards"] == spent["waste"]["cards"][::-1]
    assert position_in(player.undo(again)) == position_in(spent)


@pytest.mark.parametrize("variant", VARIANTS)
def test_undo_restores_every_position_and_no_view_holds_an_unseen_card(site, player, variant):
    rng = Random(7)
    history = [player.start(variant)]
    deal = site.deal_of(history[0]["id"])
    stock = [str(card) for card in deal.deck]
    while len(history) < 70 and history[-1]["legal"]:
        history.append(player.play(history[-1], rng.choice(history[-1]["legal"])))
    for game in history:
        first_pass = " ".join(game["line"]).partition("recycle")[0]
        drawn = first_pass.count("turn") + first_pass.count("d")
        unseen = stock[drawn + (variant == "pyramid") :]
        assert game["deck"]["cards"].count(None) == len(unseen)
        # Heart has four of each card, so they are counted. Each pile's top is named twice.
        named = Counter(re.findall(r"'([2-9ATJQK][cdhs])'", str(game)))
        named -= Counter([game["deck"]["top"], game["waste"]["top"]])
        assert named + Counter(unseen) == Counter(map(str, deal.cards))
    game = history.pop()
    for earlier in reversed(history):
        game = player.undo(game)
        assert position_in(game) == position_in(earlier)


def test_undo_goes_back_to_a_length_but_never_forward(player):
    game = player.play(player.start(), "turn", "turn", "turn")
    assert "only goes back" in refusal(player.act(game, "undo", to=3), 422, "illegal_move")
    refusal(player.act(game, "undo", to=-1), 422, "bad_request")
    game = player.undo(game, to=0)
    assert (game["line"], game["moves"], game["version"]) == ([], 0, 4)
    assert "nothing to undo" in refusal(player.act(game, "undo"), 422, "illegal_move")


@both_databases
def test_heart_is_stuck_at_once_and_undo_frees_it(player):
    deal = seeded_deal(HEART)
    stuck = player.play(player.start("heart", deal=str(deal)), *line_into_stuck(deal))
    assert stuck["status"] == "stuck"
    assert player.undo(stuck)["status"] == "playing"


def test_time_is_the_gaps_between_steps_each_capped_at_a_minute(site, player):
    game = player.start()
    for seconds, total in [(30, 0), (2.5, 2500), (3600, 62500), (-10, 62500)]:
        site.clock.advance(seconds=seconds)
        game = player.play(game, "turn")
        assert game["played_ms"] == total
    site.clock.advance(seconds=1)
    assert player.undo(game)["played_ms"] == 63500


def test_a_line_stops_at_2000_steps(site, player):
    game = player.start("heart")
    line = (["turn"] * 27 + ["recycle"]) * 72
    site.query("UPDATE games SET line = :line", line=" ".join(line[:1999]))
    game = player.play(game, line[1999])
    refusal(player.act(game, "steps", step=line[2000]), 409, "line_too_long")
    assert len(player.undo(game)["line"]) == 1999


def test_a_game_resumes_after_a_restart(site, player):
    game = player.play(player.start(), "turn")
    site.stop()
    site.start()
    assert player.reload(game) == game
