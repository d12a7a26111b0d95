"""The site with its service worker, when the server is stopped or a proxy is in the way."""

import re
import shutil
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from app import paths
from benchmarks.postgres import free_port
from tests.browser.deals import PYRAMID_DEAL
from tests.browser.proxy import HANG, Proxy
from tests.browser.tab import Tab
from tests.recipes.test_caddy import caddy
from tests.support.client import PASSWORD, ok
from tests.support.tools import chromium_path

OLD_WORKER = Path(__file__).with_name("sw_of_1_1_0.js")
HAS_PAGES = """async () => {
    const { edition } = document.documentElement.dataset;
    const isOnlyOne = String(await caches.keys()) === edition;
    const isComplete = Boolean(await caches.match("/offline"));
    return isOnlyOne && isComplete && navigator.serviceWorker.controller !== null;
}"""
HAS_HAND = """() => Object.values(localStorage).some((each) => each.includes('"usedAt":0'))"""
# Clicks as a screen reader does, which is far quicker than a finger.
CLICK_THROUGH = """(line) => {
    for (const place of line.flatMap((step) => /\\d|\\+/.test(step) ? step.split("+") : step)) {
        const name = ["turn", "recycle"].includes(place) ? "deck" : place;
        document.querySelector(`[data-place="${name}"]`).click();
    }
}"""
HURRY = "() => { const wait = setTimeout; setTimeout = (run, ms) => wait(run, ms / 10); }"


@pytest.fixture
def proxy(site):
    with closing(Proxy(site)) as proxy:
        yield proxy


@pytest.fixture
def phone(open_tab, proxy):
    phone = open_tab(pointer="touch", host="localhost", origin=proxy.origin)
    phone.expects_failed_requests = True
    return phone


def wait_until(phone, condition):
    for _ in range(3000):
        # A page may reload meanwhile.
        with suppress(Error):
            if phone.page.evaluate(condition):
                return
            phone.inspect("nextFrames")
    raise AssertionError(f"never true: {condition}")


def first_move(phone, site):
    """Makes one move in a game, and stays until the pages and the games in hand are stored."""
    game = phone.deal(PYRAMID_DEAL)
    phone.tap("deck")
    wait_until(phone, HAS_HAND)
    wait_until(phone, HAS_PAGES)
    phone.settle()
    return game


def win(phone, site):
    phone.page.evaluate(CLICK_THROUGH, site.winning_line(phone.game_id))
    expect(phone.page.locator("#won-panel")).to_be_visible()


def hurry_worker(phone):
    """Makes the worker's time-outs ten times shorter."""
    phone.page.context.service_workers[-1].evaluate(HURRY)


def pages_only(verdict):
    return lambda path: None if path.startswith(("/api/", "/static/")) else verdict


def one_visit_and_then_no_server(phone, site, cut_off, reconnect):
    phone.page.goto("/")
    phone.arrive("Today’s deal: Pyramid")
    win(phone, site)
    expect(phone.page.locator("#won-note")).to_contain_text("Rank 1 of 1")
    wait_until(phone, HAS_HAND)
    wait_until(phone, HAS_PAGES)
    phone.page.goto("about:blank")
    cut_off()

    phone.page.goto("/")
    expect(phone.page.locator(".daily-won")).to_contain_text("Won in")
    phone.go_to_table("New game: Pyramid")
    win(phone, site)
    expect(phone.page.locator("#won-note")).to_contain_text("waiting to be sent")
    phone.from_menu("Home")
    phone.go_to_table("Today’s deal: Heart to Heart")
    win(phone, site)
    phone.from_menu("Home")
    expect(phone.page.get_by_text("2 wins are waiting to be sent")).to_be_visible()
    expect(phone.page.locator(".daily").get_by_role("img", name="star")).to_have_count(2)
    phone.page.goto("about:blank")

    reconnect()
    phone.page.goto("/")
    expect(phone.page.locator("#notices p")).to_have_text(
        [re.compile("Your win in .* has been sent"), re.compile("daily win .* Rank 1 of 1")]
    )
    assert site.query("SELECT count(*) FROM games WHERE status = 'won'") == [(3,)]


def test_one_visit_is_enough_to_play_behind_a_proxy_that_refuses_everything(phone, site, proxy):
    one_visit_and_then_no_server(
        phone,
        site,
        cut_off=lambda: setattr(proxy, "rule", lambda path: 403),
        reconnect=lambda: setattr(proxy, "rule", lambda path: None),
    )


