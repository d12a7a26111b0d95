"""A page that stays open after its sign-in was ended elsewhere."""

import pytest
from playwright.sync_api import expect

from tests.browser.deals import PYRAMID_DEAL
from tests.support.client import PASSWORD, ok


@pytest.fixture
def tab(open_tab, player):
    """Signed in to the account of `player`, who can end that."""
    player.sign_up()
    tab = open_tab()
    tab.expects_failed_requests = True
    ok(tab.api.sign_in())
    return tab


def notice(tab):
    return tab.page.get_by_role("alertdialog", name="This device was signed out")


def sign_in_again(tab):
    tab.press(notice(tab).get_by_role("link", name="Sign in"))
    tab.sign_in()


def rename(tab):
    tab.unfold("Change my name")
    tab.fill("Change my name", New_name="Annie", Your_password=PASSWORD)


def delete(tab):
    tab.unfold("Delete my account")
    tab.fill("Delete for good", Your_password=PASSWORD)


def test_no_control_acts_and_each_says_why(tab, site, player):
    def press(name):
        return lambda tab: tab.press(name)

    def flip(label):
        return lambda tab: tab.page.get_by_label(label).click()

    for path, act in [
        ("/account", delete),
        ("/account", rename),
        ("/account", press("Download my data")),
        ("/account", flip("List me anonymously")),
        ("/", press("Today’s deal: Pyramid")),
        ("/friends", press("Host a race")),
        ("/settings", flip("Dark")),
    ]:
        ok(tab.api.sign_in())
        tab.visit(path)
        ok(player.delete("/sessions"))
        before = site.snapshot(without=["dailies", "deals"])
        act(tab)
        expect(notice(tab)).to_be_visible()
        assert site.snapshot(without=["dailies", "deals"]) == before
        tab.page.evaluate("sessionStorage.clear()")


def test_moves_are_kept_through_signing_in_again(tab, player):
    game = tab.deal(PYRAMID_DEAL)
    ok(player.delete("/sessions"))
    tab.tap(22)
    tab.press("Menu")
    expect(notice(tab)).to_be_visible()
    tab.page.keyboard.press("Escape")
    tab.tap("deck")
    expect(notice(tab)).to_be_visible()
    expect(tab.message).to_contain_text("Your moves are kept")

    tab.page.reload()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("This device was signed out")
    tab.press("Sign in")
    tab.sign_in()

    assert (tab.assert_shows_the_servers_game()["line"], tab.game_id) == (
        ["22", "turn"],
        game["id"],
    )


def test_typing_and_switches_are_kept_through_signing_in_again(tab, player):
    tab.visit("/account")
    ok(player.delete("/sessions"))
    rename(tab)
    assert PASSWORD not in tab.page.evaluate("JSON.stringify(sessionStorage)")
    sign_in_again(tab)
    expect(tab.page.get_by_label("New name")).to_have_value("Annie")

    tab.press("Settings")
    ok(player.delete("/sessions"))
    tab.page.get_by_label("Dark").click()
    sign_in_again(tab)
    expect(tab.page.locator("html")).to_have_attribute("data-theme", "dark")
    assert player.read("/me")["settings"]["theme"] == "dark"


def test_a_guest_is_made_only_when_the_player_says_so(tab, site, player):
    ok(player.delete("/sessions"))
    tab.visit("/")
    tab.press("Today’s deal: Pyramid")
    expect(notice(tab)).to_be_visible()
    assert site.count("players") == 1

    with tab.page.expect_navigation():
        tab.press("Go on as a guest", within="#signed-out")
    tab.arrive("Today’s deal: Pyramid")
    assert site.count("players") == 2


def test_on_a_borrowed_phone_signing_in_again_leaves_the_owners_games_alone(open_tab, player):
    player.sign_up()
    tab = open_tab()
    tab.expects_failed_requests = True
    tab.api.start()
    ok(tab.api.sign_in(merge=False))
    tab.visit("/account")
    ok(player.delete("/sessions"))

    delete(tab)
    sign_in_again(tab)

    expect(tab.page.get_by_role("status")).to_contain_text("back when you sign out")
    assert player.read("/games") == []
