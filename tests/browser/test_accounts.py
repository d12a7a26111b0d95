import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.support.client import PASSWORD
from tests.support.server import run_command


def fill(tab, button, **fields):
    form = tab.page.locator("form").filter(has=tab.page.get_by_role("button", name=button))
    for label, text in fields.items():
        form.get_by_label(label.replace("_", " "), exact=True).fill(text)
    tab.press(button)


def test_a_game_begun_as_a_guest_is_finished_on_another_device(open_tab, site):
    phone, laptop = open_tab(pointer="touch", motion="reduce"), open_tab(motion="reduce")
    phone.visit("/settings")
    with phone.page.expect_response("**/me/settings"):
        phone.page.get_by_label("Midnight").tap()
    phone.visit("/")
    game_id = phone.arrive("Play today’s Pyramid")
    line = site.winning_line(game_id)
    phone.play(*line[:10])
    phone.settle()
    phone.visit("/account")
    phone.press("Sign up")
    fill(phone, "Create my account", Name="Ann Lee", Password=PASSWORD)
    expect(phone.page.locator("#recovery-code")).to_have_text(re.compile(r"(\w{4}-){5}\w{4}"))

    laptop.visit("/account/sign-in")
    fill(laptop, "Sign in", Name="ann lee", Password=PASSWORD)
    assert laptop.arrive("Continue today’s Pyramid") == game_id
    laptop.play(*line[10:])
    expect(laptop.page.locator("#won-note")).to_contain_text("Your streak is 1 day")
    for device in (phone, laptop):
        device.visit("/")
        expect(device.page.get_by_text("1-day streak")).to_be_visible()
        expect(device.page.locator("html")).to_have_attribute("data-table", "midnight")
    laptop.press("Ann Lee")
    laptop.press("Sign out")
    expect(laptop.page.get_by_text("No streak yet")).to_be_visible()
    assert laptop.page.context.cookies() == []


def test_a_refusal_stands_by_its_field_and_the_typing_stays(tab, site):
    tab.expects_failed_requests = True
    site.visitor().sign_up()
    tab.visit("/account/sign-up")
    name, password = (tab.page.get_by_label(label, exact=True) for label in ("Name", "Password"))
    fill(tab, "Create my account", Name="Аnn Lee", Password="password")
    expect(password).to_have_accessible_description(re.compile("commonest"))
    fill(tab, "Create my account", Password=PASSWORD)
    expect(name).to_have_accessible_description(re.compile("looks too like"))
    expect(name).to_be_focused()
    expect(password).to_have_value(PASSWORD)
    expect(password).not_to_have_accessible_description(re.compile("commonest"))


def test_the_merge_can_be_declined(tab, site):
    site.visitor().sign_up()
    tab.api.play(tab.api.start(), "turn")
    tab.visit("/account/sign-in")
    tab.page.get_by_label("Bring this browser’s games along").uncheck()
    fill(tab, "Sign in", Name="Ann Lee", Password=PASSWORD)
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
    fill(
        tab,
        "Set the new password",
        Name="Ann Lee",
        Recovery_code=code,
        New_password="second try here",
    )
    expect(tab.page.get_by_role("heading", name="Keep this new recovery code")).to_be_visible()
    token = run_command("players", "reset-link", "1", database_url=database_url).stdout.split("#")[
        1
    ]
    for outcome in ("Your password is changed", "used already"):
        tab.visit("/")
        tab.visit(f"/account/reset#{token.strip()}")
        fill(tab, "Set the password", New_password="third try here")
        expect(tab.page.get_by_text(outcome)).to_be_visible()


def test_a_guest_picks_a_nickname_and_later_deletes_everything(tab, site):
    site.win_quickly(tab.api, tab.api.daily())
    tab.visit("/account")
    fill(tab, "Save", Nickname="Zoë")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Zoë")
    with tab.page.expect_response("**/me"):
        tab.page.get_by_label("List me anonymously").click()
    assert tab.api.read("/me")["anonymous"]
    tab.page.get_by_text("Delete my games").click()
    tab.press("Delete for good")
    expect(tab.page.get_by_role("status")).to_have_text("Everything is deleted.")
    tab.press("Leaderboard")
    expect(tab.page.get_by_role("rowheader")).to_have_text(["Anonymous"])
