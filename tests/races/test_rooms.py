import pytest

from app.deals.recipes import Recipe, check
from app.engine.variants import PYRAMID
from app.solver.plain_player import plain_wins
from tests.support.client import at_once, ok, refusal
from tests.support.deals import deal_with
from tests.support.engines import both_databases
from tests.support.races import Room


def test_only_the_host_starts_and_only_with_a_rival(site, player):
    room = Room(player)
    assert "two players" in refusal(room.post(player, "start"), 403, "not_allowed")
    friend, stranger = site.visitor(), site.visitor()
    ok(room.post(friend, "join"))
    assert "host" in refusal(room.post(friend, "start"), 403, "not_allowed")
    refusal(room.post(stranger, "start"), 403, "not_allowed")
    refusal(room.post(player, "game"), 409, "not_started")
    assert room.view(stranger)["phase"] == "lobby"
    assert ok(room.post(player, "start"))["phase"] == "countdown"


@pytest.mark.parametrize(
    "rules", [{"passes": 3}, {"passes": 1}, {"variant": "heart", "level": "hard"}], ids=str
)
def test_all_get_one_fresh_deal_that_nobody_sees_before_the_start(site, player, rules):
    practised = player.start(**rules)
    room = Room(player, site.visitor(), **rules)
    ok(room.post(player, "start"))
    site.clock.advance(seconds=4.9)
    refusal(room.post(player, "game"), 409, "not_started")
    assert player.read("/games") == [practised]
    site.clock.advance(seconds=0.1)
    mine, theirs = room.seat_everyone()
    assert mine["layout"] == theirs["layout"] != practised["layout"]
    assert mine | rules == mine | {"mode": "race"}
    assert room.post(player, "game").status_code == 200
    assert room.view()["game"] == mine["id"]
    assert rules.get("passes") != 3 or len(plain_wins(site.deal_of(mine["id"]))) >= 5


def test_a_race_of_three_passes_needs_five_plain_wins():
    """A deal with one to four would pass any test that waits for the site to deal it."""
    nearly = deal_with(PYRAMID, {}, seed=101)
    assert 0 < len(plain_wins(nearly)) < 5
    assert check(nearly, Recipe.practice(PYRAMID, 3, None))
    assert check(nearly, Recipe.race(PYRAMID, 3, None)) is None


@both_databases
def test_forty_get_in_however_many_knock_at_once(site, player):
    room = Room(player)
    room.add_bots(*["beginner"] * 33)
    knocks = [lambda guest=site.visitor(): room.post(guest, "join") for _ in range(9)]  # noqa: B008
    refused = [answer for answer in at_once(*knocks) if not answer.is_success]
    refused.append(room.post(player, "bots", strength="expert"))
    assert ["holds 40" in refusal(answer, 409, "full") for answer in refused] == [True] * 4
    assert len(ok(room.post(player, "join"))["members"]) == 40


def test_a_code_works_as_people_type_it(site, player):
    code = Room(player).code
    misread = code.replace("0", "O").replace("1", "l")
    for typed in (code.lower(), f"{code[:4]} {code[4:]}", f" {code[:4]}–{code[4:]}.", misread):
        assert site.visitor().read(f"/races/{typed}")["code"] == code


def test_guessing_is_stopped_even_when_lucky_but_members_play_on(site, player):
    room = Room(player)
    guesser = site.visitor()
    for number in range(100):
        refusal(guesser.get(f"/races/{number:08}"), 404, "not_found")
    refusal(guesser.get(room.path), 429, "rate_limited")
    assert guesser.page(f"/race/{room.code}").status_code == 429
    assert room.view(player)["members"]
    assert site.count("players") == 1


@both_databases
def test_an_old_room_says_so_and_is_then_cleaned_up_without_its_games(site, player):
    room = Room(player, site.visitor())
    game, _ = room.begin(site)
    site.clock.advance(days=1)
    refusal(room.post(player, "join"), 410, "expired")
    page = player.page(f"/race/{room.code}")
    assert page.status_code == 410
    assert "has closed" in page.text
    assert "Races and leagues" in page.text
    site.clock.advance(days=8)
    site.tidy()
    refusal(player.get(room.path), 404, "not_found")
    assert [site.count(table) for table in ("rooms", "races", "racers")] == [0, 0, 0]
    assert player.reload(game) == game | {"allowed": ["review", "replay"]}


def test_the_next_member_hosts_when_the_host_leaves_and_an_empty_room_closes(site, player):
    friend = site.visitor()
    room = Room(player, friend)
    ok(room.post(player, "leave"))
    [member] = room.view(friend)["members"]
    assert (member["is_you"], member["is_host"]) == (True, True)
    ok(room.post(friend, "leave"))
    refusal(room.post(player, "join"), 410, "expired")


def test_a_won_race_game_opens_after_everyone_has_left_its_room(site, player):
    room = Room(player, site.visitor())
    game, _ = room.begin(site)
    site.win_quickly(player, game)
    for member in room.players:
        ok(room.post(member, "leave"))
    assert player.page(f"/play/{game['id']}").status_code == 200


def test_a_racer_who_signs_in_keeps_the_seat_and_one_who_is_erased_goes_nameless(site, player):
    site.visitor().sign_up()
    rival = site.visitor()
    room = Room(player, rival)
    mine, theirs = room.begin(site)
    site.win_quickly(rival, theirs)
    ok(rival.request("DELETE", "/account", json={}))
    ok(player.sign_in())
    site.win_quickly(player, mine)
    assert room.racers("name", "is_you", "place") == [("Ann Lee", True, 2), (None, False, 1)]
    assert [race["place"] for race in player.read("/me/export")["races"]] == [2]


