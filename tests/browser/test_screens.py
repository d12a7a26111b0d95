"""Every page, on every shape of screen, at normal and doubled text, and in each look."""

import math
from itertools import chain

import pytest
from axe_playwright_python.base import AXE_SCRIPT, AxeResults
from playwright.sync_api import expect

from app.engine.variants import HEART
from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.support.client import ok
from tests.support.deals import line_into_stuck
from tests.support.hosts import id_of, make_host
from tests.support.losses import lose, lost_games
from tests.support.puzzles import blunder
from tests.support.races import Room

SIZES = [
    (320, 568),
    (568, 320),
    (360, 640),
    (390, 750),
    (412, 915),
    (844, 390),
    (768, 1024),
    (900, 800),
    (1024, 768),
    (1366, 650),
    (1440, 900),
    (2560, 1440),
]
UNDER_A_BROWSERS_BARS = [(320, 454), (568, 232)]
LOOKS = {"light": (320, 568), "dark": (1440, 900)}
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
    "/train",
    "/privacy",
    "/offline",
    "/calendar",
    "/calendar/today",
    "/standings/week/today",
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


def card_width(tab):
    return tab.place("deck").bounding_box()["width"]


def font_size_of(tab, selector):
    script = "(element) => parseFloat(getComputedStyle(element).fontSize)"
    return tab.page.locator(selector).first.evaluate(script)


@pytest.fixture(params=[16, 32], ids=["normal text", "doubled text"])
def reader(open_tab, request):
    tab = open_tab()
    tab.set_font_size(request.param)
    tab.font_size = request.param
    return tab


def faults_at_every_size(tab, sizes=SIZES):
    faults = {}
    for width, height in sizes:
        tab.page.set_viewport_size({"width": width, "height": height})
        if found := tab.inspect("screenFaults"):
            faults[width, height] = found
    return faults


def audit(tab):
    """Asserts that axe finds nothing, and that the page does not scroll sideways."""
    tab.inspect("atRest")
    if not tab.page.evaluate("'axe' in window"):
        tab.page.evaluate(f"{AXE_SCRIPT}; null")
    # Describing all that passed would cost as much as the audit.
    options = {"runOnly": AXE_TAGS, "resultTypes": ["violations"]}
    found = tab.page.evaluate("async (options) => (await axe.run(options)).violations", options)
    assert not found, f"{tab.page.url}\n{AxeResults({'violations': found}).generate_report()}"
    assert not tab.inspect("isScrollable")["across"], tab.page.url


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
@pytest.mark.parametrize(("mode", "left_handed"), [("practice", False), ("daily", True)])
def test_the_whole_table_fits_every_screen(reader, mode, variant, left_handed):
    """Scenario: the smallest phone, upright and on its side; the browser's font is large."""
    reader.api.patch("/me/settings", json={"left_handed": left_handed})
    reader.sit_at(reader.api.start(variant, mode=mode))
    reader.tap(12)  # a covered card gives the longest message
    sizes = SIZES + UNDER_A_BROWSERS_BARS * (reader.font_size == 16)
    assert faults_at_every_size(reader, sizes) == {}
    reader.from_menu("Card counter")
    assert faults_at_every_size(reader) == {}
    reader.resize(390, 750)
    for words in (".counts dt", ".pile-label", ".controls span", "#message", ".ranks dt"):
        assert font_size_of(reader, words) >= 0.75 * reader.font_size, words


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_the_cards_are_large_and_a_wide_table_keeps_its_parts_together(tab, variant):
    tab.sit_at(tab.api.start(variant))
    for size, least in {(360, 640): 48, (844, 390): 60, (1366, 650): 105}.items():
        tab.resize(*size)
        assert card_width(tab) >= least
    tab.resize(390, 750)
    middle_pile = tab.place("d" if variant == "pyramid" else "deck")
    assert centre(middle_pile)[0] == pytest.approx(390 / 2, abs=4)
    for size in [(1024, 768), (1366, 650), (2560, 1440)]:
        tab.resize(*size)
        assert card_width(tab) < 200
        hint, undo, new = (centre(tab.button(name)) for name in ("Hint", "Undo", "New game"))
        assert hint[1] < undo[1] < new[1]
        assert math.dist(centre(tab.place("w")), undo) < 3.5 * card_width(tab)


