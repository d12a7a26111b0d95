"""The site in other languages: a made-up long one on every screen, and the real ones."""

import pytest
from playwright.sync_api import expect

from app.languages import languages
from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.browser.test_screens import every_page, faults_at_every_size, hosts_pages
from tests.support.deals import line_into_stuck
from tests.support.languages import MADE_UP, add_language, catalogue_of, stretched

SMALLEST = (320, 568)


def action(tab, name, within="body"):
    return tab.page.locator(f'{within} [data-action="{name}"]:visible').first


@pytest.fixture
def made_up(monkeypatch, tmp_path):
    add_language(monkeypatch, tmp_path, catalogue_of(MADE_UP, stretched))


def test_no_screen_has_english_or_cut_off_text_in_a_longer_language(made_up, open_tab, site):
    tab = open_tab(locale=MADE_UP, size=SMALLEST)
    new_visitor = site.visitor

    def visitor():
        client = new_visitor()
        client.headers["Accept-Language"] = MADE_UP
        return client

    site.visitor = visitor
    tab.api = visitor()
    faults = {}

    def look(screen):
        tab.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        found = faults_at_every_size(tab, [SMALLEST]).get(SMALLEST, []) + tab.inspect("english")
        faults.update({screen: found} if found else {})

    tab.visit("/")
    look("a newcomer's home")
    tab.press(action(tab, "languages"))
    look("languages")
    for path in every_page(tab, site):
        tab.visit(path)
        if path.startswith("/review/"):
            expect(tab.page.locator("#waiting")).to_be_hidden()
        look(path)
    expect(tab.page.locator("#won-note")).not_to_be_empty()
    look("a daily's result")
    for deal in (HEART_DEAL, PYRAMID_DEAL):
        game = deal.variant.name
        tab.deal(deal)
        for name in ("menu", "counter", "hint"):
            tab.press(action(tab, name))
        expect(tab.page.locator(".card.is-hinted, .spot.is-hinted").first).to_be_attached()
        look(f"{game}: a hint")
        tab.page.keyboard.press("c")
        tab.tap(12, "deck", 12)
        tab.page.keyboard.type("fl")
        look(f"{game}: a covered card")
        lost = tab.deal(deal, *line_into_stuck(deal))
        look(f"{game}: stuck")
        tab.api.review(lost)
        tab.visit(f"/review/{lost['id']}")
        expect(tab.page.locator("#waiting")).to_be_hidden()
        tab.press(tab.page.locator("#moments button").first)
        look(f"{game}: the review")
        tab.sit_at(lost)
        tab.press(action(tab, "rewind"))
        expect(tab.page.locator("#why-panel")).to_be_visible()
        look(f"{game}: why")
        tab.press(action(tab, "ending"))
        look(f"{game}: how it ends")
    tab.deal(PYRAMID_DEAL, "turn")
    for names in (["menu", "replay"], ["menu", "choose"], ["menu"], ["menu", "keys"]):
        for name in names:
            tab.press(action(tab, name))
        look(names[-1])
        tab.page.keyboard.press("Escape")
    for path in [*hosts_pages(tab, site), "/account"]:
        tab.visit(path)
        look(path)
    assert faults == {}
    english = open_tab()
    english.visit("/")
    assert "Today" in english.inspect("english")


def test_the_globe_changes_the_language_and_only_that_one_is_fetched(open_tab):
    tab = open_tab(locale="ja-JP")
    fetched = []
    tab.page.on("request", lambda request: fetched.extend(request.url.split("/messages/")[1:]))
    tab.visit("/")
    for name, code in {"Deutsch": "de", "English": "en"}.items():
        tab.press(action(tab, "languages"))
        tab.press(name)
        expect(tab.page.locator("html")).to_have_attribute("lang", code)
        tab.page.wait_for_load_state()
    assert fetched == ["ja.js", "de.js"]
    tab.press("Language")
    expect(tab.page.locator("#languages")).to_contain_text("Translated by machine")
    tab.press("Same as the browser")
    expect(tab.page.locator("html")).to_have_attribute("lang", "ja")


@pytest.mark.parametrize(("locale", "letters"), [("de-AT", "ABDK"), ("fr", "AVDR"), ("es", "AJQK")])
def test_court_cards_have_the_letters_of_the_language(open_tab, locale, letters):
    tab = open_tab(locale=locale)
    tab.deal(PYRAMID_DEAL)
    for rank, letter in zip("AJQK", letters, strict=True):
        expect(tab.page.locator(f'.card[data-card^="{rank}"] .rank').first).to_have_text(letter)
        expect(tab.page.locator(f'#counter [data-rank="{rank}"] dt')).to_have_text(letter)


@pytest.fixture
def latvian(monkeypatch, tmp_path):
    """Latvian's gettext forms and its categories are in different orders."""
    catalogue = catalogue_of("lv", str)
    catalogue["{count} move"].string = ("first", "second", "third")
    add_language(monkeypatch, tmp_path, catalogue)


def test_the_browser_chooses_the_plural_form_that_gettext_would(latvian, open_tab):
    tab = open_tab(locale="lv")
    tab.visit("/")
    counts = [*range(25), 101, 111, 1000]
    said = tab.page.evaluate(
        """async (counts) => {
            const { movesInWords } = await import("/static/js/game/wording.js");
            return counts.map(movesInWords);
        }""",
        counts,
    )
    translations = languages()["lv"].translations
    assert said == [translations.ngettext("{count} move", "", count) for count in counts]
    assert len(set(said)) == 3
