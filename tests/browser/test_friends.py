"""Races, challenges and leagues, between two browser profiles."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.deals import HEART_DEAL
from tests.support.client import ok
from tests.support.races import Room

# The texts of a big screen's lists that are clipped, or that end below the screen.
CUT_OFF = """[...document.querySelectorAll(".who, small, .wins")]
  .filter((each) => each.scrollWidth > each.clientWidth + 1
    || each.getBoundingClientRect().bottom > innerHeight)
  .map((each) => each.textContent)"""


@pytest.fixture
def ann(open_tab):
    return open_tab()


@pytest.fixture
def bob(open_tab):
    return open_tab(pointer="touch")


def heading(tab, name):
    return expect(tab.page.get_by_role("heading", name=name))


def shared_link(tab):
    return urlsplit(tab.page.locator(".invite-link").inner_text()).path


def count_down(site, *tabs):
    """Lets the countdown pass on every clock, and gives the games that the tabs arrive at."""
    for tab in tabs:
        heading(tab, "Get ready").to_be_visible()
    site.clock.advance(seconds=5)
    for tab in tabs:
        tab.page.clock.fast_forward(5000)
        tab.page.wait_for_url(re.compile("/play/"))
        tab.settle()
    return [tab.game_id for tab in tabs]


def test_two_profiles_race_to_the_end_and_have_a_rematch(site, ann, bob):
    """Scenario: a racer reloads the page mid-race."""
    for tab in (ann, bob):
        tab.page.clock.install()
        tab.visit("/friends")
    ann.press("Host a race")
    bob.page.get_by_label("Or join with a code").fill(
        ann.page.locator(".room-code").inner_text().lower()
    )
    bob.press("Join")
    bob.page.get_by_label("Your name").fill("<i>Bob</i>")
    bob.press("Save")
    expect(ann.page.locator("#members")).to_contain_text("<i>Bob</i>")
    ann.press("Start the race")
    anns, bobs = count_down(site, ann, bob)
    line = site.winning_line(anns)
    expect(bob.button("Hint")).to_have_count(0)

    bob.play(*line[:12])
    before = bob.on_server()
    left = 28 - before["layout"].count(None)
    expect(ann.page.locator("#rivals")).to_contain_text(f"{left} left · {before['moves']} moves")
    expect(ann.page.locator("#rivals .is-gone")).to_have_count(28 - left)
    ann.play(*line[:3])
    bob.page.reload()
    assert (bob.game_id, bob.assert_shows_the_servers_game()["line"]) == (bobs, line[:12])
    expect(bob.page.locator("#rivals")).to_contain_text("3 moves")

    ann.from_menu("Replay this deal")
    ann.press("Replay", within="#question")
    assert (ann.game_id, ann.on_server()["line"]) == (anns, [])
    bob.play(*line[12:])
    heading(bob, "You won the race!").to_be_visible()
    expect(ann.message).to_have_text("<i>Bob</i> has cleared it, and is 1st. You have 2:00 left.")
    site.prove_pars()
    ann.play(*line)
    for tab, result in ((ann, "You came 2nd"), (bob, "You won the race!")):
        tab.page.wait_for_url(re.compile("/race/"))
        heading(tab, result).to_be_visible()
        expect(tab.page.locator("#racers small")).to_have_text([re.compile(r"over\spar")] * 2)
    expect(ann.button("Review")).to_have_attribute("href", f"/review/{anns}")

    ann.press("Review")
    heading(ann, re.compile("Won in")).to_be_visible()
    bob.press("Rematch")
    ann.press("Join the rematch")
    rematch = count_down(site, ann, bob)
    assert site.deal_of(rematch[0]) == site.deal_of(rematch[1]) != site.deal_of(anns)


def test_with_sockets_blocked_the_page_polls_and_a_racer_can_give_up(site, ann):
    rival = site.visitor()
    room = Room(ann.api, rival)
    mine, theirs = room.begin(site)
    ann.page.route_web_socket(re.compile("/live"), lambda socket: socket.close())
    ann.visit("/")
    ann.press("Go to the race")
    assert ann.arrive("Back to your game") == mine["id"]
    rival.play(theirs, "turn", "turn")
    expect(ann.page.locator("#rivals")).to_contain_text("2 moves")
    ann.press("Give up")
    ann.press("Give up", within="#question")
    heading(ann, "You gave up").to_be_visible()
    site.win_quickly(rival, theirs)
    heading(ann, "You came 2nd").to_be_visible()


def test_a_latecomer_waits_and_a_full_room_offers_a_way_on(site, ann, bob):
    room = Room(site.visitor())
    room.add_bots(*["expert"] * 38)
    [game] = room.begin(site)
    for tab in (ann, bob):
        tab.visit(f"/race/{room.code}")
    ann.page.get_by_label("Your name").fill("Carol")
    ann.press("Join the room")
    expect(bob.page.locator("#members")).to_contain_text("Carol")
    expect(ann.page.get_by_text("You are in the next one.", exact=True)).to_be_visible()
    expect(bob.page.locator("#subline")).to_contain_text("This room is full")
    site.win_quickly(room.players[0], game)
    heading(bob, "won the race").to_be_visible()
    bob.press("Host your own race")
    bob.expects_failed_requests = True
    bob.page.get_by_label("Or join with a code").fill("what/ever?")
    bob.press("Join")
    expect(bob.page.get_by_text("There is no room with that code")).to_be_visible()


def test_a_friend_takes_a_challenge_and_both_see_the_results(site, ann, bob):
    won = ann.sit_at(site.win_quickly(ann.api, ann.api.start_deal(HEART_DEAL), detour=1))
    ann.from_menu("Challenge a friend")
    bob.visit(shared_link(ann))
    heading(bob, f"won in {won['moves']} moves").to_be_visible()
    bob.arrive("Take the challenge")
    expect(bob.page.get_by_text(f"To beat: {won['moves']} moves")).to_be_visible()
    bob.press("Hint")
    expect(bob.page.get_by_role("dialog")).to_contain_text("with help")
    bob.press("Show hint")
    expect(bob.message).to_contain_text("Hint:")
    bob.be_its_own_player()
    _, last = site.almost_win(bob.api, bob.on_server())
    bob.page.reload()
    bob.settle()
    bob.play(last)
    expect(bob.page.locator("#won-note")).to_contain_text("beat the challenge by 27 moves")
    bob.press("See both results")
    heading(bob, "You beat it by 27 moves").to_be_visible()
    expect(bob.button("Challenge a friend")).to_be_visible()
    ann.page.reload()
    for tab in (ann, bob):
        rows = tab.page.locator("tbody tr")
        expect(rows).to_have_text([re.compile(str(won["moves"])), re.compile("With help")])


def test_a_dailys_challenge_invites_first_and_then_shows_the_score_to_beat(site, ann, bob):
    """Scenario: an anonymous player only opens a daily's challenge link."""
    won = ann.sit_at(site.win_quickly(ann.api, ann.api.daily()))
    ann.from_menu("Challenge a friend")
    ok(bob.api.patch("/me", json={"anonymous": True}))
    link = shared_link(ann)
    bob.visit(link)
    expect(bob.page.get_by_text("sender will see your name")).to_be_visible()
    assert ann.api.read(link.replace("challenge", "challenges"))["takers"] == []
    bob.arrive("Take the challenge")
    assert (bob.on_server()["mode"], bob.on_server()["date"]) == ("daily", "2026-03-14")
    expect(bob.page.get_by_text(f"To beat: {won['moves']} moves")).to_be_visible()