def test_anyone_may_start_after_two_quiet_minutes(site, player):
    friend = site.visitor()
    room = Room(player, friend)
    site.clock.advance(seconds=119)
    assert not room.view(friend)["can_start"]
    site.clock.advance(seconds=1)
    assert ok(room.post(friend, "start"))["phase"] == "countdown"


def test_someone_outside_a_room_changes_nothing_in_it(site, player):
    room = Room(player)
    stranger = site.visitor()
    stranger.sign_up()
    for action in ("give-up", "leave", "start"):
        refusal(room.post(stranger, action), 403, "not_allowed")
    assert room.view()["version"] == 0


@both_databases
def test_no_race_waits_for_a_racer_who_is_erased(site, player):
    rival = site.visitor()
    room = Room(player, rival)
    site.win_quickly(player, room.begin(site)[0])
    ok(rival.request("DELETE", "/account", json={}))
    assert room.view()["phase"] == "finished"


def test_signing_in_mid_race_keeps_the_seat_that_is_being_played(site, player):
    account = site.visitor()
    account.sign_up()
    room = Room(player, account)
    ok(room.post(player, "start"))
    site.clock.advance(seconds=5)
    game = ok(room.post(player, "game"))
    ok(player.sign_in())
    assert ok(room.post(account, "game")) == game
    assert room.racers("name", "state") == [("Ann Lee", "playing")]


@both_databases
def test_the_first_member_who_is_here_hosts(site, player):
    friend, third = site.visitor(), site.visitor()
    room = Room(player, friend, third)
    ok(room.post(player, "here"))
    site.clock.advance(seconds=9)
    assert not ok(room.post(friend, "here"))["can_start"]
    site.clock.advance(seconds=1)
    assert room.members("is_away", third) == [True, False, False]
    assert room.members("is_host", third) == [False, True, False]
    assert [room.view(each)["can_start"] for each in (friend, third)] == [True, False]
    ok(friend.patch(room.path, json={"rounds": 3}))
    ok(room.post(friend, "bots", strength="expert"))
    refusal(room.post(third, "bots", strength="expert"), 403, "not_allowed")

    ok(room.post(player, "here"))
    assert room.members("is_host", third) == [True, False, False, False]
    refusal(room.post(friend, "start"), 403, "not_allowed")


def test_a_stand_in_cannot_remove_a_host_who_has_only_just_left(site, player):
    friend = site.visitor()
    room = Room(player, friend)
    ok(room.post(player, "here"))
    site.clock.advance(seconds=119)
    assert "two minutes" in refusal(room.remove(friend, 0), 403, "not_allowed")
    site.clock.advance(seconds=1)
    ok(room.remove(friend, 0))


@both_databases
def test_a_host_who_sits_out_runs_a_match_with_no_seat_and_no_points(site, player):
    ann, bob = site.visitor(), site.visitor()
    room = Room(player, ann, rounds=3)
    assert not ok(room.sit_out(player))["can_start"]
    ok(room.post(bob, "join"))
    assert room.members("sits_out") == [True, False, False]
    ok(room.post(player, "start"))
    site.clock.advance(seconds=5)
    refusal(room.post(player, "game"), 403, "not_allowed")
    for racer in (ann, bob):
        site.win_quickly(racer, ok(room.post(racer, "game")))
    assert room.points() == list(zip(room.members("name")[1:], [2, 1], strict=True))

    ok(room.sit_out(player, False))
    ok(room.post(player, "start"))
    assert room.racers("is_you") == [(True,), (False,), (False,)]
    ok(room.sit_out(player))
    assert room.racers("is_you") == [(False,), (False,)]


def test_only_a_member_of_a_private_room_sits_out_and_computers_do_not_race_alone(site, player):
    room = Room(player)
    room.add_bots("expert", "beginner")
    ok(room.sit_out(player))
    refusal(room.post(player, "start"), 403, "not_allowed")
    stranger = site.visitor()
    refusal(Room.quick(stranger).sit_out(stranger), 403, "not_allowed")
    refusal(room.sit_out(stranger), 403, "not_allowed")


@both_databases
def test_a_tables_short_check_in_keeps_its_racer_here_in_that_room_alone(site, player):
    room, other = Room(player), Room(player)
    for each in (room, other):
        ok(each.post(player, "here"))
    site.clock.advance(seconds=10)
    assert room.post(player, "still-here").status_code == 204
    assert (room.members("is_away"), other.members("is_away")) == ([False], [True])
    stranger = site.visitor()
    stranger.start()
    refusal(room.post(stranger, "still-here"), 403, "not_allowed")
    refusal(stranger.post("/races/x/still-here"), 404, "not_found")
    site.clock.advance(days=2)
    refusal(room.post(player, "still-here"), 410, "expired")


@both_databases
def test_the_host_removes_someone_who_can_return_only_if_they_were_away(site, player):
    pest, sleeper = site.visitor(), site.visitor()
    room = Room(player, pest, sleeper)
    ok(room.post(sleeper, "here"))
    games = room.begin(site)
    site.clock.advance(seconds=10)
    assert "Only the host" in refusal(room.remove(pest, 2), 403, "not_allowed")
    for _ in range(2):
        ok(room.remove(player, 1))
    refusal(player.delete(f"{room.path}/members/nobody"), 404, "not_found")
    refusal(pest.act(games[1], "steps", step="turn"), 409, "finished")
    assert room.racers("is_you") == [(True,)]
    site.visitor().sign_up()
    ok(pest.sign_in())
    assert room.view(pest)["was_removed"]
    assert "been removed" in refusal(room.post(pest, "join"), 403, "not_allowed")
    assert len(ok(room.post(sleeper, "join"))["members"]) == 2
