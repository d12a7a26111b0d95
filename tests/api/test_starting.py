import pytest

from app.engine.position import start
from app.engine.steps import count_moves
from app.engine.variants import HEART, PYRAMID
from app.solver.kindness import kindness
from app.solver.solve import shortest_win
from tests.support.client import ok, refusal
from tests.support.deals import seeded_deal
from tests.support.engines import both_databases


def test_a_new_pyramid_game(site, player):
    response = player.post("/games", json={"variant": "pyramid"})
    game = response.json()
    cards = str(site.deal_of(game["id"])).split()
    assert response.status_code == 201
    assert game | {"id": "", "legal": [], "allowed": []} == {
        "id": "",
        "variant": "pyramid",
        "mode": "practice",
        "date": None,
        "status": "playing",
        "version": 0,
        "line": [],
        "moves": 0,
        "pairs": 0,
        "recycles": 0,
        "played_ms": 0,
        "passes": 3,
        "level": None,
        "par": count_moves(shortest_win(start(site.deal_of(game["id"])))),
        "sealed_until": None,
        "closes_at": None,
        "start_steps": 0,
        "assisted": False,
        "first_try": True,
        "stars": None,
        "at_par": False,
        "typed": False,
        "in_hand": False,
        "allowed": [],
        "layout": cards[:28],
        "deck": {"count": 24, "top": cards[28], "cards": [cards[28]] + [None] * 23},
        "waste": {"count": 0, "top": None, "cards": []},
        "cleared": [],
        "legal": [],
        "can_undo": False,
        "puzzle": None,
    }


def test_a_new_heart_game_shows_no_stock_card(player):
    game = player.start("heart")
    assert (game["passes"], game["level"], len(game["layout"])) == (None, "easy", 25)
    assert game["deck"] == {"count": 27, "top": None, "cards": [None] * 27}


def test_settings_choose_the_next_deal_and_the_request_overrides_them(site, player):
    ok(player.patch("/me/settings", json={"passes": 1, "level": "hard"}))
    one_pass = player.start()
    hard = player.start("heart")
    assert (one_pass["passes"], site.win(player, one_pass)["status"]) == (1, "won")
    assert hard["level"] == "hard"
    assert 0 < kindness(site.deal_of(hard["id"])) <= 0.15
    assert player.start(passes=3)["passes"] == 3
    assert player.start("heart", level="medium")["level"] == "medium"


def test_deals_are_shared_among_players_but_never_repeated_for_one(site, player):
    first = {tuple(player.start()["layout"]) for _ in range(4)}
    other = site.visitor()
    second = {tuple(other.start()["layout"]) for _ in range(5)}
    assert (len(first), len(second)) == (4, 5)
    assert first < second


def test_new_deal_hands_out_neither_a_daily_nor_someones_own_deal(site, player):
    private = [player.daily()["layout"], player.start(deal=str(seeded_deal(PYRAMID)))["layout"]]
    assert site.visitor().start()["layout"] not in private


def test_an_own_deal_is_read_as_typed(site, player):
    deal = seeded_deal(HEART)
    game = player.start("heart", deal=str(deal).replace("h ", ",\n").replace("T", "10"))
    assert site.deal_of(game["id"]) == deal


def test_an_own_deal_is_checked_for_its_number_of_passes(site, player):
    deal = seeded_deal(PYRAMID)
    request = {"variant": "pyramid", "deal": str(deal)}
    response = player.post("/games", json=request | {"passes": 1})
    assert "in one pass" in refusal(response, 422, "unwinnable")
    assert site.count("games") == 0
    assert player.post("/games", json=request).status_code == 201


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, '"variant" is missing'),
        ({"variant": "klondike"}, "'pyramid' or 'heart'"),
        ({"variant": "pyramid", "passes": 2}, '"passes" should be 1 or 3'),
        ({"variant": "heart", "level": "kind"}, "should be 'easy', 'medium' or 'hard'"),
        ({"variant": "pyramid", "passes": True}, '"passes" should be 1 or 3'),
        ({"variant": "pyramid", "pases": 1}, 'no field "pases"'),
        ({"variant": "pyramid", "level": "hard", "passes": 1}, "One-pass Pyramid has no levels"),
        ({"variant": "heart", "passes": 1}, "endless passes"),
        ({"variant": "pyramid", "deal": "As 2s"}, "2 of its 52 cards"),
        ({"variant": "pyramid", "date": "today"}, "Only a daily has a date"),
        ({"variant": "pyramid", "mode": "daily", "deal": "As"}, "A daily has its own deal"),
        ({"variant": "pyramid", "mode": "daily", "date": "2026-02-30"}, "not a date"),
    ],
)
def test_a_bad_request_names_its_cause_and_makes_no_guest(site, player, body, cause):
    assert cause in refusal(player.post("/games", json=body), 422, "bad_request")
    assert site.count("players") == 0


def test_replay_starts_the_same_deal_and_keeps_the_old_game(player):
    fresh = player.start()
    played = player.play(fresh, "turn")
    again = player.replay(played)
    assert again["id"] != fresh["id"]
    assert again == fresh | {"id": again["id"], "first_try": False}
    assert player.reload(played) == played


@both_databases
def test_games_are_listed_last_played_first(site, player):
    first, second = player.start(), player.start()
    site.clock.advance(seconds=1)
    player.play(first, "turn")
    assert [game["id"] for game in player.read("/games")] == [first["id"], second["id"]]
    assert [game["id"] for game in player.read("/games", limit=1, offset=1)] == [second["id"]]
    assert site.visitor().read("/games") == []


def test_a_variant_describes_its_slots(player):
    slots = player.read("/variants/heart")["slots"]
    assert slots[6] == {"slot": 6, "row": 1, "left": 4, "covered_by": [1]}
    refusal(player.get("/variants/klondike"), 404, "not_found")
