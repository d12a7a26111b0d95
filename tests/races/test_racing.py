import json
from functools import partial

import pytest

from tests.support.client import at_once, ok, refusal
from tests.support.engines import both_databases
from tests.support.races import Room, clear_some


@pytest.fixture
def room(site, player):
    return Room(player, site.visitor(), site.visitor())


def test_rivals_see_an_outline_and_counts_but_no_card_or_step(site, room):
    games = room.begin(site)
    game = clear_some(site, room.players[1], games[1], 3)
    view = room.view()
    assert view["racers"][1]["layout"] == [card is not None for card in game["layout"]]
    assert room.racers("cards_left", "moves")[1] == (28 - game["layout"].count(None), game["moves"])
    secrets = [game["id"], *game["line"], *games[0]["layout"]]
    assert not [secret for secret in secrets if f'"{secret}"' in json.dumps(view)]


def test_the_first_to_clear_wins_and_the_race_ends_when_all_are_done(site, room):
    first, second, third = zip(room.players, room.begin(site), strict=True)
    site.clock.advance(seconds=70)
    site.win_quickly(*second)
    site.clock.advance(seconds=5)
    site.win_quickly(*first)
    assert room.view()["phase"] == "running"
    assert ok(room.post(third[0], "give-up"))["phase"] == "finished"
    assert room.racers("state", "place", "time_ms") == [
        ("won", 2, 75_000),
        ("won", 1, 70_000),
        ("gave_up", 3, None),
    ]
    assert [member["wins"] for member in room.view()["members"]] == [0, 1, 0]
    refusal(third[0].act(third[1], "steps", step="turn"), 409, "finished")


@both_databases
def test_wins_at_one_instant_get_distinct_places(site, room):
    last_steps = [
        partial(player.play, *site.almost_win(player, game))
        for player, game in zip(room.players, room.begin(site), strict=True)
    ]
    at_once(*last_steps)
    assert sorted(room.racers("place")) == [(1,), (2,), (3,)]
    assert room.view()["phase"] == "finished"


@both_databases
def test_after_fifteen_minutes_fewer_cards_left_ranks_higher(site, room):
    games = room.begin(site)
    leader = clear_some(site, room.players[2], games[2], 4)
    site.stop()
    site.start()
    site.clock.advance(minutes=14, seconds=59)
    leader = room.players[2].play(leader, leader["legal"][0])
    assert room.racers("place") == [(None,)] * 3
    site.clock.advance(seconds=1)
    assert room.racers("place") == [(2,), (2,), (1,)]
    for action, fields in [("steps", {"step": "turn"}), ("undo", {}), ("hint", {})]:
        refusal(room.players[2].act(leader, action, **fields), 409, "finished")
    page = room.players[2].page(f"/play/{leader['id']}")
    assert page.headers["location"] == f"/race/{room.code}"


def test_there_is_no_help_until_the_race_ends_and_replay_undoes(site, player):
    rival = site.visitor()
    room = Room(player, rival)
    game, theirs = room.begin(site)
    game = player.undo(player.play(game, "turn", "turn", "turn"))
    for action in ("hint", "rewind"):
        refusal(player.act(game, action), 409, "help_refused")
    again = player.post(f"/games/{game['id']}/replay")
    assert (again.status_code, again.json()["id"], again.json()["line"]) == (200, game["id"], [])

    won = site.win_quickly(player, game)
    own_deal = {"variant": "pyramid", "deal": str(site.deal_of(game["id"]))}
    site.clock.advance(seconds=119)
    refusal(player.ask_for_review(won), 409, "sealed")
    refusal(player.branch(won, 0), 409, "sealed")
    refusal(player.post(f"/games/{won['id']}/challenge"), 409, "sealed")
    refusal(player.post(f"/games/{won['id']}/replay"), 409, "finished")
    refusal(site.visitor().post("/games", json=own_deal), 409, "sealed")

    ok(room.post(rival, "leave"))
    assert player.review(won)["par"] == room.view()["par"]
    assert rival.hint(rival.replay(theirs))["status"] == "step"


