import json
from functools import partial

import pytest

from tests.support.client import at_once, ok, refusal
from tests.support.engines import both_databases
from tests.support.races import Room


@pytest.fixture
def room(site, player):
    return Room(player, site.visitor(), site.visitor())


def clear_some(site, player, game, cards):
    """Plays towards the win until that many cards have left the layout."""
    for step in site.winning_line(game["id"]):
        if game["layout"].count(None) >= cards:
            break
        game = player.play(game, step)
    return game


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
    site.clock.advance(minutes=10)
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
