"""Play over a link that is slow, lossy or gone."""

from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.browser.tab import Tab
from tests.support.client import PASSWORD, ok
from tests.support.races import Room
from tests.support.site import Site

HIDE = """
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
"""
FULL_STORE = """
    Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); };
"""
BLOCKED_STORE = """
    for (const area of ["localStorage", "sessionStorage"]) {
        const get = () => { throw new DOMException("", "SecurityError"); };
        Object.defineProperty(window, area, { get });
    }
"""


def cut_off(tab):
    """Playwright's routes would let through what a page sends as it closes."""
    tab.page.context.add_cookies([{"name": "cut", "value": "off", "domain": tab.host, "path": "/"}])


def reconnect(tab):
    tab.page.context.clear_cookies(name="cut")


def send_now(tab):
    tab.page.evaluate("dispatchEvent(new Event('online'))")


def test_no_card_waits_for_the_network(hand):
    game = hand.deal(PYRAMID_DEAL)
    let_through = hand.hold_steps()
    hand.tap(22, 23, 24, "deck")
    hand.inspect("atRest")
    assert [hand.inspect("cardOn", place) for place in ("22", "w", "d")] == [None, "Ad", "Js"]
    hand.tap("d", 25, "deck")
    expect(hand.count("moves")).to_have_text("5")
    assert hand.api.reload(game)["line"] == []

    let_through()
    assert hand.assert_shows_the_servers_game()["line"] == ["22", "23+24", "turn", "25+d", "turn"]


def test_ten_quick_undos_on_a_slow_link_go_back_ten_steps(hand):
    """Scenario: ten taps on Undo within a second, on a 300 ms link."""
    hand.deal(PYRAMID_DEAL, "turn", "turn", "22", "23+24", *["turn"] * 8)
    slow = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
    hand.cdp.send("Network.enable")
    hand.cdp.send("Network.emulateNetworkConditions", slow)
    box = hand.button("Undo").bounding_box()
    for _ in range(10):
        hand.slide((box["x"] + 20, box["y"] + 20))
    expect(hand.count("moves")).to_have_text("2")
    assert hand.assert_shows_the_servers_game()["line"] == ["turn", "turn"]


def test_with_no_worker_an_open_table_plays_on_to_the_win(tab, site):
    tab.expects_failed_requests = True
    game = tab.deal(PYRAMID_DEAL)
    line = site.winning_line(game["id"])
    site.stop()
    tab.play(*line[:30])
    tab.press("Hint")
    expect(tab.message).to_have_text("A hint needs a connection.")
    tab.play(line[30])
    expect(tab.message).to_contain_text("No connection. Your moves are kept")
    tab.play(*line[31:])
    expect(tab.page.locator("#won-note")).to_contain_text("waiting to be sent")
    tab.press("Review", within="#won-panel")
    expect(tab.page.locator("#won-panel")).to_contain_text("The review needs a connection.")

    site.start()
    expect(tab.page.locator("#won-note")).to_be_empty()
    assert tab.api.reload(game)["line"] == line


def test_the_word_of_a_lost_connection_clears_when_it_is_back(hand):
    hand.expects_failed_requests = True
    hand.deal(HEART_DEAL)
    hand.page.context.set_offline(True)
    hand.tap(0, 2, "deck")
    send_now(hand)
    expect(hand.message).to_contain_text("No connection")
    hand.page.context.set_offline(False)
    assert hand.assert_shows_the_servers_game()["line"] == ["0+2", "turn"]
    expect(hand.message).not_to_contain_text("connection")


def test_while_requests_hang_replay_acts_at_once_and_its_moves_stay(tab):
    tab.expects_failed_requests = True
    game = tab.deal(PYRAMID_DEAL, "22", "turn")
    held = []
    tab.page.route("**/api/**", lambda route: held.append(route))
    tab.from_menu("Replay this deal")
    tab.go_to_table(tab.button("Replay", within="#question"))
    tab.tap(*["deck"] * 5)
    tab.page.unroute("**/api/**")
    assert tab.assert_shows_the_servers_game()["line"] == ["turn"] * 5
    assert tab.api.reload(game)["line"] == ["22", "turn"]


def test_changes_go_in_one_batch_within_five_seconds_and_at_once_from_a_hidden_page(tab):
    tab.page.clock.install()
    game = tab.deal(PYRAMID_DEAL)
    tab.page.clock.pause_at(tab.page.evaluate("Date.now() / 1000 + 1"))
    tab.tap(22, 23, 24, "deck")
    with tab.page.expect_response("**/changes") as sent:
        tab.page.clock.run_for(5000)
    assert sent.value.json()["line"] == ["22", "23+24", "turn"]

    tab.tap("deck")
    with tab.page.expect_response("**/changes"):
        tab.page.evaluate(HIDE)
    assert tab.api.reload(game)["version"] == 4


