"""Home, the navigation, and stars on the pages that list wins."""

import pytest
from playwright.sync_api import expect

from tests.support.client import ok


def test_new_game_is_one_tap_from_home_at_the_remembered_level(tab):
    ok(tab.api.patch("/me/settings", json={"level": "hard"}))
    for title, level in {"Heart to Heart": "hard", "Pyramid": "easy"}.items():
        tab.visit("/")
        tab.arrive(f"New game: {title}")
        assert (tab.on_server()["mode"], tab.on_server()["level"]) == ("practice", level)


def test_a_daily_win_shows_its_stars_wherever_it_is_listed(tab, site):
    league = ok(tab.api.post("/leagues", json={"name": "Club"}))
    won = site.win_quickly(tab.api, tab.api.daily())
    places = {
        "/": ".daily",
        "/leaderboard": ".ranking",
        f"/league/{league['id']}": ".ranking",
        "/statistics": ".rows",
    }
    for path, place in places.items():
        tab.visit(path)
        stars = tab.page.locator(place).get_by_role("img", name=f"{won['stars']} star")
        expect(stars).to_be_visible()
    tally = tab.page.get_by_role("region", name="Wins by stars").locator("dd")
    expect(tally).to_have_text([str(int(won["stars"] == count)) for count in (3, 2, 1)])


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "ja"])
def test_the_navigation_is_one_row_on_the_smallest_phone(tab, language):
    ok(tab.api.patch("/me/settings", json={"language": language}))
    tab.resize(320, 568)
    tab.visit("/")
    for font_size in (16, 20, 32):
        tab.set_font_size(font_size)
        assert not tab.inspect("isScrollable")["across"]
        boxes = [link.bounding_box() for link in tab.page.locator(".masthead nav a").all()]
        assert len(boxes) == 5
        assert len({box["y"] for box in boxes}) == 1, font_size