@pytest.mark.parametrize("size", [(320, 568), (568, 320)])
def test_the_cards_keep_their_size_whatever_opens(reader, size):
    """Scenario: 320x568 with doubled text: open the counter; get stuck."""
    *lead_up, last = line_into_stuck(HEART_DEAL)
    reader.resize(*size)
    reader.deal(HEART_DEAL, *lead_up)
    width = card_width(reader)
    assert width >= 30
    for act, opened in [
        (lambda: reader.tap(24), "#message"),
        (lambda: reader.from_menu("Card counter"), "#counter"),
        (lambda: reader.play(last), "#stuck-panel"),
        (lambda: reader.press("Why did I lose?"), "#why-panel"),
    ]:
        act()
        expect(reader.page.locator(opened)).to_be_visible()
        assert reader.inspect("screenFaults") == []
        assert card_width(reader) == width
        expect(reader.page.locator(".pile-label").first).to_be_visible()


@pytest.mark.parametrize(("variant", "players"), [("pyramid", 2), ("heart", 8)])
def test_a_race_fits_every_screen(reader, site, variant, players):
    room = Room(reader.api, *(site.visitor() for _ in range(players - 1)), variant=variant)
    reader.sit_at(room.begin(site)[0])
    assert faults_at_every_size(reader) == {}