@both_databases
def test_the_race_goes_on_without_its_host_and_a_latecomer_is_in_the_rematch(site, room):
    host, second, third = room.players
    games = room.begin(site)
    ok(room.post(host, "leave"))
    latecomer = site.visitor()
    assert ok(room.post(latecomer, "join"))["phase"] == "running"
    refusal(room.post(latecomer, "game"), 403, "not_allowed")
    assert ok(room.post(latecomer, "start"))["round"] == 1
    site.win_quickly(second, games[1])
    site.win_quickly(third, games[2])
    refusal(room.post(latecomer, "game"), 409, "finished")

    room.players = [second, third, latecomer]
    taps = at_once(*(partial(room.post, each, "start") for each in room.players))
    assert [ok(answer)["round"] for answer in taps] == [2, 2, 2]
    site.clock.advance(seconds=5)
    layouts = {tuple(game["layout"]) for game in room.seat_everyone()}
    assert len(layouts) == 1
    assert tuple(games[0]["layout"]) not in layouts


def test_someone_who_never_comes_is_waited_for_a_minute(site, room):
    ok(room.post(room.players[0], "start"))
    site.clock.advance(seconds=5)
    for player in room.players[:2]:
        site.win_quickly(player, ok(room.post(player, "game")))
    site.clock.advance(seconds=59)
    assert room.view()["phase"] == "running"
    site.clock.advance(seconds=1)
    assert room.view()["phase"] == "finished"
    assert room.racers("state", "place")[2] == ("absent", None)


@both_databases
def test_after_a_persons_win_the_rest_have_two_minutes(site, room):
    """Scenario: a losing racer closes the tab."""
    winner, slow, gone = room.players
    games = room.begin(site)
    site.clock.advance(seconds=100)
    site.win_quickly(winner, games[0])
    site.clock.advance(seconds=119)
    late = clear_some(site, slow, games[1], 1)
    assert (room.view()["phase"], late["closes_at"]) == ("running", room.view()["ends_at"])
    site.clock.advance(seconds=1)
    assert room.racers("place") == [(1,), (2,), (3,)]
    refusal(gone.act(games[2], "steps", step="turn"), 409, "finished")


@both_databases
def test_the_host_ends_a_race_and_the_rooms_wins_agree_with_its_places(site, room):
    """Scenario: nobody clears the deal."""
    host, leader, _ = room.players
    games = room.begin(site)
    game = clear_some(site, leader, games[1], 2)
    assert "Only the host" in refusal(room.post(leader, "end"), 403, "not_allowed")
    assert ok(room.post(host, "end"))["phase"] == "finished"
    refusal(leader.act(game, "steps", step="turn"), 409, "finished")
    assert (room.racers("place"), room.members("wins")) == ([(2,), (1,), (2,)], [0, 1, 0])

    room.begin(site)
    ok(room.post(host, "end"))
    assert (room.racers("place"), room.members("wins")) == ([(1,)] * 3, [0, 1, 0])


@both_databases
def test_nobody_waits_for_one_who_leaves_in_the_countdown_and_nobody_races_alone(site, room):
    """Scenarios: one of three leaves in the countdown; the only rival does."""
    host, second, third = room.players
    ok(room.post(host, "start"))
    ok(room.post(second, "leave"))
    assert room.racers("seat", "is_you") == [(0, True), (1, False)]
    ok(room.post(third, "leave"))
    assert (room.view()["phase"], room.view()["round"]) == ("lobby", 0)

    for player in (second, third):
        ok(room.post(player, "join"))
    ok(room.post(host, "start"))
    ok(room.post(third, "leave"))
    site.clock.advance(seconds=5)
    for player in (host, second):
        site.win_quickly(player, ok(room.post(player, "game")))
    assert room.view()["phase"] == "finished"
    ok(room.post(second, "start"))
    assert ok(room.post(host, "end"))["round"] == 1


