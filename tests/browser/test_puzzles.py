"""Lessons, puzzles, drills and the guard, on the real table."""

import re

import pytest
from playwright.sync_api import expect

from app.engine.variants import HEART
from tests.browser.deals import HEART_DEAL
from tests.support.deals import line_into_stuck
from tests.support.losses import lose, lost_games
from tests.support.puzzles import blunder, losing_step, solution


def lit_places(tab):
    cards = tab.marked("hinted")
    free = tab.page.locator("[aria-pressed]").evaluate_all("all => all.map(e => e.dataset.place)")
    return [place for place in free if tab.inspect("cardOn", place) in cards] or ["deck"]


def spread(tab):
    piles = (tab.page.get_by_role("list", name=name) for name in ("Stock", "Waste"))
    script = "all => all.map(card => card.dataset.card)"
    return [pile.get_by_role("img").evaluate_all(script) for pile in piles]


@pytest.mark.parametrize("title", ["Pyramid", "Heart to Heart"])
def test_a_newcomer_learns_by_tapping_what_is_lit_and_goes_on_to_an_easy_deal(open_tab, title):
    tab = open_tab(pointer="touch")
    tab.visit("/")
    tab.arrive(f"Learn {title}")
    tab.tap("deck")
    expect(tab.message).to_contain_text("follow the blue light")
    for _ in range(8):
        if tab.on_server()["status"] != "won":
            tab.tap(*lit_places(tab))
    expect(tab.page.get_by_role("heading", name="Well done!")).to_be_visible()
    tab.arrive("New game")
    assert tab.on_server()["level"] == "easy"
    tab.visit("/train")
    expect(tab.button(f"Done: Learn {title}")).to_be_visible()
    tab.visit("/")
    expect(tab.page.locator(".welcome button")).to_have_count(1)
    expect(tab.button(f"Learn {title}")).to_be_hidden()


def test_a_puzzle_is_failed_with_why_tried_again_and_solved(tab, site):
    tab.visit("/")
    tab.press(tab.page.get_by_role("link", name="Train"))
    course = tab.page.get_by_role("region", name="Heart to Heart", exact=True)
    tab.arrive(course.get_by_role("button", name="Solve a puzzle"))
    game = tab.on_server()
    assert spread(tab) == [game["deck"]["cards"], game["waste"]["cards"]]
    tab.page.keyboard.press("u")
    expect(tab.message).to_have_text("No undo here.")
    tab.play(blunder(site, game))
    panel = tab.page.locator("#puzzle-panel")
    expect(panel).to_contain_text(re.compile(r"Rating 1\d\d\d \(−\d+\)"))
    why = tab.on_server()["puzzle"]["why"]
    expect(panel).to_contain_text(why["text"])
    assert (len(tab.marked("fatal")), len(tab.marked("blocked"))) == (2, 1)
    tab.tap("deck")
    expect(tab.message).to_contain_text("This attempt is over")

    tab.arrive("Try again")
    expect(tab.page.get_by_text("Not rated")).to_be_visible()
    steps = iter(solution(site, game))
    while tab.on_server()["puzzle"]["state"] == "open":
        tab.play(next(steps))
    expect(panel).to_contain_text("Solved!")
    expect(panel).not_to_contain_text("your rating")
    tab.arrive("Next puzzle")
    assert tab.on_server()["puzzle"]["rated"]


def test_a_lessons_words_follow_the_board(tab):
    """Scenario: the lesson "A partner that covers"."""
    tab.sit_at(tab.api.start(mode="puzzle", lesson="covers"))
    text = tab.page.locator("#puzzle-text")
    expect(text).to_contain_text("7 of clubs")
    tab.play("2+3")
    expect(text).to_have_text("Now clear the rest.")


IS_ON_TOP = """(element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def test_home_leads_to_a_drill_which_is_failed_and_returns_in_disguise(tab, site):
    lose(tab.api, *lost_games(HEART, 1)[0])
    site.analyse_losses()
    panel = tab.page.locator("#puzzle-panel")
    tab.visit("/")
    tab.press(tab.page.get_by_role("link", name="1 drill is due"))
    tab.arrive("Start")
    tab.play(losing_step(site, tab.on_server()))
    expect(panel).to_contain_text("This drill returns in 1 day.")
    site.clock.advance(days=1)
    tab.visit("/train")
    tab.arrive("Start")
    expect(panel).to_contain_text("the same trap with other cards")
    steps = iter(solution(site, tab.on_server()))
    while tab.on_server()["puzzle"]["state"] == "open":
        tab.play(next(steps))
    expect(panel).to_contain_text("This drill returns in 3 days.")
    tab.resize(390, 750)
    for words in ("#puzzle-title", "#puzzle-outcome"):
        assert tab.page.locator(words).evaluate(IS_ON_TOP), words
    tab.arrive("New game")
    assert tab.on_server()["mode"] == "practice"


def test_the_guard_speaks_at_the_losing_step_and_takes_it_back(tab):
    line = line_into_stuck(HEART_DEAL)
    why = tab.api.rewind(tab.api.start_deal(HEART_DEAL, *line))["why"]
    lead_up = line[: why["at"]]
    tab.api.patch("/me/settings", json={"guard": True})
    tab.deal(HEART_DEAL, *lead_up)
    tab.play(why["step"])
    panel = tab.page.get_by_role("region", name="That pair lost the game")
    expect(panel).to_contain_text(why["text"])
    tab.press("Take it back")
    expect(tab.page.locator("#legend")).to_contain_text("Better:")
    assert tab.on_server()["line"] == lead_up
    tab.play(why["instead"])
    expect(tab.page.locator("#why-panel")).to_be_hidden()

    tab.sit_at(tab.api.daily("heart"))
    tab.play(*line_into_stuck(tab.site.deal_of(tab.game_id)))
    expect(tab.page.locator("#stuck-panel .primary:visible")).to_have_text("Why did I lose?")
    assert not tab.on_server()["assisted"]
