import json
import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.support.client import PASSWORD, ok
from tests.support.races import Room
from tests.support.server import run_command


def test_a_game_begun_as_a_guest_is_finished_on_another_device(open_tab, site):
    phone, laptop = open_tab(pointer="touch"), open_tab()
    phone.visit("/settings")
    with phone.page.expect_response("**/me/settings"):
        phone.page.get_by_label("Midnight").tap()
    phone.visit("/")
    game_id = phone.arrive("Today’s deal: Pyramid")
    line = site.winning_line(game_id)
    phone.play(*line[:10])
    phone.settle()
    phone.visit("/account")
    phone.press("Sign up")
    phone.fill("Create my account", Name="Ann Lee", Password=PASSWORD)
    expect(phone.page.locator("#recovery-code")).to_have_text(re.compile(r"(\w{4}-){5}\w{4}"))

    laptop.visit("/account/sign-in")
    laptop.fill("Sign in", Name="ann lee", Password=PASSWORD)
    assert laptop.arrive("Continue today’s Pyramid") == game_id
    laptop.play(*line[10:])
    expect(laptop.page.locator("#won-note")).to_contain_text("Streak: 1 day")
    for device in (phone, laptop):
        device.visit("/")
        expect(device.page.get_by_text("1-day streak")).to_be_visible()
        expect(device.page.locator("html")).to_have_attribute("data-table", "midnight")
    laptop.press("Ann Lee")
    laptop.press("Sign out")
    expect(laptop.page.get_by_text("streak")).to_have_count(0)
    assert laptop.cookie_names() == ["timezone"]


def test_a_refusal_stands_by_its_field_and_the_typing_stays(tab, site):
    tab.expects_failed_requests = True
    site.visitor().sign_up()
    tab.visit("/account/sign-up")
    name, password = (tab.page.get_by_label(label, exact=True) for label in ("Name", "Password"))
    tab.fill("Create my account", Name="Аnn Lee", Password="password")
    expect(password).to_have_accessible_description(re.compile("commonest"))
    expect(name).to_have_accessible_description(re.compile("too similar"))
    tab.fill("Create my account", Password=PASSWORD)
    expect(name).to_have_accessible_description(re.compile("too similar"))
    expect(name).to_be_focused()
    expect(password).to_have_value(PASSWORD)
    expect(password).not_to_have_accessible_description(re.compile("commonest"))


def test_the_merge_can_be_declined(tab, site):
    site.visitor().sign_up()
    tab.api.play(tab.api.start(), "turn")
    tab.visit("/account/sign-in")
    tab.page.get_by_label("Bring this browser’s games along").uncheck()
    tab.fill("Sign in", Name="Ann Lee", Password=PASSWORD)
    expect(tab.button("Ann Lee")).to_be_visible()
    expect(tab.page.get_by_text("1 move so far")).to_be_hidden()
    tab.press("Ann Lee")
    tab.press("Sign out")
    expect(tab.page.get_by_text("1 move so far")).to_be_visible()


def test_getting_back_in_by_code_and_by_link(tab, site, database_url):
    tab.expects_failed_requests = True
    site.clock.now = datetime.now(UTC)  # the command reads the real clock
    code = site.visitor().sign_up()["recovery_code"]
    tab.visit("/account/recover")
    tab.fill(
        "Set the new password",
        Name="Ann Lee",
        Recovery_code=code,
        New_password="second try here",
    )
    expect(tab.page.get_by_role("heading", name="Keep this new recovery code")).to_be_visible()
    token = run_command("players", "reset-link", "1", database_url=database_url).stdout.split("#")[
        1
    ]
    site.query("UPDATE accounts SET email = 'ann@example.org'")
    tab.visit(f"/account/reset#{token.strip()}")
    expect(tab.page.get_by_text("for the account of Ann Lee")).to_be_visible()
    tab.fill("Set the password", New_password="third try here")
    expect(tab.page.get_by_text("A link sent to ann@example.org can also reset")).to_be_visible()

    tab.page.reload()
    expect(tab.page.get_by_text("used already")).to_be_visible()
    expect(tab.button("Set the password")).to_be_hidden()
    expect(tab.page.get_by_text("get a new one on the account page")).to_be_visible()


