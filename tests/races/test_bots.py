"""Computer rivals, and the public rooms of Race now."""

import json
from functools import partial
from statistics import median

import pytest

from app.engine.position import start
from app.engine.rules import replay
from app.engine.steps import count_moves, parse_step
from app.engine.variants import HEART, PYRAMID
from app.races.bots import Bot, plan_run
from app.solver.solve import solve
from tests.support.client import at_once, ok, refusal
from tests.support.deals import deal_with
from tests.support.engines import both_databases, only_postgres
from tests.support.races import Room, hear_room


def runs(variant, strength):
    for seed in range(20):
        deal = deal_with(variant, {}, seed=seed)
        if line := solve(start(deal)):
            yield deal, json.loads(plan_run(deal, line, Bot(strength, 1)))


def finish_of(site, bot=0):
    """The seconds that a computer rival of the latest race will take, which no player is told."""
    rows = site.query("SELECT run FROM racers WHERE run IS NOT NULL ORDER BY race_id DESC, seat")
    return json.loads(rows[bot][0])[-1][0] / 1000


@pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=lambda variant: variant.name)
def test_every_run_is_a_legal_win_with_undos_at_a_human_pace(variant):
    seconds = {}
    for strength in ("beginner", "regular", "expert"):
        for deal, frames in runs(variant, strength):
            line, before = [], 0
            for ms, change, shape, moves in frames:
                line = line[:-1] if change == "undo" else [*line, parse_step(change)]
                assert (replay(deal, line).shape, count_moves(line)) == (shape, moves)
                assert ms - before > 50
                before = ms
            assert [shape for _, _, shape, _ in frames].index(0) == len(frames) - 1
            assert "undo" in [change for _, change, _, _ in frames]
            seconds.setdefault(strength, []).append(before / 1000)
    assert 300 < min(seconds["beginner"]) <= max(seconds["beginner"]) < 900
    assert median(seconds["expert"]) < median(seconds["regular"]) < min(seconds["beginner"])
    assert variant is HEART or 80 < median(seconds["expert"]) < 110


@both_databases
def test_a_computer_rival_follows_the_clock_and_is_placed_by_its_time(site, player):
    room = Room(player)
    room.add_bots("expert", "beginner")
    assert room.members("name")[1:] == ["Computer (expert)", "Computer 2 (beginner)"]
    [game] = room.begin(site)
    assert room.racers("is_bot", "moves") == [(False, 0), (True, 0), (True, 0)]

    site.clock.advance(seconds=finish_of(site) - 0.01)
    with room.socket(player) as socket:
        shown = json.dumps(hear_room(socket)) + player.page(f"/race/{room.code}").text
    assert '"turn"' not in shown
    _, expert, beginner = room.view()["racers"]
    assert (expert["state"], expert["time_ms"]) == ("playing", None)
    assert 0 < expert["cards_left"] <= 2 < beginner["cards_left"] < 28

    site.clock.advance(minutes=2, seconds=1)
    assert room.racers("state", "place") == [("playing", None), ("won", 1), ("playing", None)]
    site.win_quickly(player, game)
    assert (room.view()["phase"], room.members("wins")) == ("finished", [0, 1, 0])
    assert room.racers("place") == [(2,), (1,), (3,)]
    assert room.racers("time_ms")[2] == (round(finish_of(site, 1) * 1000),)
    assert player.read("/me/export")["races"][0]["place"] == 2
    assert (site.count("players"), site.count("games")) == (1, 1)

    room.begin(site)
    site.clock.advance(seconds=30)
    ok(room.post(player, "end"))
    at_the_end = room.view()["racers"]
    site.clock.advance(minutes=20)
    assert room.view()["racers"] == at_the_end
    assert at_the_end[1]["state"] == "playing"


def test_only_the_host_adds_or_removes_a_computer_rival_and_only_between_races(site, player):
    friend = site.visitor()
    room = Room(player, friend)
    add = partial(room.post, action="bots", strength="regular")
    assert "Only the host" in refusal(add(friend), 403, "not_allowed")
    assert "beginner" in refusal(add(player, strength="best"), 422, "bad_request")
    ok(add(player))
    room.begin(site)
    for refused in (add(player), room.remove(player, 2)):
        assert "A race is on" in refusal(refused, 403, "not_allowed")
    ok(room.post(player, "end"))
    ok(room.remove(player, 2))
    assert room.members("is_bot") == [False, False]


@both_databases
def test_race_now_adds_a_computer_after_ten_seconds_alone_and_a_stronger_after_wins(site, player):
    room = Room.quick(player, "heart")
    site.clock.advance(seconds=9.9)
    waiting = room.view()
    assert (waiting["phase"], waiting["level"], waiting["racers"]) == ("lobby", "easy", [])
    assert (room.members("is_host"), waiting["can_start"]) == ([False], False)
    assert "by itself" in refusal(room.post(player, "start"), 403, "not_allowed")
    for refused in (room.post(player, "bots", strength="expert"), room.post(player, "end")):
        assert "no host" in refusal(refused, 403, "not_allowed")
    site.clock.advance(seconds=0.1)
    assert (room.view()["phase"], room.members("is_bot")) == ("countdown", [False, True])
    assert Room.quick(player, "heart").code == room.code
    site.clock.advance(seconds=5)
    [game] = room.seat_everyone()

    met = []
    for wins in (True, True, True, False):
        met.append(room.members("name")[1])
        site.win_quickly(player, game) if wins else ok(room.post(player, "give-up"))
        assert room.racers("place")[0] == (1 if wins else 2,)
        [game] = room.begin(site)
    assert met == [f"Computer ({each})" for each in ("beginner", "regular", "regular", "expert")]
    site.visitor().sign_up()
    ok(player.sign_in())
    assert player.read("/me/export")["next_computer_rival"] == "regular"


