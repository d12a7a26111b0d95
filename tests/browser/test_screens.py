"""Every page, on every shape of screen and in both themes."""

import math

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.support.client import ok
from tests.support.deals import line_into_stuck
from tests.support.races import Room

SIZES = [
    (320, 568),
    (568, 320),
    (320, 454),
    (568, 232),
    (360, 640),
    (390, 844),
    (844, 390),
    (768, 1024),
    (1024, 768),
    (1366, 650),
    (1440, 900),
    (2560, 1440),
]
AXE_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
PAGES = [
    "/",
    "/leaderboard/pyramid/today",
    "/leaderboard/heart/today",
    "/how-to-play/pyramid",
    "/how-to-play/heart",
    "/settings",
    "/solve",
    "/friends",
    "/privacy",
    "/offline",
    "/calendar",
    "/statistics",
    "/account",
    "/account/sign-up",
    "/account/sign-in",
    "/account/recover",
    "/account/reset",
    "/account/verify",
    "/no-such-page",
]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("left_handed", [False, True])
@pytest.mark.parametrize("variant", ["pyramid", "heart"])
@pytest.mark.parametrize("mode", ["practice", "daily"])
def test_the_whole_table_fits_every_screen(open_tab, mode, variant, left_handed):
    """Scenario: the smallest phone, upright and on its side."""
    tab = open_tab()
    tab.api.patch("/me/settings", json={"left_handed": left_handed})
    tab.sit_at(tab.api.start(variant, mode=mode))
    tab.tap(12)  # a covered card gives the longest message
    for width, height in SIZES:
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.inspect("nextFrames")
        assert tab.inspect("layoutFaults") == [], (width, height)
        assert tab.inspect("isScrollable") == {"across": False, "down": False}
        if mode == "practice":
            assert math.dist(centre(tab.button("New deal")), centre(tab.button("Undo"))) > 150
        if (width, height) == (360, 640):
            assert tab.place(0).bounding_box()["width"] >= 44


@pytest.mark.parametrize(("variant", "players"), [("pyramid", 2), ("pyramid", 8), ("heart", 8)])
def test_a_race_fits_every_screen(open_tab, site, variant, players):
    tab = open_tab()
    room = Room(tab.api, *(site.visitor() for _ in range(players - 1)), variant=variant)
    tab.sit_at(room.begin(site)[0])
    for width, height in SIZES:
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.inspect("nextFrames")
        assert tab.inspect("layoutFaults") == [], (width, height)


def test_the_panels_fit_every_screen(open_tab, site):
    tab = open_tab()
    stuck = tab.api.play(tab.api.start("heart", deal=str(HEART_DEAL)), *line_into_stuck(HEART_DEAL))
    for game in (stuck, site.win_quickly(tab.api, tab.api.daily())):
        tab.sit_at(game)
        for width, height in SIZES:
            tab.page.set_viewport_size({"width": width, "height": height})
            tab.inspect("atRest")
            expect(tab.page.locator("section.panel:visible")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(("theme", "size"), [("light", (320, 568)), ("dark", (1440, 900))])
def test_axe_finds_nothing_and_no_page_scrolls_sideways(open_tab, site, theme, size):
    tab = open_tab(color_scheme=theme, size=size)
    tab.expects_failed_requests = True  # the missing page
    rival = site.visitor()
    site.win_quickly(rival, rival.daily())
    won = site.win_quickly(tab.api, tab.api.daily())
    site.win_quickly(tab.api, tab.api.replay(won))
    stuck = tab.api.play(tab.api.start("heart", deal=str(HEART_DEAL)), *line_into_stuck(HEART_DEAL))
    games = [won, stuck, tab.api.start("heart"), tab.api.start(deal=str(PYRAMID_DEAL))]

    def audit():
        results = Axe().run(tab.page, options={"runOnly": AXE_TAGS})
        assert results.violations_count == 0, f"{tab.page.url}\n{results.generate_report()}"
        assert not tab.inspect("isScrollable")["across"], tab.page.url

    room = Room(tab.api, rival)
    games.insert(0, room.begin(site)[0])
    challenge = ok(tab.api.post(f"/games/{won['id']}/challenge"))
    ok(rival.post(f"/challenges/{challenge['code']}/game"))
    own, others = (ok(each.post("/leagues", json={"name": "W" * 40})) for each in (tab.api, rival))
    ok(rival.post("/leagues/join", json={"invite": own["invite"]}))
    links = [
        f"/race/{room.code}",
        f"/challenge/{challenge['code']}",
        f"/league/{own['id']}",
        f"/league/join/{others['invite']}",
    ]
    for path in [*PAGES, *links, *(f"/play/{game['id']}" for game in games)]:
        tab.visit(path)
        tab.inspect("atRest")
        audit()
    for game in (won, stuck):
        tab.visit(f"/review/{game['id']}")
        tab.inspect("atRest")
        audit()
    tab.press("Review")
    expect(tab.page.get_by_role("button", name="Fatal")).to_be_visible()
    audit()
    tab.sit_at(games[-1])
    tab.tap(22)
    for button in ("Replay", "Keep playing", "Menu", "Keyboard"):
        tab.press(button)
        audit()
    tab.api.sign_up("W" * 24)
    tab.visit("/account")
    for summary in tab.page.locator("summary").all():
        summary.click()
    audit()
