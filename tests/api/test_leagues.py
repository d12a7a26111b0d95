from functools import partial

import pytest

from tests.support.client import at_once, ok, refusal
from tests.support.engines import both_databases
from tests.support.races import Room


def found(player, name="Sunday Club"):
    return player.post("/leagues", json={"name": name})


def join(player, league):
    return player.post("/leagues/join", json={"invite": league["invite"]})


def rows(table, *fields):
    return [tuple(entry[field] for field in fields) for entry in table["entries"]]


@pytest.fixture
def league(player):
    return ok(found(player))


@pytest.fixture
def path(league):
    return f"/leagues/{league['id']}"


@pytest.fixture
def member(site, league):
    def new_member(name):
        visitor = site.visitor()
        ok(visitor.patch("/me", json={"name": name}))
        ok(join(visitor, league))
        return visitor

    return new_member


def test_the_daily_table_holds_only_members_with_the_usual_ranking(site, player, path, member):
    ann, bob, cy, dee = map(member, ("Ann", "Bob", "Cy", "Dee"))
    dee.hint(dee.daily("heart"))
    for winner, detour in ((site.visitor(), 0), (dee, 0), (cy, 2), (bob, 1), (ann, 1)):
        site.win_quickly(winner, winner.daily("heart"), detour=detour)
    table = ann.read(f"{path}/daily/heart/today")
    assert rows(table, "rank", "name") == [(1, "Bob"), (1, "Ann"), (3, "Cy"), (4, "Dee")]


@both_databases
def test_the_week_ranks_by_days_then_unassisted_wins_then_moves_over_par(
    site, player, path, member
):
    steady, helped, long_way, short_way = map(member, ("Steady", "Helped", "Long", "Short"))

    def win(winner, *, hint=False, detour=0, date="today"):
        game = winner.daily("heart", date=date)
        if hint:
            winner.hint(game)
        won = site.win_quickly(winner, game, detour=detour)
        return won["moves"] - won["par"]

    site.clock.set("2026-03-15T12:00Z")
    win(helped)  # on the Sunday before
    site.clock.advance(days=1)
    monday = win(steady, hint=True)
    win(helped, hint=True)
    win(long_way, detour=1)
    win(short_way)
    site.clock.advance(days=1)
    tuesday = win(steady, hint=True)
    site.clock.advance(hours=2)
    win(player, date="2026-03-16")  # late

    week = player.read(f"{path}/week/today")
    assert (week["first_day"], week["last_day"]) == ("2026-03-16", "2026-03-22")
    assert rows(week, "rank", "name", "days_won", "unassisted_wins", "over_par") == [
        (1, "Steady", 2, 0, monday + tuesday),
        (2, "Short", 1, 1, monday),
        (3, "Long", 1, 1, monday + 27),
        (4, "Helped", 1, 0, monday),
        (5, player.read("/me")["name"], 0, 0, 0),
    ]
    assert rows(player.read(f"{path}/week/2026-03-15"), "name", "days_won")[0] == ("Helped", 1)
    refusal(player.get(f"{path}/week/9999-12-31"), 404, "not_found")
    assert player.page(f"/league/{path.rpartition('/')[2]}?date=0001-01-01").status_code == 200


def test_the_owner_removes_a_member_and_renews_the_link(player, league, path, member):
    ann, bob = member("Ann"), member("Bob")
    owner_id, ann_id, _ = (each["id"] for each in player.read(path)["members"])
    refusal(bob.delete(f"{path}/members/{ann_id}"), 403, "not_allowed")
    refusal(bob.delete(f"{path}/members/{owner_id}"), 403, "not_allowed")
    refusal(bob.post(f"{path}/invite"), 403, "not_allowed")
    ok(player.delete(f"{path}/members/{ann_id}"))
    renewed = ok(player.post(f"{path}/invite"))
    refusal(ann.get(path), 404, "not_found")
    assert "renewed" in refusal(join(ann, league), 404, "not_found")
    assert bob.read(path)["invite"] == renewed["invite"]
    assert ok(join(ann, renewed)) == ok(join(ann, renewed))


