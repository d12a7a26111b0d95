"""Races, challenges and leagues, between two browser profiles."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.deals import HEART_DEAL
from tests.support.client import ok
from tests.support.races import Room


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
    bob.page.get_by_label("Go by a name").fill("<i>Bob</i>")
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

    ann.press("Replay")
    ann.press("Replay", within="#question")
    assert (ann.game_id, ann.on_server()["line"]) == (anns, [])
    bob.play(*line[12:])
    heading(bob, "You won the race!").to_be_visible()
    expect(ann.message).to_have_text("<i>Bob</i> has cleared it, and is 1st.")
    site.prove_pars()
    ann.play(*line)
    for tab, result in ((ann, "You came 2nd"), (bob, "You won the race!")):
        tab.page.wait_for_url(re.compile("/race/"))
        heading(tab, result).to_be_visible()
        expect(tab.page.locator("#racers small")).to_have_text([re.compile(r"over\spar")] * 2)
    expect(ann.button("Review your game")).to_have_attribute("href", f"/review/{anns}")

    ann.press("Review your game")
    heading(ann, re.compile("over par")).to_be_visible()
    bob.press("Rematch")
    ann.press("A rematch is starting. Join it")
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
    room = Room(*(site.visitor() for _ in range(7)))
    room.begin(site)
    for tab in (ann, bob):
        tab.visit(f"/race/{room.code}")
    ann.page.get_by_label("Go by a name").fill("Carol")
    ann.press("Join the room")
    expect(bob.page.locator("#members")).to_contain_text("Carol")
    expect(ann.page.get_by_text("You are in the next one.", exact=True)).to_be_visible()
    heading(bob, "This room is full").to_be_visible()
    bob.press("Host your own race")
    bob.expects_failed_requests = True
    bob.page.get_by_label("Or join with a code").fill("what/ever?")
    bob.press("Join")
    expect(bob.page.get_by_text("There is no room with that code")).to_be_visible()


def test_a_friend_takes_a_challenge_and_both_see_the_results(site, ann, bob):
    won = ann.sit_at(site.win_quickly(ann.api, ann.api.start_deal(HEART_DEAL), detour=1))
    ann.press("Challenge a friend")
    bob.visit(shared_link(ann))
    heading(bob, f"won in {won['moves']} moves").to_be_visible()
    bob.arrive("Take the challenge")
    expect(bob.page.get_by_text(f"To beat: {won['moves']} moves")).to_be_visible()
    bob.press("Hint")
    expect(bob.page.get_by_role("dialog")).to_contain_text("marked as assisted")
    bob.press("Show the hint")
    expect(bob.message).to_contain_text("Hint:")
    bob.be_its_own_player()
    _, last = site.almost_win(bob.api, bob.on_server())
    bob.page.reload()
    bob.settle()
    bob.play(last)
    expect(bob.page.locator("#won-note")).to_contain_text("27 moves fewer than")
    bob.press("See both results")
    heading(bob, "You beat it by 27 moves").to_be_visible()
    ann.page.reload()
    for tab in (ann, bob):
        rows = tab.page.locator("tbody tr")
        expect(rows).to_have_text([re.compile(str(won["moves"])), re.compile("Assisted")])


def test_the_link_of_a_sealed_daily_simply_opens_that_daily(site, ann, bob):
    ann.sit_at(site.win_quickly(ann.api, ann.api.daily()))
    ann.from_menu("Challenge a friend")
    bob.page.goto(shared_link(ann), wait_until="commit")
    bob.page.wait_for_url(re.compile("/play/"))
    assert (bob.on_server()["mode"], bob.on_server()["date"]) == ("daily", "2026-03-14")


def test_a_league_is_founded_joined_played_in_and_tidied(site, ann, bob):
    ok(bob.api.patch("/me", json={"name": "Bob"}))
    ann.visit("/friends")
    ann.page.get_by_label("A name for your league").fill("Sunday Club")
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
        [f"1 Bob {won['moves']} +{over}"], use_inner_text=True
    )
    week = ann.page.get_by_role("table", name="The week from Monday 9 March")
    expect(week.locator("tbody tr").first.locator("td")).to_have_text(["1", "1", "1", f"+{over}"])

    for button, answer in (("Remove Bob", "Remove"), ("Renew the link", "Renew")):
        ann.press(button)
        with ann.page.expect_navigation():
            ann.press(answer, within="#question")
    heading(ann, "1 member").to_be_visible()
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
    bob.press("See both results")
    heading(bob, "A tie").to_be_visible()