def test_time_counts_only_at_the_table(tab):
    tab.page.clock.install()
    game = tab.deal(PYRAMID_DEAL)
    tab.page.clock.pause_at(tab.page.evaluate("Date.now() / 1000 + 1"))
    tab.tap("deck")
    tab.page.clock.run_for(3000)
    tab.visit("/how-to-play/pyramid")
    tab.page.clock.run_for(25_000)
    tab.site.clock.advance(seconds=28)
    tab.visit(f"/play/{game['id']}")
    tab.page.clock.run_for(2000)
    tab.tap("deck")
    tab.page.clock.resume()
    assert tab.on_server()["played_ms"] == pytest.approx(5000, abs=500)


def test_unsent_steps_survive_a_reload_and_are_sent_by_any_page(tab):
    tab.expects_failed_requests = True
    games = [tab.api.start_deal(deal) for deal in (PYRAMID_DEAL, HEART_DEAL)]
    cut_off(tab)
    for game in games:
        tab.sit_at(game)
        tab.tap("deck", "deck")
    tab.page.reload()
    expect(tab.count("moves")).to_have_text("2")
    tab.visit("/privacy")

    reconnect(tab)
    tab.visit("/")
    expect(tab.page.get_by_text("2 moves so far")).to_have_count(2)


@pytest.mark.parametrize(
    ("failure", "told"),
    [
        ({"status": 500, "json": {"code": "internal_error"}}, "has not taken your moves yet"),
        ({"status": 502, "body": "<h1>No</h1>"}, "No connection"),
    ],
    ids=["the site's", "a proxy's"],
)
def test_changes_that_the_server_fails_to_take_are_tried_again(tab, failure, told):
    tab.expects_failed_requests = True
    tab.deal(PYRAMID_DEAL)
    tab.page.route("**/changes", lambda route: route.fulfill(**failure))
    tab.tap(*["deck"] * 5)
    send_now(tab)
    expect(tab.message).to_contain_text(told)
    tab.page.unroute("**/changes")
    expect(tab.page.locator("#table")).to_have_attribute("data-saved", "true")
    assert tab.on_server()["line"] == ["turn"] * 5


def test_a_batch_whose_answer_is_lost_is_recognised_as_delivered(tab, site):
    game, last = site.almost_win(tab.api, tab.api.daily())
    tab.sit_at(game)
    tab.lose_next_answer("/games/*/changes")
    tab.play(last)
    expect(tab.page.locator("#won-note")).to_contain_text("Rank 1 of 1")
    expect(tab.page.locator("#won-notice")).to_be_empty()
    assert site.count("games") == 1


@pytest.mark.parametrize("is_daily", [False, True])
def test_two_devices_that_diverge_keep_both_games_even_on_a_flickering_signal(tab, is_daily):
    tab.expects_failed_requests = True
    game = tab.sit_at(tab.api.daily() if is_daily else tab.api.start_deal(PYRAMID_DEAL))
    elsewhere = tab.api.play_at_once(game, "turn", 0, "turn", "turn")
    cut_off(tab)
    tab.tap(*["deck"] * 5)
    # The signal lasts only for the answer that shows the conflict.
    tab.page.route("**/games/*", lambda route: route.abort())
    reconnect(tab)
    send_now(tab)
    expect(tab.message).to_contain_text("kept as another attempt")
    tab.tap("deck")
    tab.page.unroute_all()
    assert tab.assert_shows_the_servers_game()["line"] == ["turn"] * 6
    assert tab.api.reload(game)["line"] == elsewhere["line"]

    tab.from_menu("Home")
    other = tab.page.get_by_role("link", name="The other device’s attempt · 2 moves")
    expect(other).to_be_visible()
    own = "6 moves so far" if is_daily else "This device’s attempt · 6 moves"
    expect(tab.page.get_by_text(own)).to_be_visible()


def test_a_race_never_forks(tab, site):
    tab.expects_failed_requests = True
    game = tab.sit_at(Room(tab.api, site.visitor()).begin(site)[0])
    cut_off(tab)
    tab.tap("deck", "deck")
    tab.api.play_at_once(game, "turn", 0, "turn")
    reconnect(tab)
    expect(tab.message).to_contain_text("went on in another place")
    assert (tab.assert_shows_the_servers_game()["line"], site.count("games")) == (["turn"], 2)


def test_two_tabs_play_one_game_in_turn(tab):
    game = tab.deal(PYRAMID_DEAL)
    second = tab.page.context.new_page()
    second.goto(tab.page.url)
    tab.tap(22)
    expect(second.locator('[data-count="moves"]').first).to_have_text("1")
    second.keyboard.press("Space")
    expect(tab.count("moves")).to_have_text("2")
    assert (tab.on_server()["line"], tab.api.read("/games")[0]["id"]) == (
        ["22", "turn"],
        game["id"],
    )