@both_databases
@pytest.mark.parametrize("ahead", ["guest", "account"])
def test_of_two_seats_that_become_one_players_the_one_with_the_progress_stays(site, room, ahead):
    """Scenario: sign in mid-race to an account that is seated in the same race."""
    guest, account, rival = room.players
    account.sign_up()
    games = room.begin(site)
    at = ["guest", "account"].index(ahead)
    played = clear_some(site, room.players[at], games[at], 2)
    ok(guest.sign_in())
    assert ok(room.post(guest, "game"))["id"] == played["id"]
    assert room.racers("seat", "is_you") == [(at, True), (2, False)]
    refusal(guest.act(games[1 - at], "steps", step="turn"), 409, "finished")
    site.win_quickly(guest, played)
    site.win_quickly(rival, games[2])
    assert room.view()["phase"] == "finished"


def test_a_match_of_three_races_gives_twenty_players_one_champion(site, player):
    room = Room(player, *(site.visitor() for _ in range(19)), rounds=3)
    everyone = list(room.players)
    names = room.members("name")
    latecomer, dropout = site.visitor(), everyone[2]

    def race(*winners):
        games = dict(zip(room.players, room.begin(site), strict=True))
        for winner in winners:
            site.clock.advance(seconds=1)
            site.win_quickly(winner, games[winner])

    race(dropout, everyone[5], everyone[7])
    ok(room.post(latecomer, "join"))
    assert {entry["points"] for entry in room.view()["match"]["entries"]} == {0}
    site.clock.advance(minutes=2)
    refusal(player.patch(room.path, json={"rounds": 5}), 403, "not_allowed")

    room.players.append(latecomer)
    race(latecomer, everyone[7], everyone[5])
    ok(room.post(dropout, "leave"))
    room.players.remove(dropout)
    ok(room.post(player, "end"))
    assert "host" in refusal(room.post(latecomer, "start"), 403, "not_allowed")
    assert not room.view()["match"]["is_over"]

    race(latecomer, everyone[7], everyone[5])
    site.clock.advance(minutes=2)
    seen = [room.view(each)["match"] for each in [*everyone, latecomer, site.visitor()]]
    tables = [[(e["rank"], e["name"], e["points"]) for e in each["entries"]] for each in seen]
    assert all(each["is_over"] for each in seen)
    assert tables == [tables[0]] * 22
    assert tables[0][:2] == [(1, names[7], 18 + 20 + 19), (2, names[5], 19 + 19 + 18)]
    assert tables[0][-2:] == [(20, room.members("name")[-1], 21 + 20), (21, names[2], 20 + 18)]
    assert seen[7]["entries"][0]["is_you"]

    assert ok(player.patch(room.path, json={"rounds": 2}))["match"]["rounds"] == 3
    new = ok(room.post(player, "start"))["match"]
    assert (new["round"], new["rounds"], new["entries"][0]["points"]) == (1, 2, 0)


@both_databases
def test_equal_points_go_to_the_better_place_in_the_last_race(site, player):
    rival = site.visitor()
    room = Room(player, rival, rounds=2)
    for at in (0, 1):
        site.win_quickly(room.players[at], room.begin(site)[at])
        ok(room.post(player, "end"))
    entries = room.view()["match"]["entries"]
    assert [(e["rank"], e["is_you"], e["points"]) for e in entries] == [(1, False, 3), (2, True, 3)]


