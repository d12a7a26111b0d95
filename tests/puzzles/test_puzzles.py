from contextlib import closing
from random import Random
from threading import Event

import pytest

from app.db.database import Database
from app.engine.rules import apply, legal_steps, pile_step
from app.engine.steps import parse_step
from app.engine.variants import HEART
from app.puzzles.stock import PuzzleStock
from app.solver.plain_player import always_wins
from app.solver.solve import solve
from tests.support.client import PASSWORD, at_once, ok, refusal
from tests.support.deals import position_with
from tests.support.engines import both_databases
from tests.support.puzzles import blunder, play_carefully, play_plainly, position_of, solution


def puzzle(player, variant="heart"):
    return player.start(variant, mode="puzzle")


def rating(player, variant="heart"):
    return player.read("/me/ratings")[variant]["rating"]


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_a_careful_player_solves_all_and_ends_far_above_the_plain_one(site, variant):
    careful, plain, rng = site.visitor(), site.visitor(), Random(1)
    assert rating(careful, variant) == 1500
    solved = [play_carefully(site, careful, puzzle(careful, variant)) for _ in range(12)]
    tried = [play_plainly(site, plain, puzzle(plain, variant), rng) for _ in range(12)]
    assert {game["puzzle"]["state"] for game in solved} == {"solved"}
    assert sum(game["puzzle"]["state"] == "failed" for game in tried) >= 9
    assert 1700 < rating(careful, variant) < 2200
    assert 800 < rating(plain, variant) < 1350
    assert len({site.deal_of(game["id"]) for game in solved}) == 12
    curve = careful.read("/me/ratings")[variant]["history"]
    assert [point["rating"] for point in curve] == [game["puzzle"]["rating"] for game in solved]
    assert "<polyline" in careful.page("/statistics").text
    assert (careful.read("/me/stats"), careful.streak()) == ([], (0, 0))
    assert 'href="/play/' not in careful.page("/statistics").text + plain.page("/").text


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_a_newcomers_first_five_are_easy_and_cost_few_points(site, player, variant):
    """Scenario: a newcomer's first puzzle."""
    for _ in range(5):
        game = puzzle(player, variant)
        assert sum(card is not None for card in game["layout"]) <= 8
        failed = player.play(game, blunder(site, game))
        assert -10 <= failed["puzzle"]["change"] < 0
        steps = play_carefully(site, player, player.replay(failed))["line"][game["start_steps"] :]
        assert len(steps) <= 4
        assert sum(step not in ("turn", "recycle") for step in steps) <= 2
    game = puzzle(player, variant)
    assert player.play(game, blunder(site, game))["puzzle"]["change"] < -10


def test_an_open_puzzle_allows_no_help_and_no_way_back(site, player):
    first = player.post("/games", json={"variant": "heart", "mode": "puzzle"})
    game = first.json()
    assert (first.status_code, game["allowed"], game["can_undo"]) == (201, [], False)
    assert game["start_steps"] == len(game["line"]) > 0
    before = site.snapshot(without=["rate_counters"])
    for answer in (
        *(player.act(game, action) for action in ("hint", "rewind", "undo")),
        player.ask_for_review(game),
        player.branch(game, 0),
        player.post(f"/games/{game['id']}/replay"),
        player.change(game, blunder(site, game), len(game["line"])),
    ):
        refusal(answer, 409, "help_refused")
    again = player.post("/games", json={"variant": "heart", "mode": "puzzle"})
    assert (again.status_code, again.json()) == (200, game)
    assert site.snapshot(without=["rate_counters"]) == before


@both_databases
def test_the_first_losing_step_fails_it_and_a_second_attempt_is_not_rated(site, player):
    game = puzzle(player)
    step = blunder(site, game)
    onward = str(legal_steps(apply(position_of(site, game), parse_step(step)))[0])
    failed = player.play_at_once(game, step, onward)
    end = failed["puzzle"]
    assert (end["state"], end["why"]["step"], end["why"]["at"]) == (
        "failed",
        step,
        len(game["line"]),
    )
    assert end["rating"] == 1500 + end["change"] == rating(player) < 1500
    refusal(player.act(failed, "undo", to=len(game["line"]) - 1), 422, "illegal_move")

    retry = player.replay(failed)
    assert (retry["line"], retry["puzzle"]["rated"]) == (game["line"], False)
    solved = player.play_at_once(retry, *solution(site, retry))
    assert (solved["puzzle"]["state"], solved["puzzle"]["rating"]) == ("solved", None)
    assert rating(player) == end["rating"]
    refusal(player.post(f"/games/{solved['id']}/challenge"), 403, "not_allowed")
    refusal(player.branch(solved, 0), 403, "not_allowed")


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_turning_cards_alone_solves_none(site, player, variant):
    for _ in range(4):
        game = puzzle(player, variant)
        position, steps = position_of(site, game), []
        while len(steps) < 60 and (step := pile_step(position)):
            position, steps = apply(position, step), [*steps, str(step)]
        game = player.play_at_once(game, *steps)
        assert game["puzzle"]["state"] != "solved"
        if game["puzzle"]["state"] == "open":
            play_carefully(site, player, game)