def test_one_visit_is_enough_to_play_over_https_through_caddy(browser, open_site, tmp_path):
    port = free_port()
    origin = f"https://localhost:{port}"
    site = open_site(public_url=origin)
    with ExitStack() as stack:
        stack.enter_context(caddy(tmp_path, port, site.url))
        # A service worker needs a trusted certificate, and this one is from Caddy's own authority.
        arguments = ["--ignore-certificate-errors", "--no-proxy-server", "--disable-gpu"]
        trusting = browser.browser_type.launch(executable_path=chromium_path(), args=arguments)
        stack.callback(trusting.close)
        phone = Tab(trusting, site, pointer="touch", host="localhost", origin=origin)
        phone.expects_failed_requests = True
        one_visit_and_then_no_server(phone, site, site.stop, site.start)
    assert phone.faults == []


def test_the_other_daily_a_replay_and_the_next_deal_open_with_no_page_load(
    phone, site, proxy, player
):
    for _ in range(2):
        player.start(level="easy")  # which puts the deal on the shelf
    first_move(phone, site)
    asked = proxy.requests.count("POST /api/v1/hand")
    phone.page.evaluate("navigator.storage.persist = () => { window.askedToPersist = true; }")
    phone.page.evaluate("window.samePage = true")
    proxy.rule = lambda path: 502

    easy = phone.go_to_table(phone.choose_deal("Pyramid", "Easy"))
    win(phone, site)
    wait_until(phone, "window.askedToPersist")
    phone.button("New game").dblclick()
    expect(phone.count("moves")).to_have_text("0")
    assert (phone.marked("selected"), phone.marked("blocking")) == ([], [])
    expect(phone.page.locator("#won-note")).to_be_empty()
    phone.page.go_back()
    expect(phone.page.locator("#won-panel")).to_be_visible()
    assert (phone.game_id, phone.page.evaluate("samePage"), asked) == (easy, True, 1)

    phone.from_menu("Home")
    phone.go_to_table("Today’s deal: Heart to Heart")
    phone.page.evaluate("window.samePage = true")
    win(phone, site)
    phone.go_to_table("Today’s Pyramid")
    expect(phone.page.locator(".caption")).to_have_text(
        re.compile(r"Daily Pyramid\s+14 March Only your first win counts")
    )
    phone.tap("deck", "deck")
    phone.from_menu("Replay this deal")
    replay = phone.go_to_table(phone.button("Replay", within="#question"))
    phone.tap("deck")
    assert phone.page.evaluate("samePage")
    phone.page.reload()
    expect(phone.count("moves")).to_have_text("1")

    proxy.rule = lambda path: None
    assert phone.on_server()["line"] == ["turn"]
    assert phone.api.daily()["id"] == replay


def test_games_stay_in_hand_through_a_sign_up_and_the_code_through_a_change_of_language(
    phone, site, proxy
):
    first_move(phone, site)
    phone.page.goto("/account/sign-up")
    phone.page.get_by_label("Name", exact=True).fill("Ann Lee")
    phone.press("Language")
    phone.press("Deutsch")
    expect(phone.page.locator("html")).to_have_attribute("lang", "de")
    expect(phone.page.locator('[name="name"]')).to_have_value("Ann Lee")
    phone.page.locator('[name="password"]').fill(PASSWORD)
    phone.page.keyboard.press("Enter")
    expect(phone.page.locator("#recovery-code")).not_to_be_empty()
    phone.press("Sprache")
    phone.press("English")
    expect(phone.page.locator("#languages-note")).to_contain_text("nächsten Seite")
    expect(phone.page.locator("#recovery-code")).to_be_visible()

    proxy.rule = lambda path: 502
    phone.page.goto("/")
    expect(phone.page.locator(".account-link")).to_have_text("Ann Lee")
    phone.go_to_table("Today’s deal: Heart to Heart")