def test_anyone_can_leave_and_the_first_to_join_then_owns_it(site, player, league, path, member):
    ann = member("Ann")
    ok(player.delete(f"{path}/members/{league['members'][0]['id']}"))
    [owner] = ann.read(path)["members"]
    assert (owner["name"], owner["is_owner"]) == ("Ann", True)
    site.tidy()
    ok(ann.delete(f"{path}/members/{owner['id']}"))
    refusal(join(player, league), 404, "not_found")
    site.tidy()
    assert site.count("leagues") == 0


def test_membership_and_ownership_follow_a_guest_into_an_account(site, player, league, member):
    member("Bob")
    account = site.visitor()
    account.sign_up()
    ok(join(account, league))
    other = ok(found(player, "Only the guest's"))
    ok(player.sign_in())
    both, guests = account.read("/leagues")
    assert [(each["name"], each["is_owner"]) for each in both["members"]] == [
        ("Ann Lee", True),
        ("Bob", False),
    ]
    assert guests["id"] == other["id"]


@both_databases
def test_a_name_is_checked_and_stays_text(site, player):
    for name, cause in [(" ", "2 to 40"), ("x" * 41, "has 41"), ("a\0b", "control")]:
        assert cause in refusal(found(player, name), 422, "bad_request")
    league = ok(found(player, ' <b>"Kings" &  Queens</b> '))
    assert league["name"] == '<b>"Kings" & Queens</b>'
    pages = [player.page(f"/league/{league['id']}"), player.page("/friends")]
    for page in [*pages, site.visitor().page(f"/league/join/{league['invite']}")]:
        assert "&lt;b&gt;&#34;Kings" in page.text
        assert "<b>" not in page.text


def test_a_player_is_in_at_most_twenty_leagues(site, player):
    for _ in range(20):
        ok(found(player))
    assert "20 leagues" in refusal(found(player), 409, "full")
    assert site.count("leagues") == 20


@both_databases
def test_another_members_request_key_does_not_stand_for_a_new_league(site, player):
    key = {"Idempotency-Key": "1"}
    invite = ok(player.post("/leagues", json={"name": "First"}, headers=key))["invite"]
    member = site.visitor()
    ok(member.post("/leagues/join", json={"invite": invite}))
    assert ok(member.post("/leagues", json={"name": "Second"}, headers=key))["name"] == "Second"


def test_winning_more_never_lowers_a_place(site, path, member):
    """Scenario: in a league, also win the second daily, with a hint."""
    keen, idle = member("Keen"), member("Idle")
    for winner in (keen, idle):
        site.win_quickly(winner, winner.daily())
    keen.hint(keen.daily("heart"))
    site.win_quickly(keen, keen.daily("heart"), detour=1)
    table = keen.read(f"{path}/week/today")
    assert rows(table, "rank", "name", "wins")[:2] == [(1, "Keen", 2), (2, "Idle", 1)]


@both_databases
def test_each_weeks_winner_is_remembered_whoever_joins_or_leaves(site, player, path, member):
    def winners():
        weeks = player.read(f"{path}/winners")
        return [(week["first_day"], *(each["name"] for each in week["winners"])) for week in weeks]

    ann, bob = member("Ann"), member("Bob")
    site.win_quickly(ann, ann.daily("heart"))
    site.win_quickly(bob, bob.daily("heart"), detour=1)
    site.clock.set("2026-03-16T13:59Z")
    assert winners() == []
    for winner in (ann, bob):
        site.win_quickly(winner, winner.daily("heart"))
    site.clock.set("2026-03-16T14:00Z")
    assert winners() == [("2026-03-09", "Ann")]
    site.clock.advance(days=14)
    ok(ann.delete(f"{path}/members/{ann.read(path)['members'][1]['id']}"))
    site.tidy()
    assert winners() == [("2026-03-16", "Ann", "Bob"), ("2026-03-09", "Ann")]
    assert len(ann.read("/me/export")["weeks_won"]) == 2
    ok(ann.request("DELETE", "/account", json={}))
    assert winners() == [("2026-03-16", None, "Bob"), ("2026-03-09", None)]