def test_a_league_is_founded_joined_played_in_and_tidied(site, ann, bob):
    ok(bob.api.patch("/me", json={"name": "Bob"}))
    ann.visit("/friends")
    ann.page.get_by_label("League name").fill("Sunday Club")
    ann.press("Start a league")
    link = shared_link(ann)
    bob.visit(link)
    bob.press("Join the league")
    bob.arrive("Play today’s Pyramid")
    won = site.win_quickly(bob.api, bob.on_server())

    ann.page.reload()
    over = won["moves"] - won["par"]
    today = ann.page.get_by_role("table", name="Pyramid · par")
    expect(today.locator("tbody tr")).to_have_text(
        [f"1 Bob First try {won['moves']} +{over}"], use_inner_text=True
    )
    week = ann.page.get_by_role("table", name="The week from Monday 9 March")
    expect(week.locator("tbody tr").first.locator("td")).to_have_text(
        ["1", str(won["stars"]), "1", f"+{over}"]
    )

    ann.press("Race")
    ann.press("Open the room")
    heading(ann, "Choose a rival").to_be_visible()
    bob.page.goto(link)
    bob.press("Join the room")
    heading(bob, "You are in").to_be_visible()
    ann.page.goto(link)
    bob.page.goto("/")

    for button, answer in (("Remove Bob", "Remove"), ("Renew the link", "Renew")):
        ann.press(button)
        with ann.page.expect_navigation():
            ann.press(answer, within="#question")
    expect(ann.page.get_by_text("1 member")).to_be_visible()
    bob.expects_failed_requests = True
    bob.visit(link)
    expect(bob.page.get_by_text("It may have been renewed")).to_be_visible()


