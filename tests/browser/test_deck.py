"""The cards' pictures."""

from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from app import paths
from scripts.deck import drawings
from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.support.client import ok


def picture_on(tab, card):
    face = tab.page.locator(f'[data-card="{card}"] .face')
    return unquote(face.evaluate("face => face.style.backgroundImage"))


def test_the_stored_pictures_are_what_the_script_draws():
    for name, drawing in drawings().items():
        assert (paths.STATIC / "img" / name).read_text() == drawing, "Run `make pictures`"


def test_a_wide_card_has_all_its_pips_and_a_narrow_one_has_one_or_half_a_figure(tab):
    tab.deal(PYRAMID_DEAL)
    tab.page.wait_for_load_state("networkidle")
    expect(tab.page.locator("#cards")).to_have_attribute("data-face", "full")
    # The lower index has a pip too.
    assert picture_on(tab, "9d").count("<use") == 9 + 1
    assert picture_on(tab, "6h").count("<use") == 6 + 1, "a covered card is a whole card"
    assert "half-Kc" in picture_on(tab, "Kc")

    tab.page.set_viewport_size({"width": 360, "height": 640})
    expect(tab.page.locator("#cards")).to_have_attribute("data-face", "compact")
    assert "<use" not in picture_on(tab, "9d")
    assert "half-Kc" in picture_on(tab, "Kc")


def test_in_heart_no_pip_is_upside_down_and_a_covered_court_stands_in_the_half_that_shows(tab):
    tab.deal(HEART_DEAL)
    tab.page.wait_for_load_state("networkidle")
    ten, jack = (
        unquote(tab.page.locator(".face").nth(slot).evaluate("f => f.style.backgroundImage"))
        for slot in (6, 5)
    )
    assert (ten.count("<use"), ten.count("scale(-")) == (10 + 1, 0)
    assert 'y="76"' in jack.partition("half-Jh")[0]


@pytest.mark.parametrize("cause", ["setting", "no answer", "a portal's page"])
def test_the_simple_face_is_a_setting_and_stands_in_for_art_that_fails_to_load(tab, cause):
    tab.expects_failed_requests = True
    if cause == "setting":
        ok(tab.api.patch("/me/settings", json={"card_face": "simple"}))
    elif cause == "no answer":
        tab.page.route("**/deck.svg", lambda route: route.abort())
    else:
        tab.page.route("**/deck.svg", lambda route: route.fulfill(body="<p>Sign in</p>"))
    tab.deal(PYRAMID_DEAL)
    expect(tab.page.locator("#cards")).to_have_attribute("data-face", "simple")
    expect(tab.page.locator('[data-card="Kc"] .rank')).to_have_text("K")
    assert picture_on(tab, "Kc").count("<svg") == 2
    tab.tap(22)
    assert tab.on_server()["line"] == ["22"]