@both_databases
def test_members_who_ask_for_a_race_meet_in_one_room_while_it_is_in_use(site, path, member):
    def race(player):
        return player.post(f"{path}/race", json={"variant": "heart", "rounds": 3})

    members = [member(name) for name in ("Ann", "Bob", "Cy")]
    [code] = {ok(answer)["code"] for answer in at_once(*(partial(race, m) for m in members))}
    refusal(race(site.visitor()), 404, "not_found")
    for each in members:
        assert len(ok(each.post(f"/races/{code}/here"))["members"]) == 3
    site.clock.advance(minutes=9)
    assert ok(race(members[0]))["code"] == code
    site.clock.advance(minutes=10)
    assert ok(race(members[0]))["code"] != code


def test_another_game_gets_a_new_room_once_nobody_else_is_in_the_leagues(
    site, player, path, member
):
    ann = member("Ann")
    room = Room.joined_by(player, f"{path}/race", variant="pyramid")
    ok(room.post(player, "here"))
    assert Room.joined_by(ann, f"{path}/race", variant="heart").code == room.code
    assert 'data-action="choose-race"' not in ann.page(path.replace("leagues", "league")).text
    site.clock.advance(seconds=10)
    assert 'data-action="choose-race"' in ann.page(path.replace("leagues", "league")).text
    assert Room.joined_by(ann, f"{path}/race", variant="heart").view()["variant"] == "heart"


@both_databases
def test_whoever_goes_from_the_league_goes_from_its_room(site, player, league, path, member):
    ann, bob, cy = map(member, ("Ann", "Bob", "Cy"))
    room = Room.joined_by(player, f"{path}/race", variant="pyramid", rounds=3)
    for each in (ann, bob, cy):
        room.players += Room.joined_by(each, f"{path}/race", variant="pyramid").players
    ids = {each["name"]: each["id"] for each in player.read(path)["members"]}
    site.win_quickly(ann, room.begin(site)[1])
    ok(room.post(player, "end"))
    games = room.begin(site)
    ok(player.delete(f"{path}/members/{ids['Ann']}"))
    ok(bob.delete(f"{path}/members/{ids['Bob']}"))
    assert room.members("name")[1:] == ["Cy"]
    assert room.racers("name", "state")[1:] == [("Bob", "gave_up"), ("Cy", "playing")]
    assert [name for name, _ in room.points()][1:] == ["Bob", "Cy"]
    refusal(ann.act(games[1], "steps", step="turn"), 409, "finished")
    refusal(room.post(ann, "join"), 403, "not_allowed")
    ok(join(ann, league))
    assert Room.joined_by(ann, f"{path}/race", variant="pyramid").code == room.code


def test_a_duplicate_who_is_removed_does_not_shut_their_account_out(player, path, member):
    account, duplicate = member("Ann"), member("Annie")
    account.sign_up()
    room = Room.joined_by(player, f"{path}/race", variant="pyramid")
    ok(player.delete(f"{path}/members/{player.read(path)['members'][2]['id']}"))
    ok(duplicate.sign_in())
    ok(room.post(account, "join"))


def test_a_member_alone_in_the_leagues_room_gets_the_match_that_they_ask_for(player, path):
    Room.joined_by(player, f"{path}/race", variant="pyramid")
    assert Room.joined_by(player, f"{path}/race", variant="pyramid", rounds=3).view()["rounds"] == 3


def test_removing_a_member_does_not_bring_an_idle_room_back(site, player, path, member):
    ann = member("Ann")
    room = Room.joined_by(player, f"{path}/race", variant="pyramid")
    ok(room.post(ann, "join"))
    site.clock.advance(minutes=10)
    ok(player.delete(f"{path}/members/{player.read(path)['members'][1]['id']}"))
    assert room.members("is_you") == [True]
    assert Room.joined_by(player, f"{path}/race", variant="pyramid").code != room.code
