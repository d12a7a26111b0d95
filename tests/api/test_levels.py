"""Pyramid's levels, and the kind of deal that a player is offered."""

from statistics import mean

import pytest

from app.engine.position import start
from app.engine.steps import count_moves
from app.solver.plain_player import plain_wins
from app.solver.solve import shortest_win
from tests.support.client import ok, refusal
from tests.support.engines import both_databases
from tests.support.races import Room


def offered(player):
    """What Home's New deal has selected."""
    rules = player.page_data("/")["profile"]["usual"]["pyramid"]
    return rules["variant"], rules["passes"], rules["level"]


@pytest.mark.parametrize(
    ("level", "wins"), [("easy", range(95, 101)), ("medium", range(25, 66)), ("hard", range(4))]
)
def test_a_level_holds_in_practice_and_in_a_race_and_each_deal_has_its_par(
    site, player, level, wins
):
    practice = player.start(level=level)
    race = Room(player, site.visitor(), level=level).begin(site)[0]
    for game in (practice, race):
        assert game["level"] == level
        assert len(plain_wins(site.deal_of(game["id"]))) in wins
        assert game["par"] == count_moves(shortest_win(start(site.deal_of(game["id"]))))
    player.play(practice, "turn")
    assert [record["level"] for record in player.read("/me/stats")] == [level]


def test_the_setting_is_for_three_passes_and_null_asks_for_any_deal(player):
    assert player.read("/me")["settings"]["pyramid_level"] is None
    ok(player.patch("/me/settings", json={"pyramid_level": "hard"}))
    levels = [player.start(**rules)["level"] for rules in ({}, {"passes": 1}, {"level": None})]
    assert levels == ["hard", None, None]
    assert player.start("heart", level=None)["level"] == "easy"
    assert player.daily()["level"] == "easy"


def test_a_race_of_one_pass_has_no_level(player):
    response = player.post("/races", json={"variant": "pyramid", "passes": 1, "level": "easy"})
    assert "One-pass Pyramid has no levels" in refusal(response, 422, "bad_request")


@both_databases
def test_a_newcomer_is_offered_easy_and_then_what_they_chose(site, player):
    player.play(player.daily(), "turn")
    assert offered(player) == ("pyramid", 3, "easy")
    for passes, level in [(3, None), (3, "hard"), (1, None)]:
        player.start(passes=passes, level=level, remember=True)
        assert offered(player) == ("pyramid", passes, level)
    assert player.read("/me")["settings"]["pyramid_level"] == "hard"

    veteran = site.visitor()
    veteran.play(veteran.start(), "turn")
    assert offered(veteran) == ("pyramid", 3, None)


def test_each_date_has_an_easy_daily_and_the_other_is_hard_at_the_weekend(site, player):
    ranges = {
        "pyramid": {"easy": range(95, 101), "medium": range(25, 66), "hard": range(4)},
        "heart": {"easy": range(95, 101), "medium": range(51), "hard": range(6)},
    }
    levels = []
    for _ in ("Saturday", "Sunday", "Monday", "Tuesday"):
        for variant in ranges:
            game = player.daily(variant)
            level = player.read(f"/daily/{variant}/today")["level"]
            wins = plain_wins(site.deal_of(game["id"]))
            assert (game["level"], len(wins) in ranges[variant][level]) == (level, True)
            assert level != "easy" or mean(map(count_moves, wins)) >= game["par"] + 5
            levels.append(level)
        site.clock.advance(days=1)
    assert levels == ["easy", "hard", "hard", "easy", "easy", "medium", "medium", "easy"]


def test_the_plain_player_wins_a_medium_heart_at_most_half_the_time(site, player):
    """Scenario: of 28 medium Heart shuffles, the plain player always won 13."""
    games = [player.start("heart", level="medium") for _ in range(4)]
    games.append(Room(player, site.visitor(), variant="heart", level="medium").begin(site)[0])
    assert max(len(plain_wins(site.deal_of(game["id"]))) for game in games) <= 50
