"""Games that are dealt ahead, for play with no signal."""

import pytest

from app.play.practice import MOST_IN_HAND
from tests.support.client import at_once, ok, refusal
from tests.support.engines import both_databases
from tests.support.races import Room


def tried(player):
    return player.read("/daily/pyramid/today/leaderboard")["tried"]


def test_the_cards_are_given_to_the_games_own_player_in_every_mode(site, player):
    race, _ = Room(player, site.visitor()).begin(site)
    for game in (player.start("heart"), player.daily(), race):
        path = f"/games/{game['id']}/cards"
        assert player.read(path) == {"cards": str(site.deal_of(game["id"])).split()}
        assert None in player.reload(game)["deck"]["cards"]
        refusal(site.visitor().get(path), 404, "not_found")


@pytest.mark.parametrize("mode", ["practice", "daily"])
def test_a_game_in_hand_outlives_tidying_and_counts_from_its_first_step(site, player, mode):
    game = player.start(mode=mode, in_hand=True)
    site.clock.advance(hours=1)
    site.tidy()
    refusal(player.act(game, "steps", step="0"), 422, "illegal_move")
    assert (player.read("/games"), player.read("/me/stats"), tried(player)) == ([], [], 0)
    assert game["id"] not in player.page("/settings").text
    assert player.read("/me/export")["games"] == []

    game = player.play(game, "turn", "turn")
    assert (game["in_hand"], player.read("/games")) == (False, [game])
    assert (player.read("/me/stats")[0]["played"], tried(player)) == (1, mode == "daily")


def test_a_daily_in_hand_is_the_attempt_that_play_opens(player):
    held = player.daily(in_hand=True)
    assert player.daily(in_hand=True) == held
    assert player.daily() == player.daily(in_hand=True) == held | {"in_hand": False}
    assert tried(player) == 1


@both_databases
def test_a_try_is_counted_once_however_it_begins(site, player):
    player.sign_up()
    guest, other_tab = site.visitor(), site.visitor()
    other_tab.cookies = player.cookies
    held = player.daily(in_hand=True)
    at_once(lambda: player.play(held, "turn"), other_tab.daily)
    also_held = guest.daily(in_hand=True)
    ok(guest.sign_in())
    assert tried(player) == 1
    guest.play(also_held, "turn")
    assert site.query("SELECT tried FROM dailies") == [(1,)]


@both_databases
@pytest.mark.parametrize(
    ("arrival", "late"),
    [("2026-03-15T13:59Z", False), ("2026-03-15T14:00Z", True), ("2026-03-16T12:00Z", None)],
)
def test_the_arrival_of_a_win_decides_what_it_counts_as(site, player, arrival, late):
    game = player.daily(in_hand=True)
    site.clock.set(arrival)
    won = player.play_at_once(game, *site.winning_line(game["id"]))
    assert won["mode"] == player.reload(won)["mode"] == ("practice" if late is None else "daily")
    result = player.read("/daily/pyramid/2026-03-14")["result"]
    assert (result and result["late"]) == late
    assert site.query("SELECT tried FROM dailies") == [(late is False,)]


@both_databases
def test_a_daily_in_hand_that_was_never_played_is_tidied_after_a_week(site, player):
    unplayed, practice = player.daily(in_hand=True), player.start(in_hand=True)
    played = player.play(player.daily("heart", in_hand=True), "turn")
    for days, status in ((7, 200), (1, 404)):
        site.clock.advance(days=days)
        site.tidy()
        answers = [player.get(f"/games/{game['id']}") for game in (unplayed, practice, played)]
        assert [answer.status_code for answer in answers] == [status, 200, 200]


def test_tomorrows_daily_and_an_own_deal_are_never_in_hand(player):
    body = {"variant": "heart", "in_hand": True}
    refusal(
        player.post("/games", json=body | {"mode": "daily", "date": "2026-03-15"}), 404, "not_found"
    )
    refusal(player.post("/games", json=body | {"deal": "A 2"}), 422, "bad_request")


@both_databases
def test_past_the_limit_the_same_games_are_handed_out_again_in_turn(site, player):
    def ask():
        site.clock.advance(seconds=1)
        return player.start(in_hand=True)["id"]

    first = [ask() for _ in range(MOST_IN_HAND)]
    assert len(set(first)) == MOST_IN_HAND
    assert [ask(), ask()] == first[:2]


def test_a_game_in_hand_is_as_old_as_its_first_step_when_a_merge_picks_the_first_try(site, player):
    player.sign_up()
    held = player.daily(in_hand=True)
    guest = site.visitor()
    won = site.win_quickly(guest, guest.daily())
    site.clock.advance(hours=1)
    player.play(held, "turn")
    ok(guest.sign_in())
    assert [guest.reload(game)["first_try"] for game in (won, held)] == [True, False]


def test_a_dailys_challenge_opens_the_attempt_in_hand(site, player):
    won = site.win_quickly(player, player.daily())
    code = ok(player.post(f"/games/{won['id']}/challenge"))["code"]
    friend = site.visitor()
    held = friend.daily(in_hand=True)
    assert ok(friend.post(f"/challenges/{code}/game"))["id"] == held["id"]
