"""The picture of a loss and its playback, on the table, in the review and in a puzzle."""

from playwright.sync_api import expect

from app.engine.variants import PYRAMID
from tests.browser.deals import HEART_DEAL
from tests.support.deals import deal_with, line_into_stuck
from tests.support.puzzles import blunder

TANGLED = deal_with(PYRAMID, {}, 3, 20001)
INTO_THE_TANGLE = ["23+27", "turn", "24+d"]
BURYING = deal_with(PYRAMID, {}, 3, 10852)
SHOW = "How it ends"


def test_a_loss_is_played_out_even_after_more_steps_and_the_game_stays_as_it_was(open_tab):
    tab = open_tab(motion="no-preference")
    tab.page.clock.install()
    tab.api.patch("/me/settings", json={"guard": True})
    tab.deal(TANGLED, *INTO_THE_TANGLE[:-1])
    tab.play(INTO_THE_TANGLE[-1])
    expect(tab.page.locator("#partners li")).to_have_count(5)
    [stuck] = tab.marked("blocked")
    expect(tab.page.locator("#partners li").first).to_have_text("4 of spades Needs any 9")
    assert stuck == "4s"
    tab.play("17+21")
    words = tab.page.locator("#ending-text")
    tab.press(SHOW)
    tab.page.clock.run_for(30_000)
    expect(words).to_have_text("It ends here, with the 4 of spades stuck.")
    expect(tab.page.locator(".card.is-blocked:not(.is-covered, .is-spent)")).to_have_count(1)
    tab.page.keyboard.press("Escape")
    expect(words).to_be_hidden()
    tab.settle()
    assert tab.assert_shows_the_servers_game()["line"] == [*INTO_THE_TANGLE, "17+21"]


def test_a_loss_by_order_ends_with_its_buried_partner_in_sight(tab):
    lost = tab.api.start_deal(BURYING, "23", "25+27")
    lost = tab.api.play(lost, *["turn"] * lost["deck"]["count"])
    why = tab.api.review(lost)["steps"][1]["why"]
    tab.visit(f"/review/{lost['id']}")
    expect(tab.message).to_contain_text("You couldn’t have known.")
    expect(tab.page.locator('[data-fate="buried"]').first).to_contain_text("Buried")
    tab.press("Watch")
    tab.press(SHOW)
    expect(tab.button("Watch")).to_be_visible()
    expect(tab.page.locator(f'.card.is-blocking[data-card="{why["buried"]}"]')).to_be_visible()
    tab.press("Close")
    expect(tab.message).to_be_visible()


def test_a_failed_puzzle_shows_how_it_ends(tab, site):
    puzzle = tab.api.start("heart", mode="puzzle")
    tab.sit_at(tab.api.play(puzzle, blunder(site, puzzle)))
    expect(tab.page.locator("#partners li")).to_have_count(4)
    tab.press(SHOW)
    expect(tab.page.locator("#ending-text")).to_contain_text("It ends here")


def test_the_reason_and_the_losing_line_outlast_a_reload(tab):
    """Scenario: reload after "Why did I lose?"."""
    line = line_into_stuck(HEART_DEAL)
    tab.deal(HEART_DEAL, *line)
    tab.press("Why did I lose?")
    panel = tab.page.locator("#why-panel")
    expect(panel).to_be_visible()
    reason = panel.text_content()
    tab.page.reload()
    expect(panel).to_have_text(reason)
    assert len(tab.marked("fatal")) == 2
    tab.press("Try again")
    tab.press("Redo")
    tab.settle()
    assert tab.assert_shows_the_servers_game()["line"] == line
    tab.page.reload()
    expect(tab.page.locator("#stuck-panel")).to_be_visible()
    expect(panel).to_be_hidden()


def test_a_new_game_closes_the_reason(tab):
    tab.deal(HEART_DEAL, *line_into_stuck(HEART_DEAL))
    tab.press("Why did I lose?")
    tab.press("New game", within="#why-panel")
    expect(tab.page.locator("#why-panel")).to_be_hidden()
    assert tab.marked("blocked") == []
