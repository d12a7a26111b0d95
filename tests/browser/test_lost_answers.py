"""Each form, when its answer is lost or the player leaves at once."""

import re

import pytest
from playwright.sync_api import expect

from app.accounts.links import Link, store_link
from app.accounts.operator import Operator
from tests.support.client import PASSWORD, ok
from tests.support.races import Room

NEW = "another fine phrase"


def twice(tab, button, **fields):
    tab.fill(button, **fields)
    expect(tab.page.get_by_text("it is not known whether this went through")).to_be_visible()
    tab.press(button)


def assert_shown_code_works(tab):
    code = tab.page.locator("#recovery-code")
    expect(code).to_have_text(re.compile(r"(\w{4}-){5}\w{4}"))
    body = {"name": "Ann Lee", "recovery_code": code.text_content(), "new_password": PASSWORD}
    ok(tab.site.visitor().post("/account/recover", json=body))


@pytest.mark.parametrize("second_name", ["Ann Lee", "Annie"])
@pytest.mark.parametrize("has_played", [True, False])
def test_a_sign_up_makes_one_account_and_shows_a_code(tab, site, has_played, second_name):
    games = [tab.api.start()] if has_played else []
    tab.visit("/account/sign-up")
    tab.lose_next_answer("/account")
    tab.fill("Create my account", Name="Ann Lee", Password=PASSWORD)
    expect(tab.page.get_by_text("safe to try again")).to_be_visible()
    tab.fill("Create my account", Name=second_name)

    expect(tab.page.locator("#recovery-name")).to_have_text("Ann Lee")
    assert tab.page.get_by_text("first try went through").is_visible() == (second_name == "Annie")
    assert tab.page.evaluate("fetch('/api/v1/games').then(r => r.json())") == games
    assert site.count("players") == 1
    assert_shown_code_works(tab)


def test_a_sign_up_tried_again_after_a_reload_signs_in_and_offers_a_code(tab, site):
    tab.api.start()
    tab.visit("/account/sign-up")
    tab.lose_next_answer("/account")
    tab.fill("Create my account", Name="Ann Lee", Password=PASSWORD)
    expect(tab.page.get_by_text("safe to try again")).to_be_visible()
    tab.page.reload()
    tab.fill("Create my account", Name="Ann Lee", Password=PASSWORD)

    expect(tab.button("Get a new code")).to_be_visible()
    assert site.count("players") == 1


def test_the_forms_of_the_account_page(tab, site, player):
    player.sign_up()
    tab.api.start()
    said = tab.page.get_by_role("status")

    tab.visit("/account/sign-in?next=/account")
    tab.lose_next_answer("/session")
    twice(tab, "Sign in", Name="Ann Lee", Password=PASSWORD)
    expect(said).to_have_text("You are signed in, and this browser’s games came along.")
    assert len(player.read("/games")) == 1

    tab.lose_next_answer("/me", "PATCH")
    tab.unfold("Change my name")
    twice(tab, "Change my name", New_name="Annie", Your_password=PASSWORD)
    expect(said).to_contain_text("Your name is changed")

    tab.lose_next_answer("/account/password")
    tab.unfold("Change my password")
    twice(tab, "Change it", Your_password=PASSWORD, New_password=NEW)
    expect(said).to_contain_text("Your password is changed")

    ok(player.sign_in("Annie", NEW))
    tab.page.reload()
    tab.lose_next_answer("/sessions/*", "DELETE")
    twice(tab, "Sign out A program")
    expect(said).to_have_text("That device is signed out.")

    tab.lose_next_answer("/account", "DELETE")
    tab.unfold("Delete my account")
    twice(tab, "Delete for good", Your_password=NEW)
    expect(said).to_have_text("Everything is deleted.")
    assert (site.count("players"), tab.cookie_names()) == (0, ["timezone"])


def test_a_request_that_never_arrived_is_not_taken_for_done(tab):
    tab.expects_failed_requests = True
    tab.api.sign_up()
    tab.visit("/account")
    tab.page.route("**/account/password", lambda route: route.abort(), times=1)
    tab.unfold("Change my password")
    twice(tab, "Change it", Your_password="not the password", New_password=NEW)
    expect(tab.page.get_by_text("That is not your password")).to_be_visible()