def test_a_guest_picks_a_nickname_and_later_deletes_everything(tab, site):
    site.win_quickly(tab.api, tab.api.daily())
    tab.visit("/account")
    tab.fill("Save", Name="Zoë")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Zoë")
    with tab.page.expect_response("**/me"):
        tab.page.get_by_label("List me anonymously").click()
    assert tab.api.read("/me")["anonymous"]
    tab.page.get_by_text("Delete my games").click()
    tab.press("Delete for good")
    expect(tab.page.get_by_role("status")).to_have_text("Everything is deleted.")
    tab.press("Leaderboard")
    expect(tab.page.get_by_role("rowheader")).to_have_text(["Anonymous First try"])


def test_play_on_one_device_tap_play_on_another_sign_in_there_and_go_on(open_tab, site):
    first, second = open_tab(), open_tab(pointer="touch")
    first.api.sign_up()
    first.visit("/")
    game_id = first.arrive("Today’s deal: Pyramid")
    line = site.winning_line(game_id)
    first.play(*line[:20])
    first.settle()
    site.clock.advance(minutes=10)

    second.visit("/")
    assert second.arrive("Today’s deal: Pyramid") != game_id
    second.visit("/account/sign-in")
    second.sign_in()
    assert second.arrive("Continue today’s Pyramid") == game_id
    second.play(line[20])

    first.visit("/")
    assert first.arrive("Continue today’s Pyramid") == game_id
    assert second.assert_shows_the_servers_game()["line"] == line[:21]


def test_signing_in_or_up_from_an_invitation_leads_back_to_it(open_tab, site, player):
    player.sign_up()
    invite = ok(player.post("/leagues", json={"name": "A club"}))["invite"]
    room = Room(site.visitor())
    member, newcomer = open_tab(), open_tab()

    member.visit(f"/race/{room.code}")
    member.press("Sign in")
    member.sign_in()
    expect(member.button("Join the race")).to_be_visible()
    expect(member.button("Ann Lee")).to_be_visible()

    newcomer.visit(f"/league/join/{invite}")
    newcomer.press("Account")
    newcomer.press("Sign up")
    newcomer.fill("Create my account", Name="Bob", Password=PASSWORD)
    newcomer.press("I have kept it")
    expect(newcomer.button("Join the league")).to_be_visible()


def test_an_anonymous_guest_is_told_first_that_their_results_will_be_named(tab):
    ok(tab.api.patch("/me", json={"anonymous": True}))
    tab.visit("/account/sign-in")
    warning = tab.page.get_by_text("will show your account’s name")
    expect(warning).to_be_visible()
    tab.page.get_by_label("Bring this browser’s games along").uncheck()
    expect(warning).to_be_hidden()


def test_after_a_reload_the_page_says_how_to_get_another_recovery_code(tab):
    tab.visit("/account/sign-up")
    tab.press("Create my account")
    expect(tab.page.get_by_text("Please fill this in")).to_have_count(2)
    tab.fill("Create my account", Name="Ann Lee", Password=PASSWORD)
    expect(tab.page.locator("#recovery-code")).to_be_visible()

    tab.page.reload()
    tab.press("Get a new code")
    tab.fill("Show the new code", Your_password=PASSWORD)
    tab.press("I have kept it")
    expect(tab.button("Sign out")).to_be_visible()
    expect(tab.button("Get a new code")).to_be_hidden()


def test_the_download_is_the_players_data(tab):
    tab.api.sign_up("Zoë 山田")
    tab.visit("/account")
    with tab.page.expect_download() as download:
        tab.press("Download my data")
    assert json.loads(download.value.path().read_text()) == tab.api.read("/me/export")
