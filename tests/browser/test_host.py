"""A name is reported and a host acts; a visitor arrives by a language's address."""

from playwright.sync_api import expect

from tests.support.client import PASSWORD
from tests.support.hosts import make_host


def test_a_reported_name_is_changed_and_a_result_made_void_and_restored(open_tab, site, player):
    player.sign_up("Ann smells")
    site.win_quickly(player, player.daily())
    reader, host = open_tab(pointer="touch"), open_tab()
    make_host(site, host.api)

    def expect_on_the_boards(*names):
        for path in ("/leaderboard", "/standings/week/today"):
            reader.page.goto(path)
            expect(reader.page.locator(".ranking bdi")).to_have_text(list(names))

    expect_on_the_boards("Ann smells")
    reader.press("Report a name")
    reader.page.get_by_role("combobox").select_option("Ann smells")
    reader.page.get_by_label("What is wrong?").fill("It insults Ann")
    reader.press("Send the report")
    expect(reader.page.get_by_text("Your report is saved.")).to_be_visible()

    host.visit("/account")
    host.press("Host’s page")
    host.press("Ann smells")
    expect(host.page.get_by_text("It insults Ann")).to_be_visible()
    host.fill("Rename", New_name="Player Two")
    expect(host.page.get_by_role("heading", name="Player Two")).to_be_visible()
    host.press("Make void: Daily Pyramid, 14 March")
    restore = host.button("Restore: Daily Pyramid, 14 March")
    expect(restore).to_be_visible()
    expect_on_the_boards()
    host.press(restore)
    expect(host.page.get_by_text("Result restored")).to_be_visible()
    expect_on_the_boards("Player Two")

    reader.page.goto("/account/sign-in")
    reader.fill("Sign in", Name="Ann smells", Password=PASSWORD)
    expect(reader.page.get_by_text("changed your name to Player Two")).to_be_visible()
    reader.press("Continue")
    expect(reader.button("Player Two")).to_be_visible()


def test_the_language_of_an_address_goes_on_to_the_table_until_another_is_chosen(tab):
    language = tab.page.locator("html")
    tab.visit("/de/how-to-play/heart")
    tab.arrive("Spielen")
    expect(language).to_have_attribute("lang", "de")
    assert tab.on_server()["level"] == "easy"
    tab.page.goto("/de/")
    tab.press("Sprache")
    tab.press(tab.page.locator('[data-action="set-language"][value=""]'))
    expect(language).to_have_attribute("lang", "en")
