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
    expect(tab.page.get_by_role("timer")).to_have_text("01:01:30")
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
    expect(tab.page.get_by_text("You are ranked 1 of 2")).to_be_visible()


def test_a_result_is_copied_without_spoilers_over_plain_http(tab, site):
    tab.page.add_init_script(NOTE_COPIES)
    won = site.win_quickly(tab.api, tab.api.daily())
    for path in (f"/play/{won['id']}", "/leaderboard"):
        tab.visit(path)
        tab.press("Share")
        expect(tab.page.get_by_text("Copied")).to_be_visible()
        assert tab.page.evaluate("copied") == (
            f"🔺 Daily Pyramid, 14 March 2026\n"
            f"Won in {won['moves']} moves (par {won['par']}), no help. "
            f"Can you beat that?\n{tab.page.evaluate('origin')}/leaderboard/pyramid/2026-03-14"
        )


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
    tab.press(tab.page.get_by_role("link", name="14"))
    tab.arrive("Play this deal")
    assert (tab.on_server()["mode"], tab.on_server()["layout"]) == ("practice", layout)


def test_the_history_resumes_and_replays(tab):
    game = tab.deal(PYRAMID_DEAL, "turn")
    tab.visit("/statistics")
    assert tab.arrive("Resume") == game["id"]
    tab.visit("/statistics")
    assert tab.arrive("Replay") != game["id"]
    assert tab.on_server()["layout"] == game["layout"]
