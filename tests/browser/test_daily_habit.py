import re

from playwright.sync_api import expect

from tests.browser.deals import PYRAMID_DEAL

NOTE_COPIES = """
    addEventListener("copy", () => { window.copied = document.activeElement.value; });
"""


def test_the_countdown_follows_the_servers_clock_to_the_next_deal(tab, site):
    site.clock.set("2026-03-14T22:58:30Z")
    tab.page.clock.install(time="2001-01-01T00:00:00Z")
    tab.page.clock.pause_at("2001-01-02T00:00:00Z")
    tab.visit("/")
    expect(tab.page.get_by_role("timer")).to_have_text("Next deals in 1 h 2 min")
    site.clock.advance(hours=2)
    tab.page.clock.fast_forward("01:01:31")
    expect(tab.page.get_by_text("Sunday 15 March")).to_be_visible()


def test_the_leaderboard_refreshes_while_it_is_open(tab, site, player):
    site.win_quickly(tab.api, tab.api.daily())
    tab.page.clock.install()
    tab.visit("/leaderboard")
    player.sign_up("Newcomer")
    site.win_quickly(player, player.daily())
    tab.page.clock.fast_forward("00:21")
    expect(tab.page.get_by_role("rowheader", name="Newcomer")).to_be_visible()
    expect(tab.page.get_by_text("You share rank 1 of 2")).to_be_visible()


def test_a_result_is_copied_without_spoilers_over_plain_http(tab, site):
    tab.page.add_init_script(NOTE_COPIES)
    won = site.win_quickly(tab.api, tab.api.daily())
    for path in (f"/play/{won['id']}", "/leaderboard"):
        tab.visit(path)
        tab.press("Share")
        expect(tab.page.get_by_text("Copied")).to_be_visible()
        lines = tab.page.evaluate("copied").split("\n")
        assert re.fullmatch("[🟩🟨🟥]{10}", lines.pop(1))
        assert lines == [
            "🔺 Daily Pyramid, 14 March 2026",
            f"{'⭐' * won['stars']} {won['moves']} moves, {won['moves'] - won['par']} over par",
            "🎯 First try",
            f"{tab.page.evaluate('origin')}/leaderboard/pyramid/2026-03-14",
        ]


def test_a_newcomer_gets_their_own_date_at_once_and_the_zone_follows_them(open_tab, site):
    tab = open_tab(timezone_id="Pacific/Auckland")
    tab.visit("/")
    expect(tab.page.get_by_text("Sunday 15 March")).to_be_visible()
    assert site.count("players") == 0
    tab.arrive("Today’s deal: Pyramid")
    tab.be_its_own_player()
    assert tab.on_server()["date"] == "2026-03-15"
    assert tab.api.read("/me")["settings"]["timezone"] == "Pacific/Auckland"

    abroad = open_tab(timezone_id="Pacific/Honolulu")
    abroad.api = tab.api
    abroad.visit("/")
    expect(abroad.page.get_by_text("Saturday 14 March")).to_be_visible()
    assert tab.api.read("/me")["settings"]["timezone"] == "Pacific/Honolulu"


def test_a_daily_win_has_its_report_and_says_what_comes_next(tab, site):
    """Scenario: win a daily."""
    tab.api.patch("/me/settings", json={"timezone": "UTC"})
    won = tab.sit_at(site.win_quickly(tab.api, tab.api.daily("heart"), detour=1))
    panel = tab.page.locator("#won-panel")
    expect(panel).to_contain_text("Rank 1 of 1. Streak: 1 day.")
    expect(panel.locator(".is-lit")).to_have_count(1)
    expect(tab.button("Today’s Pyramid")).to_be_visible()
    tab.from_menu("Review")
    expect(tab.page.locator("#verdict")).to_contain_text(str(won["moves"]))
    expect(tab.message).to_contain_text("That cost")
    assert tab.marked("hinted") == []
    expect(tab.page.get_by_text("Better:").locator("visible=true")).to_have_count(0)