def test_a_refused_step_is_taken_back_with_the_reason(tab):
    tab.expects_failed_requests = True
    tab.deal(PYRAMID_DEAL)
    tab.site.query("DELETE FROM games")
    tab.tap(22)
    tab.settle()
    expect(tab.message).to_contain_text("could not be saved")
    assert tab.inspect("cardOn", "22") == "Kc"


@pytest.mark.parametrize("fault", [FULL_STORE, BLOCKED_STORE], ids=["full", "blocked"])
def test_a_store_that_takes_nothing_stops_no_play_and_is_mentioned(tab, fault):
    tab.expects_failed_requests = True
    tab.page.add_init_script(fault)
    tab.deal(PYRAMID_DEAL)
    cut_off(tab)
    tab.tap(22, "deck")
    expect(tab.message).to_contain_text("Keep this page open")
    reconnect(tab)
    assert tab.assert_shows_the_servers_game()["line"] == ["22", "turn"]


@pytest.mark.parametrize(
    ("damage", "kept"),
    [("text.slice(0, 30)", []), ("text.replaceAll('23+24', '0+1')", ["22"])],
    ids=["cut short", "with an illegal step"],
)
def test_a_corrupt_store_stops_no_play_and_is_reported(tab, damage, kept):
    tab.expects_failed_requests = True
    game = tab.deal(PYRAMID_DEAL)
    cut_off(tab)
    tab.play("22", "23+24")
    tab.visit("/healthz")
    spoil = f"key => {{ const text = localStorage[key]; localStorage[key] = {damage}; }}"
    tab.page.evaluate(spoil, f"game:{game['id']}")
    reconnect(tab)

    tab.visit(f"/play/{game['id']}")
    expect(tab.message).to_contain_text("are lost")
    tab.tap("deck")
    assert tab.assert_shows_the_servers_game()["line"] == [*kept, "turn"]


def test_moves_that_a_page_of_release_1_0_0_left_unsent_arrive(tab):
    game = tab.api.start_deal(PYRAMID_DEAL, "turn", "turn")
    left = [
        {"version": 2, "line": ["turn"]},
        {"version": 3, "line": ["turn", "22"], "step": "22"},
    ]
    tab.visit("/healthz")
    tab.page.evaluate(
        "([key, left]) => { localStorage[key] = JSON.stringify(left); }",
        [f"unsent:{game['id']}", left],
    )
    with tab.page.expect_response("**/changes"):
        tab.visit("/privacy")
    assert tab.api.reload(game)["line"] == ["turn", "22"]


def test_an_outbox_is_sent_only_as_its_owner_and_signing_out_asks_before_discarding_it(tab, site):
    tab.expects_failed_requests = True
    tab.api.sign_up()
    game = tab.deal(PYRAMID_DEAL)
    cut_off(tab)
    tab.tap(22)
    tab.visit("/account")
    tab.press("Sign out")
    tab.press("Cancel")

    owner, tab.api = tab.api, site.visitor()
    tab.api.sign_up("Someone Else")
    tab.visit("/account")
    reconnect(tab)
    tab.press("Sign out")
    expect(tab.page.locator("#toast")).to_have_text("You are signed out.")
    assert owner.reload(game)["line"] == []

    cut_off(tab)
    tab.api = owner
    tab.visit("/account")
    tab.press("Sign out")
    tab.press("Discard them")
    expect(tab.page.locator("#toast")).to_have_text("You are signed out.")
    assert tab.page.evaluate("Object.keys(localStorage)") == []


@pytest.mark.parametrize("way_in", ["sign-in", "sign-up"])
def test_a_guests_unsent_moves_become_the_accounts(tab, player, way_in):
    tab.expects_failed_requests = True
    game = tab.deal(PYRAMID_DEAL)
    cut_off(tab)
    tab.tap(22, "deck")
    tab.visit(f"/account/{way_in}")
    if way_in == "sign-in":
        player.sign_up()
        tab.sign_in()
        expect(tab.page.locator("#toast")).to_contain_text("games came along")
    else:
        tab.fill("Create my account", Name="Ann Lee", Password=PASSWORD)
        expect(tab.button("I have kept it")).to_be_visible()
    tab.page.goto("/account")
    tab.press("Sign out")
    tab.press("Cancel")

    reconnect(tab)
    tab.press("Sign out")
    expect(tab.page.locator("#toast")).to_have_text("You are signed out.")
    assert tab.page.evaluate("Object.keys(localStorage)") == []
    ok(player.sign_in())
    assert player.reload(game)["line"] == ["22", "turn"]