def test_only_the_sites_own_answer_replaces_a_stored_page(phone, site, proxy):
    game = first_move(phone, site)
    hurry_worker(phone)
    for verdict in (200, 302, 403, 502, HANG):
        proxy.rule = pages_only(verdict)
        phone.page.goto(f"/play/{game['id']}")
        expect(phone.count("moves")).to_have_text("1")
        # A redirect from a page that is not stored is followed, as the site may have moved.
        if verdict != 302:
            phone.page.goto("/statistics")
            expect(phone.page.locator("h1")).to_have_text("This page needs a connection")
        # It asks for an update, which the proxy answers too.
        phone.page.evaluate("fetch('/offline.json')" if verdict != HANG else "0")

    proxy.rule = lambda path: 403
    phone.page.goto("/how-to-play")
    expect(phone.page.get_by_role("heading", name="The rules")).to_be_visible()
    phone.page.goto("/play/" + "0" * 20)
    expect(phone.page.locator("h1")).to_have_text("This page needs a connection")


def test_the_sites_own_redirects_and_errors_pass_through_the_worker(phone, site):
    first_move(phone, site)
    phone.page.goto("/leaderboard")
    assert phone.page.url.endswith("/leaderboard/pyramid/today")
    assert phone.page.goto("/play/" + "0" * 20).status == 404


def test_a_level_that_is_not_in_hand_gives_a_deal_that_is_and_names_it(phone, site, proxy):
    first_move(phone, site)
    ok(phone.api.patch("/me/settings", json={"pyramid_level": "hard"}))
    phone.page.reload()
    proxy.rule = lambda path: 502
    phone.from_menu("Change game or level")
    expect(phone.page.get_by_role("radio", name="Hard").first).to_be_checked()
    phone.go_to_table("Deal")
    expect(phone.message).to_contain_text("a deal from this device (Easy).")


def test_a_stored_home_stays_while_pages_are_slow_and_reloads_when_they_are_not(phone, site, proxy):
    first_move(phone, site)
    hurry_worker(phone)
    proxy.rule = pages_only(HANG)
    phone.page.clock.install()
    phone.page.goto("/")
    phone.page.evaluate("window.samePage = true")
    with phone.page.expect_event("requestfailed", lambda request: request.method == "HEAD"):
        phone.page.clock.run_for(12_000)

    phone.press("Language")
    proxy.rule = lambda path: None
    with phone.page.expect_response(lambda response: response.request.method == "HEAD"):
        phone.page.evaluate("dispatchEvent(new Event('online'))")
    phone.press("Close")
    assert phone.page.evaluate("samePage")
    phone.page.clock.fast_forward(10_000)
    expect(phone.page.locator("#offline")).to_have_count(0)


def test_yesterdays_deals_are_not_offered_as_todays(phone, site, proxy):
    first_move(phone, site)
    proxy.rule = lambda path: 502
    phone.page.clock.install(time=phone.page.evaluate("Date.now() / 1000 + 13 * 3600"))
    phone.page.goto("/")
    expect(phone.page.get_by_text("Today’s deals need a connection")).to_be_visible()
    expect(phone.button("Today’s deal: Pyramid")).to_be_hidden()
    phone.go_to_table("New game: Heart to Heart")
    phone.press(phone.choose_deal("Heart to Heart", "Easy"))
    expect(phone.message).to_contain_text("That is not on this device")
    phone.from_menu("Home")
    phone.go_to_table(phone.page.get_by_role("link", name="1 move so far"))


def test_a_change_of_language_reaches_all_stored_pages_or_none(phone, site, proxy):
    game = first_move(phone, site)

    def languages_with_no_signal():
        proxy.rule = lambda path: 502
        found = set()
        for path in ("/", "/statistics", "/how-to-play/heart", f"/play/{game['id']}"):
            phone.page.goto(path)
            found.add(phone.page.locator("html").get_attribute("lang"))
        return found

    proxy.rule = lambda path: 502 if path.endswith("/de.js") else None
    phone.from_menu("Language")
    phone.press("Deutsch")
    expect(phone.page.locator("html")).to_have_attribute("lang", "de")
    phone.page.evaluate("fetch('/offline.json')")
    assert languages_with_no_signal() == {"en"}

    proxy.rule = lambda path: None
    phone.page.reload()
    wait_until(phone, HAS_PAGES)
    assert languages_with_no_signal() == {"de"}
    phone.tap(12)
    expect(phone.message).to_contain_text("Räume zuerst")