def test_a_second_win_is_unassisted_and_the_panel_offers_the_first_result(tab, site):
    tab.page.add_init_script(NOTE_COPIES)
    first = tab.sit_at(site.win_quickly(tab.api, tab.api.daily("heart"), detour=1))
    expect(tab.page.locator("#won-panel")).to_contain_text("Rank 1 of 1")
    second = tab.sit_at(site.win_quickly(tab.api, tab.api.replay(first)))
    assert not second["assisted"]
    standing = f"Your first win, in {first['moves']} moves, stays your result."
    expect(tab.page.locator("#won-note")).to_have_text(standing)
    expect(tab.button("Today’s Pyramid")).to_be_visible()
    tab.press("Share")
    expect(tab.page.get_by_text("Copied")).to_be_visible()
    assert f"{first['moves']} moves" in tab.page.evaluate("copied")

    tab.from_menu("Review")
    expect(tab.page.locator("#verdict")).to_have_text(f"Won in {first['moves']} moves")
    expect(tab.page.locator("#findings")).to_contain_text("Better moves appear at")
    expect(tab.page.locator("#summary")).not_to_contain_text("with help")
    assert not tab.api.replay(first)["assisted"], "the seal had ended, but no review was asked for"


def test_a_gap_of_two_days_is_mended_from_home_and_then_from_the_won_panel(open_tab, site):
    tab = open_tab(timezone_id="Australia/Sydney")
    site.win_quickly(tab.api, tab.api.daily())
    site.clock.set("2026-03-17T08:00+11:00")
    tab.api.patch("/me/settings", json={"timezone": "Australia/Sydney"})
    tab.visit("/")
    for button, streak in (
        ("Daily Pyramid, 15 March", "counts."),
        ("Save your streak: 16 March", "Streak: 3 days."),
    ):
        tab.arrive(button)
        tab.sit_at(site.win_quickly(tab.api, tab.on_server()))
        expect(tab.page.locator("#won-note")).to_have_text(re.compile(f"{streak}$"))


def test_a_typed_deal_is_not_called_the_players_own_work(tab, site):
    tab.sit_at(site.win_quickly(tab.api, tab.api.start_deal(PYRAMID_DEAL)))
    expect(tab.page.locator("#won-stars")).to_contain_text("earns no stars")
    expect(tab.page.locator("[data-badge]:visible")).to_have_count(0)


def test_a_browser_whose_language_is_no_locale_plays(tab):
    languages = "{ get: () => ['en-US@posix'] }"
    tab.page.add_init_script(f"Object.defineProperty(navigator, 'languages', {languages})")
    tab.page.set_extra_http_headers({"Accept-Language": "en-US@posix"})
    tab.visit("/")
    tab.arrive("Today’s deal: Pyramid")


def test_a_look_at_an_old_win_offers_its_share_and_is_not_help(tab, site):
    won = site.win_quickly(tab.api, tab.api.daily(date="2026-03-07"))
    tab.sit_at(won)
    expect(tab.button("Share")).to_be_enabled()
    assert not tab.api.replay(won)["assisted"]


def test_a_tab_left_open_for_two_days_says_so_and_offers_todays_deal(tab, site):
    """Scenario: leave a daily's tab open for two days."""
    tab.sit_at(tab.api.play(tab.api.daily(), "turn"))
    site.clock.advance(days=2)
    tab.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(tab.page.locator("#new-day")).to_contain_text("no longer counts for a rank")
    expect(tab.page.get_by_text("Only your first win counts")).to_be_hidden()
    tab.arrive("Today’s deal")
    assert tab.on_server()["date"] == "2026-03-16"


def test_a_streak_of_three_invites_a_guest_once(tab, site):
    invitation = tab.page.get_by_role("region", name="3 days running!")
    for _ in range(3):
        tab.visit("/")
        expect(tab.page.get_by_role("link", name="Sign up")).to_be_hidden()
        site.clock.advance(days=1)
        site.win_quickly(tab.api, tab.api.daily())
    with tab.page.expect_response("**/me/settings"):
        tab.visit("/")
    expect(invitation).to_be_visible()
    tab.page.reload()
    expect(invitation).to_be_hidden()


def test_a_past_daily_is_played_from_the_calendar_as_practice(tab, site, player):
    layout = player.daily()["layout"]
    site.clock.advance(days=3)
    tab.visit("/calendar")
    tab.press(tab.page.get_by_role("link", name=re.compile("^14")))
    tab.arrive("Play")
    assert (tab.on_server()["mode"], tab.on_server()["layout"]) == ("practice", layout)


def test_the_history_resumes_and_replays(tab):
    game = tab.deal(PYRAMID_DEAL, "turn")
    tab.visit("/statistics")
    assert tab.arrive("Continue") == game["id"]
    tab.visit("/statistics")
    assert tab.arrive("Replay") != game["id"]
    assert tab.on_server()["layout"] == game["layout"]