@both_databases
def test_signing_in_mid_match_keeps_the_better_seats_points_and_the_host_can_end_it(site, player):
    account, rival = site.visitor(), site.visitor()
    account.sign_up()
    room = Room(player, account, rival, rounds=5)
    for _ in range(2):
        site.win_quickly(player, room.begin(site)[0])
        site.clock.advance(minutes=2)
        assert not room.view(rival)["can_start"]
    ok(player.sign_in())
    refusal(room.post(rival, "end-match"), 403, "not_allowed")
    match = ok(room.post(player, "end-match"))["match"]
    assert match["is_over"]
    assert [(each["is_you"], each["points"]) for each in match["entries"]] == [
        (True, 6),
        (False, 4),
    ]


@both_databases
def test_a_match_that_is_ended_after_its_first_race_has_a_champion(site, player):
    rival = site.visitor()
    room = Room(player, rival, rounds=3)
    site.win_quickly(rival, room.begin(site)[1])
    ok(room.post(player, "give-up"))
    assert ok(room.post(player, "end-match"))["match"]["is_over"]
    assert [(entry["is_you"], entry["points"]) for entry in room.view()["match"]["entries"]] == [
        (False, 2),
        (True, 1),
    ]
    ok(player.patch(room.path, json={"rounds": 1}))
    assert ok(room.post(player, "start"))["match"] is None


@both_databases
@pytest.mark.parametrize("when", ["after winning", "between races", "in the countdown", "racing"])
def test_a_leader_who_is_removed_is_out_of_the_points(site, player, when):
    leader, third = site.visitor(), site.visitor()
    room = Room(player, leader, third, rounds=3)
    host_name, _, third_name = room.members("name")

    def remove_if(moment):
        if moment == when:
            ok(room.remove(player, 1))

    games = room.begin(site)
    site.win_quickly(leader, games[1])
    remove_if("after winning")
    site.win_quickly(third, games[2])
    ok(room.post(player, "give-up"))
    remove_if("between races")
    ok(room.post(player, "start"))
    remove_if("in the countdown")
    site.clock.advance(seconds=5)
    remove_if("racing")
    site.win_quickly(third, ok(room.post(third, "game")))
    ok(room.post(player, "give-up"))
    assert ok(room.post(player, "end-match"))["match"]["is_over"]
    assert room.points() == [(third_name, 2 + 2), (host_name, 1 + 1)]


def test_a_removed_computer_loses_its_points_but_a_decided_match_stands(site, player):
    champion = site.visitor()
    room = Room(player, champion, rounds=3)
    room.add_bots("expert")
    games = room.begin(site)
    site.clock.advance(minutes=5)
    site.win_quickly(champion, games[1])
    ok(room.post(player, "give-up"))
    host_name, champion_name, bot_name = room.members("name")
    assert room.points()[0] == (bot_name, 3)
    ok(room.remove(player, 2))
    ok(room.post(player, "end-match"))
    ok(room.remove(player, 1))
    assert room.points() == [(champion_name, 2), (host_name, 1)]


def test_anyone_ends_a_race_in_which_only_the_long_gone_are_playing(site, room):
    host, second, gone = room.players
    room.begin(site)
    ok(room.post(gone, "here"))
    for player in (host, second):
        ok(room.post(player, "give-up"))
    site.clock.advance(seconds=59)
    refusal(room.post(second, "end"), 403, "not_allowed")
    site.clock.advance(seconds=1)
    assert ok(room.post(second, "end"))["phase"] == "finished"


@both_databases
def test_a_rematch_ends_a_race_whose_last_racer_is_away(site, room):
    host, second, gone = room.players
    games = room.begin(site)
    site.win_quickly(second, games[1])
    ok(room.post(host, "give-up"))
    ok(room.post(gone, "here"))
    site.clock.advance(seconds=59)
    assert room.racers("is_away") == [(False,), (False,), (True,)]
    assert ok(room.post(host, "start"))["round"] == 1
    site.clock.advance(seconds=1)
    assert not room.view(gone)["can_start"]
    assert ok(room.post(second, "start"))["round"] == 2
    assert room.members("wins") == [0, 1, 0]
    refusal(gone.act(games[2], "steps", step="turn"), 409, "finished")
