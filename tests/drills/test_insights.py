"""A player's usual mistake, and their form."""

from random import Random

import pytest

from app.drills.form import have_improved
from app.engine.deal import Deal
from app.engine.rules import apply, removals, replay
from app.engine.steps import DECK, RECYCLE, TURN, WASTE, Removal
from app.engine.variants import HEART, PYRAMID
from app.solver.causes import Cause
from app.solver.counting import blocked_slots
from app.solver.solve import solve
from tests.support.engines import both_databases
from tests.support.losses import winnable_deals

ONE_PASS = (TURN,) * 24 + (RECYCLE,)


def wins_after(position, step):
    return solve(apply(position, step)) is not None


def twins_of(position, step):
    places = set(step.places) if isinstance(step, Removal) else set()
    return [each for each in removals(position) if each != step and places & set(each.places)]


def lone_pairs(position):
    """The pairs that have no twin that wins."""
    return (
        step
        for step in removals(position)
        if not any(wins_after(position, twin) for twin in twins_of(position, step))
    )


def takes_the_other_twin(position, right):
    return twins_of(position, right)


def uses_up_a_partner(position, _right):
    return (step for step in lone_pairs(position) if blocked_slots(apply(position, step)))


def pairs_at_once(position, _right):
    return (step for step in lone_pairs(position) if not blocked_slots(apply(position, step)))


def overlooks_pairs(position, right):
    is_with_layout = isinstance(right, Removal) and isinstance(right.places[0], int)
    return [TURN] if is_with_layout and position.deck else []


def never_digs(_position, right):
    return [TURN] if isinstance(right, Removal) and right.places == (DECK, WASTE) else []


def play_with(habit, deal, lead_in):
    """Plays to win, but takes the habit's step wherever that loses. None if it never does."""
    line = list(lead_in)
    position = replay(deal, line)
    for right in solve(position) or ():
        for step in habit(position, right):
            if not wins_after(position, step):
                return [str(each) for each in (*line, step)]
        line.append(right)
        position = apply(position, right)
    return None


@pytest.mark.parametrize(
    ("variant", "habit", "lead_in", "cause", "seeds"),
    [
        (HEART, takes_the_other_twin, (), Cause.WRONG_TWIN, (21, 36, 111, 177, 180)),
        (HEART, uses_up_a_partner, (), Cause.LAST_PARTNER, (7, 19, 21, 31, 36)),
        (PYRAMID, takes_the_other_twin, ONE_PASS, Cause.WRONG_TWIN, (0, 1, 2, 5, 8)),
        (PYRAMID, uses_up_a_partner, (), Cause.LAST_PARTNER, (2, 9, 10, 11, 13)),
        (PYRAMID, pairs_at_once, ONE_PASS * 2, Cause.TOO_SOON, (0, 5, 7, 8, 12)),
        (PYRAMID, overlooks_pairs, ONE_PASS * 2, Cause.MISSED_PAIR, (0, 5, 8, 12, 25)),
        (PYRAMID, never_digs, ONE_PASS * 2, Cause.NO_DIGGING, (5, 8, 25, 26, 32)),
    ],
    ids=lambda each: getattr(each, "name", None),
)
def test_a_player_with_one_bad_habit_is_told_it_after_five_losses(
    site, player, variant, habit, lead_in, cause, seeds
):
    """The seeds are of the first five shuffles that the habit loses."""
    for seed in seeds:
        deal = Deal.shuffled(variant, variant.default_passes, Random(seed))
        line = play_with(habit, deal, lead_in)
        assert cause.label not in player.page("/statistics").text
        player.rewind(player.start_deal(deal, *line))
        site.analyse_losses()
    usual = player.read("/me/insights")[variant.name]["losses"][0]
    assert usual["cause"] == cause
    page = player.page("/statistics").text
    assert f"<h3>{cause.label}</h3>" in page
    assert f'"lesson": "{usual["lesson"]}"' in page
    assert player.start(variant.name, mode="puzzle", lesson=usual["lesson"])["puzzle"]["lesson"]
    assert player.start(variant.name, mode="puzzle", source="mistakes", cause=cause)["puzzle"][
        "drill"
    ]


@both_databases
def test_form_counts_each_deals_first_game_by_the_players_own_weeks(site, player):
    player.patch("/me/settings", json={"timezone": "Pacific/Auckland"})
    won = site.win_quickly(player, player.start("heart"))
    site.win_quickly(player, player.replay(won))
    left = player.play(player.start("heart"), "turn")
    site.win_quickly(player, player.replay(left))
    site.win_quickly(player, player.start_deal(next(winnable_deals(HEART))))
    site.clock.advance(days=1)  # Sunday in UTC, and Monday in Auckland
    undone = site.win_quickly(player, player.play(player.start("heart"), "turn"))
    player.start("heart")
    kind = {"passes": None, "level": "easy"}
    assert player.read("/me/insights")["heart"]["form"] == [
        kind
        | {
            "week": "2026-03-09",
            "games": 2,
            "first_try_wins": 1,
            "average_stars": won["stars"] / 2,
        },
        kind
        | {"week": "2026-03-16", "games": 1, "first_try_wins": 0, "average_stars": undone["stars"]},
    ]
    site.clock.advance(weeks=11)
    assert [week["week"] for week in player.read("/me/insights")["heart"]["form"]] == ["2026-03-16"]


def test_a_player_who_stops_losing_is_told_so_once_it_is_beyond_chance(site, player):
    def improved():
        return player.read("/me/insights")["heart"]["improved"]

    for _ in range(8):
        player.play(player.start("heart"), "turn")
    site.clock.advance(weeks=1)
    site.win_quickly(player, player.start("heart"))
    assert improved() == []
    assert "getting better" not in player.page("/statistics").text
    for _ in range(7):
        site.win_quickly(player, player.start("heart"))
    assert improved() == [{"passes": None, "level": "easy"}]
    assert "getting better" in player.page("/statistics").text


def is_ever_told(rng, odds_by_week):
    """A player of three kinds of deal, who looks at their form after each week's games."""
    series = [[], [], []]
    for odds in odds_by_week:
        for stars, games in zip(series, (3, 8, 20), strict=True):
            stars += rng.choices(range(4), odds, k=games)
        if any(have_improved(series)):
            return True
    return False


@pytest.mark.parametrize("odds", [(40, 25, 20, 15), (90, 6, 3, 1), (3, 7, 20, 70)])
def test_unchanged_play_is_told_of_improvement_in_fewer_than_1_of_20_runs(odds):
    rng = Random(1)
    assert sum(is_ever_told(rng, [odds] * 12) for _ in range(200)) < 10


def test_better_play_is_nearly_always_told():
    rng = Random(1)
    odds_by_week = [(50, 30, 15, 5)] * 6 + [(25, 30, 25, 20)] * 6
    assert sum(is_ever_told(rng, odds_by_week) for _ in range(40)) >= 36
