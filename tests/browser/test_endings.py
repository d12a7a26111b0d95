"""The scenes that show how a lost game ends, on the table, in the review and in a puzzle."""

from playwright.sync_api import expect

from app.engine.variants import PYRAMID
from tests.support.deals import deal_with
from tests.support.puzzles import blunder

TANGLED = deal_with(PYRAMID, {}, 3, 20001)
INTO_THE_TANGLE = ["23+27", "turn", "24+d"]
BURYING = deal_with(PYRAMID, {}, 3, 10852)
SHOW, NEXT, BACK = "How it ends", "And then?", "Close"


def in_sight(tab):
    tab.inspect("atRest")
    cards = tab.page.locator(".card.is-face-up:visible")
    return set(cards.evaluate_all("all => all.map(card => card.dataset.card)"))


def test_a_tangle_is_played_out_even_after_more_steps_and_the_game_stays_as_it_was(tab):
    tab.api.patch("/me/settings", json={"guard": True})
    tab.deal(TANGLED, *INTO_THE_TANGLE[:-1])
    tab.play(INTO_THE_TANGLE[-1])
    expect(tab.page.locator("#why-text")).to_contain_text("the 4s and 9s block each other")
    assert tab.marked("blocked") == ["4d"]
    tab.play("17+21")
    words = tab.page.locator("#ending-text")
    tab.press(SHOW)
    expect(words).to_contain_text("The 9 of clubs takes the last 4 in the deck")
    tab.press(NEXT)
    expect(words).to_contain_text("with the 4 of diamonds. Nothing else works.")
    assert sorted(tab.marked("hinted")) == ["4d", "9d"]
    tab.press(NEXT)
    expect(words).to_contain_text("The 4 of spades blocks its last partner, the 9 of hearts.")
    expect(tab.page.locator(".card.is-face-up")).to_have_count(8)
    assert in_sight(tab) == {"8d", "Ks", "2h", "Jh", "6h", "Ts", "9h", "4s"}
    tab.press(BACK)
    expect(words).to_be_hidden()

    tab.press(SHOW)
    words.click()
    tab.page.keyboard.press("Space")
    expect(words).to_be_hidden()
    tab.settle()
    assert tab.assert_shows_the_servers_game()["line"] == [*INTO_THE_TANGLE, "17+21"]


def test_a_buried_card_is_shown_only_once_the_player_has_seen_the_deck(tab):
    line = ["23", "25+27"]
    early = tab.api.rewind(tab.api.start_deal(BURYING, *line))["why"]
    assert (early["kind"], early["buried"], early["scenes"]) == ("unseen", None, [])
    assert "6 of diamonds" not in early["text"]

    lost = tab.api.start_deal(BURYING, *line)
    lost = tab.api.play(lost, *["turn"] * lost["deck"]["count"])
    tab.api.review(lost)
    tab.visit(f"/review/{lost['id']}")
    expect(tab.message).to_contain_text("Bad luck")
    tab.press("Watch")
    tab.press(SHOW)
    expect(tab.button("Watch")).to_be_visible()
    expect(tab.page.locator("#ending-text")).to_contain_text("7 of clubs needs the 6 of diamonds")
    expect(tab.page.locator(".card.is-face-up")).to_have_count(3)
    assert in_sight(tab) == {"7c", "6d", "2h"}
    tab.page.keyboard.press("Escape")
    expect(tab.message).to_be_visible()


def test_a_failed_puzzle_shows_how_it_ends(tab, site):
    puzzle = tab.api.start("heart", mode="puzzle")
    failed = tab.sit_at(tab.api.play(puzzle, blunder(site, puzzle)))
    scenes = failed["puzzle"]["why"]["scenes"]
    for button in [SHOW] + [NEXT] * (len(scenes) - 1):
        tab.press(button)
    expect(tab.page.locator("#ending-text")).to_contain_text("You get stuck.")
    expect(tab.page.locator("#cards .is-face-up")).to_have_count(len(scenes[-1]["layout"]))
    tab.press(BACK)
    expect(tab.page.locator("#puzzle-text")).to_be_visible()
