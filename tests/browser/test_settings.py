from playwright.sync_api import expect

from tests.browser.deals import PYRAMID_DEAL
from tests.support.races import Room

COUNT_NOTES = """
    window.notes = 0;
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) { notes += 1; start.call(this, when); };
"""


def choose(tab, *labels):
    tab.visit("/settings")
    for label in labels:
        with tab.page.expect_response("**/me/settings"):
            tab.page.get_by_label(label).click()


def look(tab):
    """Everything that a setting can change on the table."""

    def style(selector, name, part=None):
        script = "(element, [name, part]) => getComputedStyle(element, part)[name]"
        return tab.page.locator(selector).first.evaluate(script, [name, part])

    tab.tap(22)
    tab.page.keyboard.press("u")
    return {
        "theme": style("#menu", "backgroundColor"),
        "table": style(".room", "backgroundImage"),
        "card_back": style(":not(.is-face-up) > .face", "backgroundImage", "::before"),
        "four_colour": style('[data-card="9d"]', "color"),
        "dim_covered": style(".is-covered .face", "backgroundColor"),
        "sound": tab.page.evaluate("notes > 0"),
        "left_handed": tab.point_on("deck")[0] > tab.point_on("w")[0],
        "show_timer": tab.page.locator('.counts [data-count="time"]').count(),
        "pair_reminder": tab.page.get_by_text("10+3").count(),
        "letter_keys": tab.on_server()["moves"],
    }


def test_every_setting_changes_the_table(tab):
    tab.page.add_init_script(COUNT_NOTES)
    game = tab.deal(PYRAMID_DEAL)
    before = look(tab)
    choose(
        tab,
        "Dark",
        "Midnight",
        "Waves",
        "Four-colour",
        "Dim covered",
        "Sound",
        "Left-handed",
        "Show the timer",
        "Pair reminder",
        "Letter keys",
    )
    assert tab.arrive("Your game") == game["id"]
    after = look(tab)
    assert before["sound"]
    assert [name for name in before if before[name] == after[name]] == []


def test_large_print_enlarges_ranks_and_words_and_hides_no_rank(tab):
    def sizes():
        script = "each => parseFloat(getComputedStyle(each).fontSize)"
        return [tab.page.locator(part).first.evaluate(script) for part in (".rank", ".counts dt")]

    tab.resize(390, 750)
    tab.deal(PYRAMID_DEAL)
    usual = sizes()
    choose(tab, "Large print")
    tab.arrive("Your game")
    assert all(large >= 1.25 * small for large, small in zip(sizes(), usual, strict=True))
    assert tab.inspect("layoutFaults") == []


def test_a_setting_that_cannot_be_saved_goes_back_and_says_so(tab):
    tab.expects_failed_requests = True
    choose(tab, "Dark")
    expect(tab.page.get_by_role("status")).to_have_text("Saved")
    tab.page.context.set_offline(True)
    tab.page.get_by_label("Light").click()
    expect(tab.page.get_by_role("status")).to_contain_text("Not saved")
    expect(tab.page.get_by_label("Dark")).to_be_checked()
    expect(tab.page.locator("html")).to_have_attribute("data-theme", "dark")


def test_your_game_is_the_table_just_left(tab):
    left = tab.api.start("heart")
    tab.api.play(tab.api.start(), "turn")
    tab.sit_at(left)
    tab.press("Menu")
    tab.press("Settings")
    tab.press("How to play")
    assert tab.arrive("Your game") == left["id"]


def test_large_print_keeps_the_chosen_table_and_all_its_words_on_a_short_phone(open_tab):
    """Scenario: large print with the Midnight or Slate table; large print at 375x553."""
    tab = open_tab(size=(375, 553))
    felts = set()
    for table in ("classic", "midnight", "slate"):
        tab.api.patch("/me/settings", json={"large_print": True, "table": table})
        tab.deal(PYRAMID_DEAL)
        felts.add(tab.page.locator(".room").evaluate("it => getComputedStyle(it).backgroundImage"))
    assert len(felts) == 3
    expect(tab.count("moves")).to_have_css("font-size", "22.5px")
    expect(tab.page.get_by_text("10+3")).to_be_visible()
    assert tab.inspect("screenFaults") == []


def test_empty_piles_have_an_outline_in_forced_colours(open_tab):
    """Scenario: forced colours."""
    tab = open_tab(forced_colors="active")
    tab.deal(PYRAMID_DEAL)
    script = "pile => getComputedStyle(pile, '::before').outline"
    outline = tab.page.locator('[data-pile="w"]').evaluate(script)
    assert "solid" in outline
    assert "rgba" not in outline


def test_the_browser_may_translate_no_rank_and_no_name(tab, site):
    """Scenario: the browser translates the page."""
    tab.sit_at(Room(tab.api, site.visitor()).begin(site)[0])
    tab.from_menu("Card counter")
    for words in (".rank", ".ranks dt", "#pile-order li", ".reminder span", "#rivals bdi"):
        expect(tab.page.locator(words).first).to_have_js_property("translate", False)