def test_the_ways_back_in(tab, site, player):
    code = player.sign_up()["recovery_code"]
    tab.visit("/account/recover")
    tab.lose_next_answer("/account/recover")
    twice(tab, "Set the new password", Name="Ann Lee", Recovery_code=code, New_password=NEW)
    assert_shown_code_works(tab)

    with site.services.database.write() as conn:
        link = Operator(conn, site.clock()).reset_link(1, "")
    tab.visit(link)
    expect(tab.page.get_by_text("for the account of Ann Lee")).to_be_visible()
    tab.lose_next_answer("/account/reset")
    twice(tab, "Set the password", New_password=NEW)
    assert_shown_code_works(tab)

    with site.services.database.write() as conn:
        store_link(
            conn, "verify", "token", Link(1, "ann@example.org"), site.clock().replace(hour=13)
        )
    tab.visit("/account/verify#token")
    expect(tab.page.get_by_text("ann@example.org")).to_be_visible()
    tab.lose_next_answer("/account/verify")
    twice(tab, "Confirm this address")
    expect(tab.page.locator("#toast")).to_have_text("Your address is confirmed.")


def test_a_newcomers_name_room_and_league_are_made_once_and_stay_theirs(open_tab, site):
    founder, host, joiner = open_tab(), open_tab(), open_tab()
    founder.visit("/friends")
    founder.lose_next_answer("/leagues")
    twice(founder, "Start a league", League_name="A club")
    expect(founder.page.get_by_role("heading", level=1)).to_have_text("A club")

    host.visit("/friends")
    host.lose_next_answer("/races")
    twice(host, "Host a race")
    expect(host.button("Leave the room")).to_be_visible()

    joiner.visit(host.page.url)
    joiner.lose_next_answer("/races/*/join")
    joiner.page.get_by_label("Your name").fill("Zoë")
    joiner.press("Join the race")
    expect(joiner.page.locator("#members li")).to_have_count(2)

    counts = [site.count(table) for table in ("players", "leagues", "rooms", "room_members")]
    assert counts == [3, 1, 1, 2]


@pytest.mark.parametrize("is_newcomer", [True, False])
def test_three_settings_flipped_on_a_slow_link_are_saved_though_the_player_leaves(tab, is_newcomer):
    tab.expects_failed_requests = True
    if not is_newcomer:
        tab.api.start()
    tab.visit("/settings")
    tab.page.route("**/api/v1/me**", lambda route: None, times=1)
    for label in ("Dark", "Sound", "Left-handed"):
        tab.page.get_by_label(label).click()
    tab.press("Statistics")

    for name, value in (("theme", "dark"), ("sound", "false"), ("left-handed", "true")):
        expect(tab.page.locator("html")).to_have_attribute(f"data-{name}", value)


def test_a_setting_whose_answer_is_lost_is_not_called_unsaved(tab):
    tab.api.start()
    tab.page.clock.install()
    tab.visit("/settings")
    tab.lose_next_answer("/me/settings", "PATCH")
    tab.page.get_by_label("Dark").click()
    expect(tab.page.get_by_role("status")).to_contain_text("has not answered yet")
    tab.page.clock.run_for(3000)
    expect(tab.page.get_by_role("status")).to_have_text("Saved")
    expect(tab.page.get_by_label("Dark")).to_be_checked()


def test_a_newcomer_gets_in_after_others_have_spent_the_shared_tries(open_tab, site, player):
    player.sign_up()
    room, guesser = Room(player), site.visitor()
    for number in range(100):
        guesser.get(f"/races/{number:08}")
    for _ in range(5):
        guesser.sign_in(password="wrong")
    invited, returning = open_tab(), open_tab()
    invited.expects_failed_requests = returning.expects_failed_requests = True

    invited.visit(f"/race/{room.code}")
    invited.press("Try my code")
    expect(invited.button("Join the race")).to_be_visible()

    returning.visit("/account/sign-in")
    returning.sign_in()
    expect(returning.button("Ann Lee")).to_be_visible()


def test_a_second_try_with_another_password_says_that_the_first_stands(tab):
    tab.api.sign_up()
    tab.visit("/account")
    tab.lose_next_answer("/account/password")
    tab.unfold("Change my password")
    tab.fill("Change it", Your_password=PASSWORD, New_password=NEW)
    expect(tab.page.get_by_text("safe to try again")).to_be_visible()
    tab.fill("Change it", New_password="something else again")
    expect(tab.page.get_by_role("status")).to_contain_text("the one that you typed then")
    ok(tab.api.sign_in(password=NEW))
