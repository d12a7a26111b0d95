"""The installed site, with its server really stopped."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from app import paths
from tests.browser.deals import PYRAMID_DEAL
from tests.support.client import ok

COPIES = """async () => {
    const copies = await (await caches.open("pages")).keys();
    return copies.map((each) => new URL(each.url).pathname);
}"""


@pytest.fixture
def open_phone(open_tab):
    def open_one():
        phone = open_tab(pointer="touch", host="localhost")
        phone.expects_failed_requests = True
        return phone

    return open_one


@pytest.fixture
def phone(open_phone):
    return open_phone()


def wait_for_copies(phone, is_ready):
    for _ in range(3000):
        if is_ready(copies := phone.page.evaluate(COPIES)):
            return copies
        phone.inspect("nextFrames")
    raise AssertionError(f"the worker has only {copies}")


def wait_for_table(phone, game):
    wait_for_copies(phone, lambda copies: {f"/play/{game['id']}", "/", "/offline"} <= set(copies))


def come_back(phone):
    """Visits Home as a player of Pyramid, and stays until their games are in hand."""
    phone.api.start_deal(PYRAMID_DEAL, "turn")
    phone.visit("/")
    # Four pages, the game to continue, two dailies and ten practice deals.
    wait_for_copies(phone, lambda copies: len(copies) == 17)


def open_table(phone, button):
    with phone.page.expect_navigation(url=re.compile("/play/")):
        phone.press(button)
    phone.inspect("atRest")
    return phone.game_id


def test_a_daily_and_a_practice_game_are_won_with_no_server_and_home_then_sends_both(phone, site):
    come_back(phone)
    assert len(phone.api.read("/games")) == 1
    line = site.winning_line(phone.arrive("Play today’s Pyramid"))
    phone.play(*line[:10])
    phone.settle()
    site.stop()

    phone.play(*line[10:20])
    phone.page.reload()
    expect(phone.count("moves")).to_have_text("20")
    phone.play(*line[20:])
    expect(phone.page.locator("#won-note")).to_contain_text("waiting to be sent")

    phone.from_menu("Home")
    expect(phone.page.get_by_text("and waiting to be sent")).to_be_visible()
    practice = open_table(phone, phone.choose_deal("Pyramid", "Easy"))
    phone.play(*site.winning_line(practice))
    expect(phone.page.locator("#won-note")).to_contain_text("waiting to be sent")
    assert open_table(phone, phone.button("Next deal", within="#won-panel")) != practice
    phone.visit("/")
    expect(phone.page.get_by_text("2 wins are waiting to be sent")).to_be_visible()
    phone.page.goto("about:blank")

    site.start()
    phone.visit("/")
    expect(phone.page.get_by_text("1-day streak")).to_be_visible()
    expect(phone.page.locator("#notices p")).to_have_text(
        [re.compile("daily win .* Rank 1 of 1"), re.compile("Your win in .* has been sent")]
    )
    assert [game["status"] for game in phone.api.read("/games")].count("won") == 2


def test_each_page_says_what_needs_the_server_and_yesterdays_deals_are_not_todays(phone, site):
    come_back(phone)
    site.stop()

    phone.press("How to play")
    expect(phone.page.get_by_role("heading", name="The rules")).to_be_visible()
    phone.press("Statistics")
    expect(phone.page.get_by_role("heading", level=1)).to_have_text("This page needs a connection")
    phone.press("Go to your games")
    phone.press(phone.choose_deal("Heart to Heart", "Easy"))
    expect(phone.page.locator("#toast")).to_contain_text("That is not on this device")

    phone.page.clock.install(time=phone.page.evaluate("Date.now() / 1000 + 13 * 3600"))
    phone.page.reload()
    expect(phone.page.get_by_text("Today’s deals will be here")).to_be_visible()
    expect(phone.button("Play today’s Pyramid")).to_be_hidden()
    open_table(phone, phone.page.get_by_role("link", name="1 move so far"))
    site.start()


@pytest.mark.parametrize(
    ("hours", "told"), [(26, "too late to be ranked"), (48, "counts as practice")]
)
def test_a_win_that_arrives_after_its_day_is_told_what_it_came_to(open_tab, site, hours, told):
    phone = open_tab(pointer="touch", host="localhost", timezone_id="Asia/Dhaka")
    phone.expects_failed_requests = True
    phone.api.patch("/me/settings", json={"timezone": "Asia/Dhaka"})
    game, last = site.almost_win(phone.api, phone.api.daily())
    phone.sit_at(game)
    site.stop()
    phone.press("Hint")
    expect(phone.message).to_have_text("A hint needs a connection.")
    phone.play(last)
    expect(phone.page.locator("#won-note")).to_contain_text("by 20:00 on Sunday")
    site.clock.advance(hours=hours)
    site.start()
    expect(phone.page.locator("#won-note")).to_contain_text(told)


def test_two_devices_play_one_game_offline_and_neither_line_is_lost(open_phone, site):
    first, second = open_phone(), open_phone()
    first.api.sign_up()
    ok(second.api.sign_in())
    game = first.api.start_deal(PYRAMID_DEAL, "turn")
    for phone in (first, second):
        phone.sit_at(game)
        wait_for_table(phone, game)
    site.stop()
    for phone, step in ((first, "22"), (second, "23+24")):
        phone.play(step, "turn")
        phone.visit("/healthz")
        phone.page.goto("about:blank")

    site.start()
    first.visit("/")
    expect(first.page.get_by_text("3 moves so far")).to_be_visible()
    second.visit("/")
    expect(second.page.locator("#notices")).to_contain_text("kept as another attempt")
    lines = sorted(game["line"] for game in first.api.read("/games"))
    assert lines == [["turn", "22", "turn"], ["turn", "23+24", "turn"]]


def test_an_upgrade_waits_for_the_next_page_and_loses_no_move(phone, site, tmp_path, monkeypatch):
    def version():
        return phone.page.locator("html").get_attribute("data-look").split()[0]

    game = phone.deal(PYRAMID_DEAL)
    wait_for_table(phone, game)
    old = version()
    site.stop()
    phone.play("22", "turn")
    phone.page.reload()
    newer = shutil.copytree(paths.STATIC, tmp_path / "static")
    (newer / "css/tokens.css").write_text((newer / "css/tokens.css").read_text() + "\n")
    monkeypatch.setattr(paths, "STATIC", newer)

    site.start()
    phone.play("23+24")
    assert (phone.on_server()["line"], version()) == (["22", "turn", "23+24"], old)

    phone.visit("/")
    assert version() != old
    files = "async () => (await (await caches.open('files')).keys()).map(each => each.url).join()"
    wait_for_copies(phone, lambda _: old not in phone.page.evaluate(files))
    site.stop()
    phone.visit(f"/play/{game['id']}")
    expect(phone.count("moves")).to_have_text("3")
    assert version() != old
    site.start()


def test_signing_out_sends_the_moves_and_leaves_nothing_of_the_account(phone):
    phone.api.sign_up()
    game = phone.deal(PYRAMID_DEAL)
    wait_for_table(phone, game)
    phone.tap(22)
    phone.visit("/account")
    phone.press("Sign out")
    expect(phone.page.locator("#toast")).to_have_text("You are signed out.")

    wait_for_copies(phone, lambda copies: len(copies) == 4)
    everything = """async () => JSON.stringify([localStorage, sessionStorage, await Promise.all(
        (await (await caches.open("pages")).matchAll()).map(copy => copy.text()))])"""
    assert not re.search(f"Ann Lee|{game['id']}", phone.page.evaluate(everything))
    assert phone.site.query("SELECT line FROM games WHERE NOT in_hand") == [("22",)]


def test_a_damaged_cache_does_not_keep_the_site_from_opening(phone):
    wait_for_table(phone, phone.deal(PYRAMID_DEAL))
    [worker] = phone.page.context.service_workers
    worker.evaluate("() => { caches.match = () => Promise.reject(new DOMException('Damaged')); }")
    phone.page.reload()
    phone.tap(22)
    assert phone.on_server()["line"] == ["22"]


def test_a_copy_of_home_finds_out_that_the_server_is_back(phone, site):
    wait_for_table(phone, phone.deal(PYRAMID_DEAL))
    site.stop()
    phone.page.clock.install()
    phone.visit("/")
    expect(phone.page.locator("#offline")).to_be_visible()
    site.start()
    phone.page.clock.run_for(10_000)
    expect(phone.page.locator("#offline")).to_be_hidden()


def test_the_copies_follow_a_change_of_language(phone, site):
    game = phone.deal(PYRAMID_DEAL)
    wait_for_table(phone, game)
    phone.from_menu("Language")
    phone.press("Deutsch")
    looks = """async () => {
        const copies = await (await caches.open("pages")).matchAll();
        return copies.map((each) => each.headers.get("X-Look").split(" ")[1]);
    }"""
    expect(phone.page.locator("html")).to_have_attribute("lang", "de")
    wait_for_copies(phone, lambda _: set(phone.page.evaluate(looks)) == {"de"})
    site.stop()
    phone.page.reload()
    phone.tap(12)
    expect(phone.message).to_contain_text("liegen auf")
    phone.page.goto("/statistics")
    expect(phone.page.locator("h1")).to_contain_text("Verbindung")
    phone.press(phone.page.locator('[data-action="languages"]'))
    phone.press("English")
    expect(phone.page.locator("#languages-note")).to_contain_text("Verbindung")
    site.start()
