import pytest

from app.engine.variants import PYRAMID
from app.games.game import stars_for
from tests.support.deals import seeded_deal
from tests.support.engines import both_databases
from tests.support.puzzles import solution


@pytest.mark.parametrize(
    ("moves", "par", "stars"),
    [(39, 39, 3), (42, 39, 3), (43, 39, 2), (48, 39, 2), (49, 39, 1), (44, 40, 3), (50, 40, 2)],
)
def test_three_stars_allow_a_tenth_over_par_and_two_a_quarter_rounded_down(moves, par, stars):
    assert stars_for(moves, par, assisted=False) == stars
    assert stars_for(moves, par, assisted=True) == 1


def win_at_par(site, player, game):
    [(par_line,)] = site.query(
        "SELECT par_line FROM deals JOIN games ON deal_id = deals.id WHERE public_id = :id",
        id=game["id"],
    )
    return player.play_at_once(game, *par_line.split())


@both_databases
def test_a_wins_stars_are_on_the_game_result_leaderboard_share_and_statistics(site, player):
    game = player.daily()
    assert game["stars"] is None
    assert win_at_par(site, player, game)["stars"] == 3
    helped = site.visitor()
    helped.hint(helped_game := helped.daily())
    assert win_at_par(site, helped, helped_game)["stars"] == 1

    daily = player.read("/daily/pyramid/today")
    assert daily["result"]["stars"] == 3
    assert daily["share"].count("⭐") == 3
    board = player.read("/daily/pyramid/today/leaderboard")
    assert [entry["stars"] for entry in board["entries"]] == [3, 1]
    assert player.read("/me/stats")[0]["wins_by_stars"] == [0, 0, 1]
    assert helped.read("/me/stats")[0]["wins_by_stars"] == [1, 0, 0]


def test_a_typed_deal_and_a_lesson_earn_none(site, player):
    assert site.win_quickly(player, player.start_deal(seeded_deal(PYRAMID)))["stars"] is None
    lesson = player.start(mode="puzzle", lesson="basics")
    won = player.play(lesson, *solution(site, lesson))
    assert (won["status"], won["stars"]) == ("won", None)
    assert [record["wins_by_stars"] for record in player.read("/me/stats")] == [[0, 0, 0]]
