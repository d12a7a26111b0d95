"""Play over a link that is slow, lossy or gone."""

from contextlib import closing

from playwright.sync_api import expect

from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.browser.tab import Tab
from tests.support.site import Site


def test_taps_ahead_of_the_network_move_at_once_and_keep_their_order(hand):
    game = hand.deal(PYRAMID_DEAL)
    let_through = hand.hold_steps()
    hand.tap(22, 23, 24, "deck")
    hand.inspect("atRest")
    assert [hand.inspect("cardOn", place) for place in ("22", "w", "d")] == [None, "Ad", None]
    assert hand.api.reload(game)["line"] == []
    hand.tap("d", 25, "deck")
    let_through()
    expect(hand.count("moves")).to_have_text("5")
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


def test_a_lost_connection_is_mentioned_and_play_goes_on(hand):
    hand.expects_failed_requests = True
    hand.deal(HEART_DEAL)
    hand.page.context.set_offline(True)
    hand.tap(0, 2, "deck")
    expect(hand.message).to_contain_text("No connection")
    hand.page.context.set_offline(False)
    assert hand.assert_shows_the_servers_game()["line"] == ["0+2", "turn"]
    expect(hand.message).not_to_contain_text("No connection")


def test_play_goes_on_through_a_restart_of_the_server(tab, site):
    tab.expects_failed_requests = True
    tab.deal(PYRAMID_DEAL)
    site.stop()
    tab.tap(22)
    expect(tab.message).to_contain_text("No connection")
    site.start()
    assert tab.assert_shows_the_servers_game()["line"] == ["22"]


def test_unsent_steps_survive_a_reload(tab):
    tab.expects_failed_requests = True
    tab.deal(PYRAMID_DEAL)
    tab.page.route("**/steps", lambda route: route.abort())
    tab.tap(22, 23, 24)
    tab.page.reload()
    expect(tab.count("moves")).to_have_text("2")
    tab.page.unroute("**/steps")
    assert tab.assert_shows_the_servers_game()["line"] == ["22", "23+24"]


def test_a_win_whose_answer_is_lost_is_still_seen(tab, site):
    """Scenario: the answer to the winning step is lost, and the step is sent again."""
    tab.expects_failed_requests = True
    game = tab.api.daily()
    *lead_up, last = site.winning_line(game["id"])
    game = tab.sit_at(tab.api.play(game, *lead_up))

    def deliver_but_lose_the_answer(route):
        tab.api.play(game, route.request.post_data_json["step"])
        route.abort()

    tab.page.route("**/steps", deliver_but_lose_the_answer, times=1)
    tab.play(last)
    expect(tab.page.locator("#won-note")).to_contain_text("Rank 1 of 1")
    expect(tab.page.locator("#announcer")).not_to_contain_text("elsewhere")


def test_an_old_tab_catches_up_and_says_so(tab):
    """Scenario: an old tab sends a step after the game moved on elsewhere."""
    tab.expects_failed_requests = True
    tab.api.play(tab.deal(PYRAMID_DEAL), "23+24", "turn")
    tab.tap(22)
    expect(tab.message).to_contain_text("moved on elsewhere")
    assert tab.assert_shows_the_servers_game()["line"] == ["23+24", "turn"]


def test_a_refused_step_is_taken_back_with_the_reason(tab):
    tab.expects_failed_requests = True
    tab.deal(PYRAMID_DEAL)
    tab.site.query("DELETE FROM games")
    tab.tap(22)
    expect(tab.message).to_contain_text("no such game")
    tab.settle()
    assert tab.inspect("cardOn", "22") == "Kc"


def test_offline_nothing_waits_to_surprise_the_player_later(tab):
    tab.expects_failed_requests = True
    game = tab.deal(PYRAMID_DEAL)
    tab.page.context.set_offline(True)
    tab.tap("deck", "d", 22)
    expect(tab.count("moves")).to_have_text("2")
    tab.tap("deck")
    expect(tab.message).to_contain_text("cannot be shown until")
    tab.press("Replay")
    tab.press("Replay", within="#question")
    expect(tab.message).to_contain_text("needs the connection")
    tab.page.context.set_offline(False)
    assert (tab.on_server()["line"], tab.game_id) == (["turn", "22"], game["id"])


def test_a_reload_says_so_when_unsent_steps_were_overtaken(tab):
    tab.expects_failed_requests = True
    game = tab.deal(PYRAMID_DEAL)
    tab.page.route("**/steps", lambda route: route.abort())
    tab.tap(22)
    tab.api.play(game, "turn")
    tab.page.reload()
    expect(tab.message).to_contain_text("moved on elsewhere")


def test_a_lasting_refusal_is_not_mistaken_for_a_lost_connection(tab):
    tab.expects_failed_requests = True
    tab.deal(PYRAMID_DEAL)
    tab.page.route("**/steps", lambda route: route.fulfill(status=403, body="<h1>No</h1>"))
    tab.tap(22)
    expect(tab.message).to_contain_text("error 403")


def test_every_result_is_spoken_though_play_runs_ahead(tab):
    tab.deal(PYRAMID_DEAL, "turn")
    let_through = tab.hold_steps()
    tab.tap("deck", 22)
    let_through()
    expect(tab.page.get_by_role("log")).to_contain_text("Turned. Now free:")
    expect(tab.page.get_by_role("log")).to_contain_text("Cleared the King of clubs.")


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
                expect(tab.message).to_contain_text("Your moves are kept")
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
