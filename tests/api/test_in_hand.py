"""Games that are dealt ahead, for play with no signal."""

import pytest
from sqlalchemy import event

from app.play.hand import MOST_IN_HAND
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


def stock_shelf(site, count):
    other = site.visitor()
    return [other.start("heart")["layout"] for _ in range(count)]


def ask_for_hand(player, count, dailies=("pyramid", "heart")):
    body = {"dailies": dailies, "practice": [{"variant": "heart", "count": count}]}
    return ok(player.post("/hand", json=body))["games"]


@both_databases
def test_one_request_deals_the_dailies_and_as_many_new_deals_as_the_shelf_has(site, player):
    layouts = stock_shelf(site, 3)
    begun = player.play(player.daily(), "turn")
    hand = ask_for_hand(player, 2) + ask_for_hand(player, 5, dailies=[])
    games = [each["game"] for each in hand]
    assert sorted(game["layout"] for game in games if not game["date"]) == sorted(layouts)
    assert [game for game in games if not game["in_hand"]] == [begun]
    assert player.daily("heart")["id"] in [game["id"] for game in games]
    assert len(games) == 5
    for each in hand:
        assert each["details"]["cards"] == str(site.deal_of(each["game"]["id"])).split()


def test_an_empty_shelf_gives_one_deal_and_each_deal_counts_against_the_limit(site, player):
    assert len(ask_for_hand(player, 10, dailies=[])) == 1
    stock_shelf(site, 3)
    site.query("UPDATE rate_counters SET uses = 999 WHERE key LIKE 'games:%'")
    body = {"practice": [{"variant": "heart", "count": 2}]}
    refusal(player.post("/hand", json=body), 429, "rate_limited")
    assert site.query("SELECT count(*) FROM games WHERE in_hand") == [(1,)]


@both_databases
def test_a_replay_under_the_clients_id_is_made_once_and_only_from_its_own_game(site, player):
    game = player.play(player.start(), "turn")
    path, body = f"/games/{'a' * 20}", {"replay_of": game["id"], "replaces": False}
    stranger = site.visitor()
    theirs = stranger.start()
    refusal(stranger.put(path, json=body), 404, "not_found")
    assert [player.put(path, json=body).status_code for _ in range(2)] == [201, 200]
    refusal(stranger.put(path, json={"replay_of": theirs["id"]}), 404, "not_found")
    refusal(player.put("/games/mine", json=body), 422, "bad_request")

    player.play(player.read(path), "turn", "turn")
    assert [each["game"]["moves"] for each in player.page_data("/")["games"]] == [2, 1]


def test_a_race_that_is_on_gets_no_second_game(site, player):
    race, _ = Room(player, site.visitor()).begin(site)
    refusal(player.put(f"/games/{'a' * 20}", json={"replay_of": race["id"]}), 422, "bad_request")


def record_statements(site):
    """All but each `BEGIN`."""
    statements = []

    @event.listens_for(site.services.database.engine, "before_cursor_execute")
    def record(_conn, _cursor, statement, *_):
        if not statement.startswith("BEGIN"):
            statements.append(statement)

    return statements


@both_databases
def test_a_returning_players_home_and_hand_take_eleven_statements(site, player):
    stock_shelf(site, 4)
    site.win_quickly(player, player.daily())
    player.play(player.daily("heart"), "turn")
    player.play(player.start("heart"), "turn")
    site.clock.advance(hours=27)
    for variant in ("pyramid", "heart"):
        site.visitor().daily(variant)

    statements = record_statements(site)
    assert player.page("/").text.count('href="/review/') == 2
    assert len(ask_for_hand(player, 3)) == 5
    assert len(statements) <= 11