def test_a_better_replay_of_a_won_challenge_is_told_that_the_first_win_stands(site, player, bob):
    won = site.win_quickly(player, player.start_deal(HEART_DEAL), detour=1)
    code = ok(player.post(f"/games/{won['id']}/challenge"))["code"]
    first = site.win_quickly(bob.api, ok(bob.api.post(f"/challenges/{code}/game")), detour=1)
    site.clock.advance(minutes=1)
    bob.sit_at(site.win_quickly(bob.api, bob.api.replay(first)))
    expect(bob.page.locator("#won-note")).to_have_text(
        f"Your first win, in {first['moves']} moves, stays your result."
    )
    expect(bob.page.get_by_text("To beat")).to_have_count(0)
    bob.press("See both results")
    heading(bob, "A tie").to_be_visible()


def let_pass(site, seconds, *tabs):
    site.clock.advance(seconds=seconds)
    for tab in tabs:
        tab.page.clock.fast_forward(seconds * 1000)


def test_alone_on_a_fresh_site_one_races_the_computer_through_a_restart(site, bob):
    bob.page.clock.install()
    bob.visit("/friends")
    bob.press(bob.page.get_by_role("button", name="Pyramid"))
    heading(bob, "Looking for rivals").to_be_visible()
    let_pass(site, 10, bob)
    expect(bob.page.get_by_text("so your rival is Computer (beginner)")).to_be_visible()
    [game] = count_down(site, bob)
    bob.be_its_own_player()
    line = site.winning_line(game)
    bob.play(*line[:5])
    bob.settle()

    bob.expects_failed_requests = bob.expects_failed_sockets = True
    site.stop()
    bob.play(*line[5:10])
    site.start()
    let_pass(site, 100, bob)
    expect(bob.page.locator("#rivals")).to_contain_text(re.compile(r"Computer.* [1-9]\d* moves"))
    bob.play(*line[10:])
    bob.page.wait_for_url(re.compile("/race/"))
    heading(bob, "You won the race!").to_be_visible()
    results = [re.compile(r"You\sCleared in 1:40"), re.compile(r"Computer.*\sWould clear it in")]
    expect(bob.page.locator("#racers .who")).to_have_text(results, use_inner_text=True)
    expect(bob.button("Challenge a friend")).to_be_visible()

    bob.press("Rematch")
    expect(bob.page.get_by_text("Computer (regular).")).to_be_visible()
    assert count_down(site, bob) != [game]


def test_a_room_goes_on_when_its_host_closes_the_tab_and_calls_to_the_start(site, ann, bob):
    """Scenarios: the host closes the tab; the race starts in the background; Leave mid-race."""
    room = Room(ann.api, bob.api)
    bob.page.clock.install()
    bob.page.add_init_script("OscillatorNode.prototype.start = () => { window.hasSounded = true }")
    bob.page.add_init_script("OscillatorNode.prototype.stop = () => {}")
    with ann.page.expect_response(re.compile("/here")):
        ann.visit(f"/race/{room.code}")
    ann.page.goto("about:blank")
    bob.visit(f"/race/{room.code}")
    bob.press(bob.page.locator("#headline"))
    let_pass(site, 14, bob)
    expect(bob.page.locator("#members li").first).to_contain_text("Away", use_inner_text=True)
    expect(bob.button("Start the race")).to_be_visible()
    expect(bob.button("Expert")).to_be_visible()

    ok(room.post(ann.api, "start"))
    expect(bob.page).to_have_title("▶ Get ready to race!")
    assert bob.page.evaluate("window.hasSounded")
    count_down(site, bob)
    bob.page.goto(f"/race/{room.code}")
    bob.press("Leave the room")
    expect(bob.page.get_by_role("dialog")).to_contain_text("gives up your race")
    assert room.racers("state")[1] == ("playing",)


def test_a_club_evening_on_the_hosts_phone_and_a_big_screen(site, open_tab, bob):
    """Scenario: eight racers on a phone; a guest signs in mid-race."""
    site.visitor().sign_up()
    rivals = [site.visitor() for _ in range(7)]
    for at, rival in enumerate(rivals):
        ok(rival.patch("/me", json={"name": f"Wolverhampton fan {at}"}))
    room = Room(bob.api, *rivals, site.visitor())
    screen = open_tab(size=(1280, 720))
    screen.visit(f"/race/{room.code}/watch")
    bob.page.clock.install()
    bob.visit(f"/race/{room.code}")
    bob.press(bob.page.get_by_role("checkbox", name="Show everyone"))
    bob.press(bob.page.get_by_role("button", name="Remove").last)
    bob.press("Remove", within="#question")
    heading(screen, "8 players in the room").to_be_visible()
    bob.press("Expert")
    expect(screen.page.locator("#members")).to_contain_text("Computer (expert)")
    with bob.page.expect_response(lambda response: response.request.method == "PATCH"):
        bob.press(bob.page.get_by_role("radio", name="3 races"))
    bob.press("Start a match")
    count_down(site, bob)
    games = [ok(room.post(rival, "game")) for rival in rivals]
    names = bob.page.locator("#rivals bdi")
    expect(names).to_have_text(["…fan 0", "…fan 1", "…fan 2"])

    for at in (5, 6):
        site.win_quickly(rivals[at], games[at])
    ok(rivals[0].sign_in())
    let_pass(site, 1, bob)
    expect(names).to_have_text(["Ann Lee", "…fan 5", "…fan 6"])
    expect(bob.page.locator("#standing")).to_have_text("3rd of 9")
    bob.page.goto(f"/race/{room.code}")
    bob.press("End the race")
    bob.press("End the race", within="#question")
    expect(bob.button("Next race")).to_be_visible()
    heading(screen, "Wolverhampton fan 5 won the race").to_be_visible()
    expect(screen.page.locator("#points li").first).to_contain_text("9 points")
    bob.press("End the match early")
    bob.press("End the match", within="#question")
    expect(bob.button("Start a match")).to_be_visible()
    heading(screen, "Wolverhampton fan 5 is the champion").to_be_visible()
    assert screen.cookie_names() == []