def test_a_game_that_is_not_found_during_a_sign_in_keeps_its_moves(tab, player):
    tab.expects_failed_requests = True
    player.sign_up()
    game = tab.deal(PYRAMID_DEAL)

    def sign_in_meanwhile(route):
        ok(tab.api.sign_in())
        cookie = {"name": "player", "value": tab.api.cookies["player"]}
        tab.page.context.add_cookies([cookie | {"domain": tab.host, "path": "/"}])
        route.fulfill(status=404, json={"code": "not_found"})

    tab.page.route("**/changes", sign_in_meanwhile, times=1)
    tab.tap(22)
    with tab.page.expect_response("**/api/v1/me"):
        send_now(tab)
    tab.settle()
    assert player.reload(game)["line"] == ["22"]


def test_moves_on_a_daily_in_hand_arrive_after_it_has_been_tidied_away(tab, site):
    tab.expects_failed_requests = True
    held = tab.sit_at(tab.api.daily(in_hand=True))
    cut_off(tab)
    tab.tap("deck", "deck")
    site.clock.advance(days=9)
    site.tidy()
    reconnect(tab)
    game = tab.on_server()
    assert (game["date"], game["mode"], game["line"]) == (held["date"], "practice", ["turn"] * 2)


def test_an_open_page_goes_on_through_a_restart_of_postgres(
    browser, postgres, postgres_url, solver_pool
):
    with closing(Site(postgres_url, solver_pool)) as site:
        tab = Tab(browser, site)
        tab.expects_failed_requests = True
        with closing(tab.page.context):
            tab.deal(PYRAMID_DEAL)
            postgres.stop()
            try:
                tab.play("22", "23+24")
                send_now(tab)
                expect(tab.message).to_contain_text("They are kept")
            finally:
                postgres.start()
            assert tab.assert_shows_the_servers_game()["line"] == ["22", "23+24"]
    assert tab.faults == []


def test_the_api_docs_work_with_nothing_from_another_host(tab):
    tab.visit("/docs")
    tab.page.get_by_text("Get Me", exact=True).click()
    tab.press("Try it out")
    tab.press("Execute")
    expect(tab.page.locator(".live-responses-table")).to_contain_text('"guest": true')


@pytest.mark.parametrize("path", ["/", "/play/{id}"])
def test_a_page_that_was_drawn_before_a_batch_arrived_takes_no_move_back(open_tab, path):
    tab = open_tab(host="localhost", service_workers="block")
    game = tab.deal(PYRAMID_DEAL, "turn")
    path = path.format(**game)
    outdated = tab.api.page(path).text
    tab.play("22", "turn")
    tab.settle()
    other = tab.page.context.new_page()
    other.route(
        lambda url: urlsplit(url).path == path,
        lambda route: route.fulfill(body=outdated, content_type="text/html"),
    )
    other.goto(path, wait_until="networkidle")
    tab.play("23+24")
    assert tab.on_server()["line"] == ["turn", "22", "turn", "23+24"]
    assert len(tab.api.read("/games")) == 1
    tab.faults = [fault for fault in tab.faults if "Service Worker" not in str(fault)]


def test_a_fork_whose_answer_is_lost_makes_one_attempt(tab):
    game = tab.deal(PYRAMID_DEAL, "turn")
    tab.api.play(game, "22")
    tab.lose_next_answer("/games/*", "PUT")
    tab.play("23+24")
    send_now(tab)
    expect(tab.message).to_contain_text("kept as another attempt")
    tab.settle()
    assert sorted(each["line"] for each in tab.api.read("/games")) == [
        ["turn", "22"],
        ["turn", "23+24"],
    ]


def test_a_step_that_was_undone_elsewhere_is_no_conflict(tab):
    game = tab.deal(PYRAMID_DEAL, "turn")
    tab.api.play_at_once(game, "22", 1)
    tab.play("23+24")
    assert tab.on_server()["line"] == ["turn", "23+24"]
    assert len(tab.api.read("/games")) == 1


def test_a_win_that_can_be_neither_stored_nor_sent_says_so_and_guards_its_page(tab, site):
    tab.page.add_init_script(FULL_STORE)
    game, last = site.almost_win(tab.api, tab.api.daily())
    tab.sit_at(game)
    cut_off(tab)
    tab.play(last)
    expect(tab.page.locator("#won-note")).to_contain_text("Keep this page open")
    assert not tab.page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    reconnect(tab)
    expect(tab.page.locator("#won-note")).to_contain_text("Rank 1")


def test_signing_out_closes_the_table_in_another_tab(tab):
    tab.api.sign_up()
    tab.deal(PYRAMID_DEAL, "turn")
    other = tab.page.context.new_page()
    other.goto("/account")
    with tab.page.expect_navigation(url="/"):
        other.get_by_role("button", name="Sign out", exact=True).first.click()
    assert tab.page.evaluate("Object.keys(localStorage)") == []
