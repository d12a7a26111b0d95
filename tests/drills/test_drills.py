"""A loss becomes a drill, which returns in disguise until it is learnt."""

from dataclasses import replace
from itertools import islice

import pytest

from app.drills import service
from app.engine.position import start
from app.engine.rules import apply, replay
from app.engine.steps import Removal, parse_line, parse_step
from app.engine.variants import HEART, PYRAMID
from app.search.worker import GaveUp
from app.solver.solve import solve
from app.solver.stopping import OutOfTime
from app.solver.why import find_loss
from app.web.waiting import overloaded
from tests.support.client import PASSWORD, at_once, ok, refusal
from tests.support.deals import line_into_stuck, with_two_exchanged
from tests.support.engines import both_databases
from tests.support.losses import lose, losing_line, lost_games, winnable_deals
from tests.support.puzzles import losing_step, play_carefully, position_of, solution


def ask(player, variant="heart", **fields):
    return player.post(
        "/games", json={"variant": variant, "mode": "puzzle", "source": "mistakes", **fields}
    )


def drill(player, variant="heart"):
    return ok(ask(player, variant))


def known(site, player, variant="heart"):
    """How many losses are counted and how many drills are due, once the background work is done."""
    site.analyse_losses()
    insights = player.read("/me/insights")[variant]
    return sum(each["count"] for each in insights["losses"]), insights["drills_due"]


def loss_in(deal, line):
    return find_loss(start(deal), parse_line(" ".join(line)))


def unseen_losses(skip=0):
    for deal in islice(winnable_deals(PYRAMID), skip, None):
        line = ["turn"] * 23
        deal = replace(deal, passes=1)
        if solve(start(deal)) and (loss := loss_in(deal, line)) and loss.kind == "unseen":
            yield deal, line


def take_challenge(site, player, deal):
    friend = site.visitor()
    won = site.win_quickly(friend, friend.start_deal(deal))
    code = ok(friend.post(f"/games/{won['id']}/challenge"))["code"]
    return ok(player.post(f"/challenges/{code}/game"))


class WatchedPool:
    """Notes the deal of each search, and first calls `before` with it."""

    def __init__(self, pool, before=lambda deal: None):
        self.deals = []
        self._pool = pool
        self._before = before

    def run(self, job, deal, line):
        self.deals.append(deal)
        self._before(deal)
        return self._pool.run(job, deal, line)


def mirrored(variant, step):
    def place(text):
        if not text.isdigit():
            return text
        slot = variant.slots[int(text)]
        width = max(each.left for each in variant.slots)
        places = [(each.row, each.left) for each in variant.slots]
        return str(places.index((slot.row, width - slot.left)))

    return str(parse_step("+".join(map(place, step.split("+")))))


@pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=lambda each: each.name)
def test_each_drill_can_be_won_and_its_original_move_loses_in_disguise_too(
    open_site, variant, request
):
    site = open_site(rate_limits=False)
    for deal, line in lost_games(variant, request.config.option.drills // 2):
        player = site.visitor()
        lose(player, deal, line)
        site.analyse_losses()
        pictures = set()
        for attempt in range(3):
            game = drill(player, variant.name)
            if attempt == 0:
                assert game["line"] == line[: game["start_steps"]]
                fatal = line[game["start_steps"]]
            position = position_of(site, game)
            assert replay(
                position.deal, parse_line(" ".join(game["line"] + solution(site, game)))
            ).is_won
            assert solve(apply(position, parse_step(fatal))) is None
            assert player.play(game, fatal)["puzzle"]["state"] == "failed"
            pictures.add(tuple(card.rank for card in position.deal.deck))
            fatal = mirrored(variant, fatal)
        assert len(pictures) == 3
        player.close()


@both_databases
def test_a_drill_returns_after_a_day_or_three_and_two_solves_running_retire_it(site, player):
    lose(player, *lost_games(HEART, 1)[0])
    assert known(site, player) == (1, 1)
    for solves, days in ((True, 3), (False, 1), (True, 3)):
        game = drill(player)
        game = (
            play_carefully(site, player, game)
            if solves
            else player.play(game, losing_step(site, game))
        )
        assert game["puzzle"]["drill"]["returns_in_days"] == days
        assert (game["puzzle"]["rated"], game["stars"]) == (False, None)
        again = play_carefully(site, player, player.replay(game))
        assert again["puzzle"]["drill"]["returns_in_days"] is None
        site.clock.advance(days=days, seconds=-1)
        assert known(site, player) == (1, 0)
        site.clock.advance(seconds=1)
        assert known(site, player) == (1, 1)
    assert "1 drill is due" in player.page("/").text
    assert play_carefully(site, player, drill(player))["puzzle"]["drill"]["retired"]
    site.clock.advance(days=30)
    assert known(site, player) == (1, 0)
    refusal(ask(player), 404, "not_found")
    assert "is due" not in player.page("/").text
    assert player.read("/me/ratings")["heart"]["history"] == []
    assert [record["played"] for record in player.read("/me/stats")] == [1]


def test_the_next_removal_decides_and_one_that_is_due_comes_first(site, player):
    for deal, line in lost_games(HEART, 2):
        lose(player, deal, line)
    site.analyse_losses()
    first = drill(player)
    solved = play_carefully(site, player, first)
    taken = parse_line(" ".join(solved["line"][first["start_steps"] :]))
    assert [isinstance(step, Removal) for step in taken] == [False] * (len(taken) - 1) + [True]
    second = drill(player)
    assert second["puzzle"]["drill"]["disguised"] is False
    assert site.deal_of(second["id"]) != site.deal_of(first["id"])


@both_databases
def test_a_drill_is_help_and_neither_it_nor_a_puzzle_blocks_the_other(site, player):
    game = player.start("heart", level="hard")
    lost = player.play_at_once(game, *line_into_stuck(site.deal_of(game["id"])))
    assert known(site, player) == (1, 1)
    assert not player.reload(lost)["assisted"]
    puzzle = player.start("heart", mode="puzzle")
    answers = at_once(*[lambda: ask(player)] * 3)
    assert sorted(answer.status_code for answer in answers) == [200, 200, 201]
    [opened] = {answer.json()["id"] for answer in answers}
    assert player.start("heart", mode="puzzle")["id"] == puzzle["id"] != opened
    refusal(player.act(drill(player), "hint"), 409, "help_refused")
    assert site.win_quickly(player, player.replay(lost))["assisted"]


def test_a_loss_counts_if_it_was_undone_rewound_or_left_for_a_day(site):
    deal, line = lost_games(HEART, 1)[0]
    lost = line[: loss_in(deal, line).at + 1]
    undoes, rewinds, leaves, goes_on, is_winning = (site.visitor() for _ in range(5))
    undoes.start_deal(deal, *line, 0)
    rewinds.rewind(rewinds.start_deal(deal, *lost))
    assert leaves.start_deal(deal, *lost)["status"] == "playing"
    game = goes_on.start_deal(deal, *lost)
    is_winning.start_deal(deal, *lost[:-1])
    site.clock.advance(hours=23)
    goes_on.play(game, game["legal"][0])
    everyone = (undoes, rewinds, leaves, goes_on, is_winning)
    assert [known(site, each)[0] for each in everyone] == [1, 1, 0, 0, 0]
    site.clock.advance(hours=1)
    assert [known(site, each)[0] for each in everyone] == [1, 1, 1, 0, 0]
    assert site.query("SELECT count(analyse_at), count(lost_line) FROM games") == [(1, 0)]


def test_a_game_counts_once_and_the_same_mistake_in_a_replay_is_no_second_drill(site, player):
    deal, line = lost_games(HEART, 1)[0]
    game = lose(player, deal, line)
    assert known(site, player) == (1, 1)
    game = player.play_at_once(player.undo(game, to=0), *line)
    at = loss_in(deal, line).at + 1
    player.play_at_once(ok(player.branch(game, at)), *line[at:])
    assert known(site, player) == (1, 1)
    player.play_at_once(player.replay(game), *line)
    assert known(site, player) == (2, 1)


def test_an_unseen_loss_a_puzzle_and_a_lesson_leave_nothing(site, player):
    assert player.rewind(lose(player, *next(unseen_losses())))["why"]["kind"] == "unseen"
    for fields in ({}, {"lesson": "twins"}):
        game = player.start(mode="puzzle", **fields)
        game = player.play(game, losing_step(site, game))
        player.rewind(game)
    site.clock.advance(days=2)
    assert known(site, player, "pyramid") == (0, 0)
    refusal(ask(player, "pyramid"), 404, "not_found")


@both_databases
def test_a_daily_leaves_nothing_while_it_is_sealed_or_can_give_a_result(site, player):
    winner, typist = site.visitor(), site.visitor()
    game = player.daily("heart")
    deal = site.deal_of(game["id"])
    line = line_into_stuck(deal)
    player.play_at_once(game, *line)
    site.win_quickly(winner, winner.replay(winner.play_at_once(winner.daily("heart"), *line)))
    assert known(site, player) == known(site, winner) == (0, 0)
    refusal(ask(winner), 404, "not_found")
    site.clock.set(game["sealed_until"])
    lose(typist, deal, line)
    assert [known(site, each) for each in (player, winner, typist)] == [(0, 0), (1, 1), (0, 0)]
    site.clock.advance(hours=22)
    assert known(site, player) == known(site, typist) == (1, 1)


@both_databases
def test_a_challenge_hides_its_deals_mistakes_until_it_is_won(site, player):
    deal, line = lost_games(HEART, 1)[0]
    lose(player, deal, line)
    assert known(site, player) == (1, 1)
    taken = take_challenge(site, player, deal)
    copy = with_two_exchanged(deal)
    lose(player, copy, line_into_stuck(copy))
    assert known(site, player) == (0, 0)
    assert player.read("/me/export")["drills"] == []
    assert "is due" not in player.page("/").text
    refusal(ask(player), 404, "not_found")
    site.win_quickly(player, taken)
    site.clock.advance(days=1)
    assert known(site, player) == (2, 2)


@pytest.mark.parametrize(("failure", "later"), [(GaveUp, (0, 0)), (OutOfTime, (1, 1))])
def test_a_search_that_gives_up_leaves_nothing_and_a_starved_one_is_retried(
    site, player, failure, later
):
    class FailingPool:
        def run(self, *_job):
            raise failure

    lose(player, *lost_games(HEART, 1)[0])
    site.services.losses.analyse_next(FailingPool())
    assert known(site, player) == (0, 0)
    site.clock.advance(minutes=10)
    assert known(site, player) == later


def test_a_rewind_does_not_hide_that_a_copy_is_at_stake(site, player):
    deal, _ = lost_games(HEART, 1)[0]
    take_challenge(site, player, deal)
    site.clock.advance(minutes=1)
    copy = with_two_exchanged(deal)
    player.rewind(lose(player, copy, line_into_stuck(copy)))
    assert known(site, player) == (0, 0)


@both_databases
def test_a_copys_drill_waits_for_a_later_challenge_and_its_review_is_help_there(site, player):
    deal, _ = lost_games(HEART, 1)[0]
    copy = with_two_exchanged(deal)
    lose(player, copy, line_into_stuck(copy))
    site.analyse_losses()
    game = drill(player)
    game = player.play(game, losing_step(site, game))
    site.clock.advance(days=1)
    taken = take_challenge(site, player, deal)
    refusal(ask(player), 404, "not_found")
    assert known(site, player)[1] == 0
    assert not player.reload(taken)["assisted"]
    player.review(game)
    assert player.reload(taken)["assisted"]
    assert player.replay(game)["typed"]
    site.win_quickly(player, taken)
    assert drill(player)["typed"]


def test_a_solve_before_the_drill_is_due_neither_retires_nor_moves_it(site, player):
    lose(player, *lost_games(HEART, 1)[0])
    site.analyse_losses()
    play_carefully(site, player, drill(player))
    site.clock.advance(days=2)
    early = play_carefully(site, player, drill(player))["puzzle"]["drill"]
    assert (early["retired"], early["returns_in_days"]) == (False, None)
    site.clock.advance(days=1)
    assert known(site, player) == (1, 1)
    assert play_carefully(site, player, drill(player))["puzzle"]["drill"]["retired"]


def test_an_unseen_loss_does_not_hide_a_later_mistake_in_the_same_game(site, player):
    # The earlier deals have no such mistake, which is slow to prove.
    deal, line = next(each for each in unseen_losses(skip=22) if losing_line(each[0]))
    game = player.undo(lose(player, deal, line), to=0)
    player.play_at_once(game, *losing_line(deal))
    assert known(site, player, "pyramid") == (1, 1)


def test_a_search_that_kills_its_process_holds_up_no_other_game(site, player, solver_pool):
    for deal, line in lost_games(HEART, 3):
        site.clock.advance(seconds=1)
        lose(player, deal, line)

    def fail_the_latest(searched):
        if searched == deal:
            raise overloaded()

    while site.services.losses.analyse_next(WatchedPool(solver_pool, fail_the_latest)):
        pass
    assert site.count("mistakes") == 2


@both_databases
def test_workers_share_the_queue_and_search_each_game_once(site, open_site, player, solver_pool):
    lost = [lose(player, deal, line) for deal, line in lost_games(HEART, 2)]
    other_site, other = open_site(), WatchedPool(solver_pool)

    def work_meanwhile(_deal):
        while other_site.services.losses.analyse_next(other):
            pass

    first = WatchedPool(solver_pool, work_meanwhile)
    site.services.losses.analyse_next(first)
    player.undo(lost[0], to=0)
    work_meanwhile(None)
    assert (len(first.deals), len(other.deals)) == (1, 1)
    assert known(site, player) == (2, 2)


def test_a_retired_drill_makes_room_before_a_live_one(site, player, monkeypatch):
    monkeypatch.setattr(service, "MOST_KEPT", 2)
    first, second = lost_games(HEART, 2)
    for game in (first, first, second):
        lose(player, *game)
        site.analyse_losses()
    assert known(site, player) == (2, 2)


@both_databases
def test_the_newest_drills_follow_a_merge_a_download_and_a_deletion(site, player, monkeypatch):
    assert service.MOST_KEPT == 200
    monkeypatch.setattr(service, "MOST_KEPT", 2)
    player.sign_up()
    guest = site.visitor()
    lost = []
    for each, game in zip([player] * 3 + [guest], lost_games(HEART, 4), strict=True):
        lost.append(lose(each, *game)["id"])
        site.analyse_losses()
    assert known(site, player) == (2, 2)
    opened = drill(guest)
    ok(guest.sign_in())
    assert [each["game"] for each in player.read("/me/export")["drills"]] == lost[2:]
    assert drill(player)["id"] == opened["id"]
    ok(player.request("DELETE", "/account", json={"password": PASSWORD}))
    assert site.count("mistakes") == 0


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"mode": "practice"}, "set mode to puzzle"),
        ({"lesson": "covers"}, "leave lesson out"),
        ({"source": None, "cause": "wrong_twin"}, "set source to mistakes"),
        ({"source": "wins"}, "source"),
        ({"cause": "bad luck"}, "cause"),
    ],
)
def test_a_bad_request_names_its_cause(player, fields, cause):
    assert cause in refusal(ask(player, **fields), 422, "bad_request")


def test_a_visitor_with_no_losses_gets_empty_states_and_no_guest(site, player):
    refusal(ask(player), 404, "not_found")
    empty = {"losses": [], "drills_due": 0, "form": [], "improved": []}
    assert player.read("/me/insights") == {"pyramid": empty, "heart": empty}
    assert "come back here later, as drills" in player.page("/puzzles", follow_redirects=True).text
    assert site.count("players") == 0
    player.play(player.start(), "turn")
    assert "needs to see 5 more mistakes" in player.page("/statistics").text