def test_after_a_merge_a_puzzle_that_the_guest_failed_is_not_rated_again(site, player):
    player.sign_up()
    own, guest = puzzle(player), site.visitor()
    game = puzzle(guest)
    failed = guest.play(game, blunder(site, game))["puzzle"]
    ok(guest.sign_in())
    assert player.reload(own)["puzzle"]["rated"] is False
    play_carefully(site, player, own)
    assert rating(player) == failed["rating"]


def test_any_winning_step_is_right(site):
    for choice in range(2):
        player = site.visitor()
        game = puzzle(player)
        position = position_of(site, game)
        winning = [step for step in legal_steps(position) if solve(apply(position, step))]
        assert player.play(game, str(winning[-choice]))["puzzle"]["state"] != "failed"


def test_the_plain_player_always_wins_only_if_every_choice_does():
    three_free = {15: "6h", 19: "6h", 20: "6h", 21: "6h"}
    assert not always_wins(position_with(HEART, three_free))
    assert always_wins(position_with(HEART, {19: "6h", 21: "6h", 24: "2h"}, deck="3h 2h"))
    assert not always_wins(position_with(HEART, {24: "2h"}, deck="3h 4h"))


def test_a_solution_that_was_looked_up_on_a_typed_copy_is_not_rated(site, player):
    game = puzzle(player)
    player.hint(player.start_deal(site.deal_of(game["id"])))
    assert play_carefully(site, player, game)["puzzle"]["rated"] is False
    assert rating(player) == 1500


@both_databases
def test_requests_at_once_give_one_puzzle_and_one_verdict(site, player):
    player.start()
    games = at_once(*[lambda: puzzle(player)] * 3)
    assert len({game["id"] for game in games}) == 1
    step = blunder(site, games[0])
    answers = at_once(*[lambda: player.act(games[0], "steps", step=step)] * 3)
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409]
    assert len(player.read("/me/ratings")["heart"]["history"]) == 1


def test_the_next_puzzle_suits_the_rating_and_its_deal_serves_nothing_else(site, solver_pool):
    with closing(Database(site.settings.database_url)) as database:
        stock = PuzzleStock(database, site.clock, Random(3), Event())
        for _ in range(4):
            stock.restock(solver_pool)
    player = site.visitor()
    for _ in range(5):
        play_carefully(site, player, puzzle(player))
    game = puzzle(player)
    had = "SELECT puzzle_id FROM puzzle_attempts"
    unseen = (
        f"SELECT id, mu FROM puzzles WHERE variant = 'heart' AND NOT is_easy AND id NOT IN ({had})"
    )
    for mu in (15, 35):
        game = player.play(game, blunder(site, game))
        site.query("UPDATE puzzle_attempts SET mu = :mu", mu=mu)
        before = set(site.query(unseen))
        game = puzzle(player)
        [given] = before - set(site.query(unseen))
        assert abs(given.mu - mu) == min(abs(row.mu - mu) for row in before)
    assert site.query("SELECT DISTINCT shelf FROM deals") == [(None,)]


@both_databases
def test_ratings_and_lessons_follow_a_merge_a_download_and_a_deletion(site, player):
    player.sign_up()
    own = play_carefully(site, player, puzzle(player))["puzzle"]["rating"]
    guest = site.visitor()
    for variant in ("heart", "heart", "pyramid"):
        game = puzzle(guest, variant)
        guests = guest.play(game, blunder(site, game))["puzzle"]["rating"]
    for each in (player, guest):
        play_carefully(site, each, each.start(mode="puzzle", lesson="covers"))
    play_carefully(site, guest, guest.start(mode="puzzle", lesson="twins"))
    ok(guest.sign_in())

    data = player.read("/me/export")
    assert {name: each["rating"] for name, each in data["ratings"].items()} == {
        "heart": own,
        "pyramid": guests,
    }
    assert sorted(each["lesson"] for each in data["lessons"]) == ["covers", "twins"]
    ok(player.request("DELETE", "/account", json={"password": PASSWORD}))
    assert (site.count("puzzle_attempts"), site.count("lessons_done")) == (0, 0)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"mode": "puzzle", "level": "hard"}, "leave level out"),
        ({"mode": "puzzle", "lesson": "nope"}, "are basics, covers"),
        ({"lesson": "basics"}, "set mode to puzzle"),
    ],
)
def test_a_bad_request_names_its_cause(site, player, fields, cause):
    answer = player.post("/games", json={"variant": "pyramid", **fields})
    assert cause in refusal(answer, 422, "bad_request")
    assert site.count("players") == 0


def test_the_review_page_of_an_open_puzzle_says_why_there_is_none(player):
    game = player.start(mode="puzzle")
    answer = player.page(f"/review/{game['id']}")
    assert (answer.status_code, "no help and no way back" in answer.text) == (409, True)


def test_new_puzzles_count_towards_the_limit_on_new_games(site, player):
    player.start()
    site.query("UPDATE rate_counters SET uses = 1000 WHERE key LIKE 'games:%'")
    refusal(player.post("/games", json={"variant": "heart", "mode": "puzzle"}), 429, "rate_limited")