def test_those_who_wait_for_one_game_meet_and_see_no_unlisted_name(site, player):
    shy, hidden, late = site.visitor(), site.visitor(), site.visitor()
    ok(shy.patch("/me", json={"name": "Shy Sam", "anonymous": True}))
    ok(hidden.patch("/me", json={"name": "Loud Lou"}))
    site.query("UPDATE players SET hidden = true WHERE name = 'Loud Lou'")
    room = Room.quick(player)
    site.clock.advance(seconds=9)
    assert {Room.quick(each).code for each in (shy, hidden)} == {room.code}
    assert Room.quick(late, "heart").code != room.code
    site.clock.advance(seconds=1)
    assert Room.quick(late).code != room.code
    site.clock.advance(seconds=5)
    game = ok(room.post(player, "game"))
    assert room.racers("name", "is_bot")[1:] == [("Anonymous", False)] * 2
    assert room.view(shy)["members"][1]["name"] == "Shy Sam"
    for path in (f"/race/{room.code}", f"/race/{room.code}/watch", f"/play/{game['id']}"):
        page = player.page(path).text
        assert ("Anonymous" in page, "Shy Sam" in page, "Loud Lou" in page) == (True, False, False)


def test_the_computer_stands_in_for_a_stranger_who_leaves_before_the_start(site, player):
    stranger = site.visitor()
    room = Room.quick(player)
    Room.quick(stranger)
    site.clock.advance(seconds=12)
    ok(room.post(stranger, "leave"))
    assert (room.view()["phase"], room.racers("is_bot")) == ("countdown", [(False,), (True,)])
    abandoned = Room.quick(stranger)
    ok(abandoned.post(stranger, "leave"))
    assert Room.quick(stranger).code not in (room.code, abandoned.code)


@only_postgres
def test_twenty_who_tap_race_now_at_once_on_two_servers_each_get_one_seat(site, open_site):
    sites = [site, open_site(seed=2)]
    players = [sites[at % 2].visitor() for at in range(20)]
    for each in players:
        ok(each.patch("/me", json={}))
    rooms = at_once(*(partial(Room.quick, each) for each in [*players, *players[:4]]))
    assert len({room.code for room in rooms}) == 1
    site.clock.advance(seconds=10)
    assert rooms[0].racers("seat", "is_bot") == [(seat, False) for seat in range(20)]
    assert len(set(site.query("SELECT player_id FROM racers"))) == site.count("room_members") == 20


def test_the_computer_stands_in_for_a_stranger_who_has_closed_the_tab(site, player):
    stranger = site.visitor()
    ok(Room.quick(stranger).post(stranger, "here"))
    room = Room.quick(player)
    site.clock.advance(seconds=15)
    room.seat_everyone()
    assert room.racers("is_you", "is_bot") == [(False, True), (True, False)]


@both_databases
@pytest.mark.parametrize(("last_word", "seconds"), [("here", 8), ("join", 10), ("leave", 0)])
def test_the_computer_takes_the_seat_of_a_stranger_who_never_sits_down(
    site, player, last_word, seconds
):
    """Scenario: the stranger closes the page in the countdown."""
    solo = Room.quick(player)
    site.clock.advance(seconds=15)
    site.win_quickly(player, solo.seat_everyone()[0])
    stranger = site.visitor()
    room = Room.quick(player)
    Room.quick(stranger)
    site.clock.advance(seconds=13)
    ok(room.post(stranger, "join" if last_word == "leave" else last_word))
    site.clock.advance(seconds=2)
    [game] = room.seat_everyone()
    site.clock.advance(seconds=max(seconds - 1, 0))
    assert room.racers("state")[1] == ("absent",)
    if last_word == "leave":
        ok(room.post(stranger, "leave"))
    site.clock.advance(seconds=1)
    views = at_once(room.view, room.view)
    assert [view["racers"][1]["name"] for view in views] == ["Computer (regular)"] * 2
    assert room.members("is_bot") == [False, True]
    refusal(room.post(stranger, "game"), 403, "not_allowed")
    site.win_quickly(player, game)
    assert (room.racers("place"), room.view()["can_start"]) == ([(1,), (2,)], True)


def test_no_computer_joins_two_strangers_whose_third_never_sits_down(site, player):
    room = Room.quick(player)
    room.players += Room.quick(site.visitor()).players
    Room.quick(site.visitor())
    site.clock.advance(seconds=15)
    room.seat_everyone()
    site.clock.advance(seconds=10)
    assert room.racers("is_bot", "state") == [(False, "playing")] * 2


def test_a_lost_public_race_is_left_behind_and_hides_no_room_of_ones_own(site, player):
    own = Room(player)
    codes = set()
    for _ in range(4):
        room = Room.quick(player)
        site.clock.advance(seconds=15)
        room.seat_everyone()
        site.clock.advance(seconds=finish_of(site))
        codes.add(room.code)
    assert len(codes) == 4
    assert f"/race/{own.code}" in player.page("/friends").text


def test_no_stranger_starts_a_rematch(site, player):
    stranger = site.visitor()
    room = Room.quick(player)
    Room.quick(stranger)
    site.clock.advance(seconds=15)
    room.seat_everyone()
    ok(room.post(player, "give-up"))
    site.clock.advance(minutes=1)
    assert (room.view()["phase"], room.members("wins")) == ("finished", [0, 0])
    refusal(room.post(stranger, "start"), 403, "not_allowed")