def test_the_panels_fit_every_screen_and_the_stuck_one_covers_no_card(reader, site):
    """Scenario: stuck, on a phone."""
    for deal in (PYRAMID_DEAL, HEART_DEAL):
        reader.deal(deal, *line_into_stuck(deal))
        expect(reader.page.locator("#stuck-panel")).to_be_visible()
        assert faults_at_every_size(reader) == {}
        reader.press("Why did I lose?")
        expect(reader.page.locator("#why-panel")).to_be_visible()
        assert faults_at_every_size(reader) == {}
    reader.press("How it ends")
    expect(reader.page.locator("#ending-text")).to_be_visible()
    assert faults_at_every_size(reader) == {}
    reader.press("Menu")
    assert faults_at_every_size(reader, SIZES[:3]) == {}
    reader.press("Change game or level")
    assert faults_at_every_size(reader, SIZES[:3]) == {}
    reader.sit_at(site.win_quickly(reader.api, reader.api.daily()))
    assert faults_at_every_size(reader) == {}
    for size in SIZES[:3]:
        reader.resize(*size)
        expect(reader.page.locator("#won-panel")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("deal", [PYRAMID_DEAL, HEART_DEAL], ids=["pyramid", "heart"])
def test_the_reason_for_a_loss_needs_no_scrolling(tab, deal):
    tab.deal(deal, *line_into_stuck(deal))
    tab.press("Why did I lose?")
    panel = tab.page.locator("#why-panel")
    expect(panel).to_be_visible()
    for size in [(320, 568), (360, 640), (390, 750), (844, 390), (1024, 768), (1366, 650)]:
        tab.resize(*size)
        assert panel.evaluate("panel => panel.scrollHeight - panel.clientHeight") <= 1, size


def every_page(tab, site):
    """Paths of a player with something to show on each."""
    rival = site.visitor()
    site.win_quickly(rival, rival.daily())
    won = site.win_quickly(tab.api, tab.api.daily())
    site.win_quickly(tab.api, tab.api.replay(won))
    tab.api.play(tab.api.start(), "turn")
    puzzle = tab.api.start("heart", mode="puzzle")
    tab.api.play(puzzle, blunder(site, puzzle))
    lesson = tab.api.start(mode="puzzle", lesson="count")
    for deal, line in lost_games(HEART, 5):
        lose(tab.api, deal, line)
    site.analyse_losses()
    drill = tab.api.start("heart", mode="puzzle", source="mistakes")
    room = Room(tab.api, rival)
    race = room.begin(site)[0]
    lobby = Room(tab.api, rival)
    lobby.add_bots("expert")
    challenge = ok(tab.api.post(f"/games/{won['id']}/challenge"))
    ok(rival.post(f"/challenges/{challenge['code']}/game"))
    own, others = (ok(each.post("/leagues", json={"name": "W" * 40})) for each in (tab.api, rival))
    ok(rival.post("/leagues/join", json={"invite": own["invite"]}))
    tab.expects_failed_requests = True  # the missing page
    return [
        *PAGES,
        f"/race/{room.code}",
        f"/race/{lobby.code}",
        f"/race/{room.code}/watch",
        f"/challenge/{challenge['code']}",
        f"/league/{own['id']}",
        f"/league/join/{others['invite']}",
        f"/review/{won['id']}",
        f"/play/{puzzle['id']}",
        f"/play/{lesson['id']}",
        f"/play/{drill['id']}",
        f"/play/{race['id']}",
        f"/play/{won['id']}",
    ]


def hosts_pages(tab, site):
    """Once the first is asked for, the tab's player is a host, with a reported winner to see."""
    rival = site.visitor()
    rival.sign_up("M" * 24)
    site.win_quickly(rival, rival.daily())
    ok(rival.post("/reports", json={"name": "M" * 24, "note": "W" * 200}))
    make_host(site, tab.api, "W" * 24)
    yield from ("/host", f"/host/players/{id_of(rival)}")


def test_every_page_fits_every_screen_and_axe_finds_nothing(tab, site):
    """Scenario: the browser's font is large."""
    reviewed = tab.api.start_deal(HEART_DEAL, *line_into_stuck(HEART_DEAL))
    tab.api.review(reviewed)
    *pages, race, won = every_page(tab, site)
    faults = {}
    # A page is loaded once, as that costs as much as several sizes.
    for path in chain(pages, [f"/review/{reviewed['id']}", race, won], hosts_pages(tab, site)):
        tab.visit(path)
        for theme, size in LOOKS.items():
            tab.page.emulate_media(color_scheme=theme)
            tab.resize(*size)
            audit(tab)
        if path in (race, won):  # their fit has tests of its own
            continue
        tab.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        for font_size in (32, 16):
            tab.set_font_size(font_size)
            assert font_size_of(tab, "html") >= font_size
            if found := faults_at_every_size(tab):
                faults[path, font_size] = found
    assert faults == {}


@pytest.mark.parametrize(("theme", "size"), LOOKS.items())
def test_axe_finds_nothing_in_play_in_large_print_or_signed_in(open_tab, site, theme, size):
    tab = open_tab(color_scheme=theme, size=size)
    every_page(tab, site)
    stuck = tab.api.start_deal(HEART_DEAL, *line_into_stuck(HEART_DEAL))
    tab.visit(f"/review/{stuck['id']}")
    audit(tab)
    tab.press("Review")
    expect(tab.page.get_by_role("button", name="Lost")).to_be_visible()
    audit(tab)
    for game in (stuck, tab.api.start("heart"), tab.api.start_deal(PYRAMID_DEAL)):
        tab.sit_at(game)
        audit(tab)
    tab.tap(22)
    for entry in ("Card counter", "Replay this deal", "Change game or level", "Keyboard"):
        tab.from_menu(entry)
        audit(tab)
        tab.page.keyboard.press("Escape")
    tab.press("Menu")
    audit(tab)
    ok(tab.api.patch("/me/settings", json={"large_print": True}))
    for path in ("/", "/settings", f"/play/{stuck['id']}"):
        tab.visit(path)
        audit(tab)
        assert faults_at_every_size(tab, [size]) == {}
    tab.api.sign_up("W" * 24)
    tab.visit("/account")
    for summary in tab.page.locator("summary").all():
        summary.click()
    audit(tab)