def test_an_organiser_sits_out_and_the_big_screen_shows_forty_whole(site, open_tab, ann, bob):
    racers = [bob.api, *(site.visitor() for _ in range(3))]
    for racer, name in zip(
        racers, ["Bob", "W" * 24, "M" * 24, "Maximiliane Hohenzollern"], strict=True
    ):
        ok(racer.patch("/me", json={"name": name}))
    room = Room(ann.api, *racers, rounds=2)
    room.add_bots(*["beginner"] * 35)
    screen = open_tab(size=(1280, 720))
    screen.visit(f"/race/{room.code}/watch")
    ann.visit(f"/race/{room.code}")
    ann.press(ann.page.get_by_role("switch", name="Sit out"))
    expect(screen.page.locator("#members li").first.get_by_text("Sitting out")).to_be_visible()
    assert screen.page.evaluate(CUT_OFF) == []

    ann.press("Start a match")
    expect(ann.page.locator("#subline")).to_have_text("You are sitting out.")
    site.clock.advance(seconds=5)
    site.win_quickly(bob.api, ok(room.post(bob.api, "game")))
    for racer in racers[1:]:
        ok(room.post(racer, "give-up"))
    heading(screen, "Points so far").to_be_visible()
    assert screen.page.evaluate(CUT_OFF) == []

    ok(room.post(ann.api, "end-match"))
    heading(screen, "Bob is the champion").to_be_visible()
    assert screen.page.evaluate(CUT_OFF) == []
    bob.visit(f"/race/{room.code}")
    expect(bob.page.locator("#subline")).to_have_text(
        f"The match is over. {room.members('name')[0]} can start a new match."
    )


def test_a_stranger_who_goes_is_replaced_before_sitting_down_and_left_behind_after(site, ann):
    stranger = site.visitor()
    room = Room.quick(ann.api)
    Room.quick(stranger)
    site.clock.advance(seconds=15)
    ann.page.clock.install()
    ann.sit_at(room.seat_everyone()[0])
    expect(ann.page.locator("#rivals")).to_contain_text("Not here")
    let_pass(site, 10, ann)
    expect(ann.message).to_have_text("Nobody else is here, so your rival is Computer (beginner).")
    ann.page.goto("about:blank")
    ok(room.post(ann.api, "leave"))

    room = Room.quick(ann.api)
    room.players += Room.quick(stranger).players
    site.clock.advance(seconds=15)
    room.seat_everyone()
    ok(room.post(stranger, "here"))
    ok(room.post(ann.api, "give-up"))
    site.clock.advance(seconds=10)
    ann.visit(f"/race/{room.code}")
    expect(ann.page.locator("#subline")).to_have_text("Everyone who is still in the race is away.")
    ann.press("Race again")
    heading(ann, "Looking for rivals").to_be_visible()


def test_strangers_race_again_by_choice_and_someone_removed_is_told(site, ann):
    rival = site.visitor()
    room = Room.quick(ann.api)
    room.players.append(Room.quick(rival).players[0])
    site.clock.advance(seconds=15)
    for player, game in zip(room.players, room.seat_everyone(), strict=True):
        site.win_quickly(player, game)
    ann.visit(f"/race/{room.code}")
    ann.press("Race again")
    heading(ann, "Looking for rivals").to_be_visible()
    assert len(room.view(rival)["members"]) == 1
    Room.quick(rival)
    heading(ann, "You have a rival").to_be_visible()

    private = Room(rival, ann.api)
    ann.visit(f"/race/{private.code}")
    ok(private.remove(rival, 1))
    heading(ann, "You have been removed").to_be_visible()
    expect(ann.page.get_by_role("button", name="Join")).to_have_count(0)