@pytest.mark.parametrize(
    ("hours", "told"), [(26, "Too late for a rank"), (48, "too late for the leaderboard")]
)
def test_a_win_that_arrives_after_its_day_is_told_what_it_came_to(open_tab, site, hours, told):
    phone = open_tab(pointer="touch", timezone_id="Asia/Dhaka")
    phone.expects_failed_requests = True
    phone.api.patch("/me/settings", json={"timezone": "Asia/Dhaka"})
    game, last = site.almost_win(phone.api, phone.api.daily())
    phone.sit_at(game)
    phone.page.context.set_offline(True)
    phone.page.keyboard.press("h")
    expect(phone.message).to_have_text("A hint needs a connection.")
    phone.play(last)
    expect(phone.page.locator("#won-note")).to_contain_text("by 20:00 on Sunday")
    site.clock.advance(hours=hours)
    phone.page.context.set_offline(False)
    expect(phone.page.locator("#won-note")).to_contain_text(told)


def test_a_new_version_waits_for_the_next_page_and_loses_no_move(
    phone, site, proxy, tmp_path, monkeypatch
):
    def edition():
        return phone.page.locator("html").get_attribute("data-edition")

    game = first_move(phone, site)
    old = edition()
    site.stop()
    phone.play("22")
    phone.page.reload()
    newer = shutil.copytree(paths.STATIC, tmp_path / "static")
    (newer / "css/tokens.css").write_text((newer / "css/tokens.css").read_text() + "x{top:0}")
    monkeypatch.setattr(paths, "STATIC", newer)

    site.start()
    phone.play("23+24")
    assert (phone.on_server()["line"], edition()) == (["turn", "22", "23+24"], old)
    phone.page.goto("/")
    wait_until(phone, HAS_PAGES)
    proxy.rule = lambda path: 502
    phone.page.goto(f"/play/{game['id']}")
    expect(phone.count("moves")).to_have_text("3")
    assert edition() != old


def test_a_browser_that_release_1_1_0_left_is_upgraded_and_its_moves_arrive(phone, site, proxy):
    game = phone.api.start_deal(PYRAMID_DEAL, "turn")
    daily = phone.api.daily(in_hand=True)
    owner = phone.api.read("/me")["identity"]
    unsent = [{"step": "22", "ms": 900}, {"step": "23+24", "ms": 1200}]
    left = [
        {"owner": owner, "game": game, "changes": unsent, "usedAt": 2, "changedAt": 1},
        {"owner": owner, "game": daily, "changes": [], "usedAt": 0},
    ]
    proxy.rule = lambda path: OLD_WORKER.read_bytes() if path == "/sw.js" else None
    phone.visit("/healthz")
    phone.page.evaluate(
        """async (left) => {
            for (const stored of left) {
                localStorage[`game:${stored.game.id}`] = JSON.stringify(stored);
            }
            await (await caches.open("pages")).put("/", new Response("The old Home"));
            await (await caches.open("files")).put("/static/0123456789ab/a.js", new Response(""));
            await navigator.serviceWorker.register("/sw.js");
            await navigator.serviceWorker.ready;
        }""",
        left,
    )

    proxy.rule = lambda path: None
    phone.page.goto("/")
    expect(phone.page.get_by_text("3 moves so far")).to_be_visible()
    wait_until(phone, "document.querySelector('#home-data').text.includes('23+24')")
    wait_until(phone, HAS_PAGES)
    wait_until(phone, f"""localStorage["game:{daily["id"]}"].includes("details")""")
    assert phone.api.reload(game)["line"] == ["turn", "22", "23+24"]
    proxy.rule = lambda path: 502
    phone.page.goto("/")
    assert phone.go_to_table("Today’s deal: Pyramid") == daily["id"]


def test_signing_out_sends_the_moves_and_leaves_nothing_of_the_account(phone, site):
    phone.api.sign_up()
    game = first_move(phone, site)
    phone.tap(22)
    phone.visit("/account")
    phone.press("Sign out")
    expect(phone.page.locator("#toast")).to_have_text("You are signed out.")

    wait_until(phone, HAS_PAGES)
    everything = """async () => JSON.stringify(
        [localStorage, sessionStorage, await (await caches.match("/")).text()])"""
    assert not re.search(f"Ann Lee|{game['id']}", phone.page.evaluate(everything))
    assert site.query("SELECT line FROM games WHERE version > 0") == [("turn 22",)]


def test_a_damaged_cache_does_not_keep_the_site_from_opening(phone, site):
    first_move(phone, site)
    [worker] = phone.page.context.service_workers
    worker.evaluate("() => { caches.match = () => Promise.reject(new DOMException('Damaged')); }")
    phone.page.reload()
    phone.tap(22)
    assert phone.on_server()["line"] == ["turn", "22"]
