"""Play by keyboard and by screen reader."""

import pytest
from playwright.sync_api import expect

from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL


def focused_place(tab):
    return tab.page.evaluate("document.activeElement.dataset.place")


def choose(tab, place):
    for _ in range(14):
        if focused_place(tab) == place:
            return tab.page.keyboard.press("Enter")
        tab.page.keyboard.press("ArrowRight")
    raise AssertionError(f"the arrows never reach {place}")


def expect_spoken(tab, words):
    expect(tab.page.get_by_role("log").locator("p").last).to_have_text(words)


@pytest.mark.parametrize("title", ["Pyramid", "Heart to Heart"])
def test_a_game_is_won_by_keyboard_alone(open_tab, site, title):
    tab = open_tab()
    tab.visit("/")
    play = tab.page.get_by_role("button", name=f"Today’s deal: {title}")
    for _ in range(15):
        tab.page.keyboard.press("Tab")
        if play.evaluate("button => button === document.activeElement"):
            break
    with tab.page.expect_navigation():
        tab.page.keyboard.press("Enter")
    tab.settle()
    tab.page.keyboard.press("ArrowDown")
    for step in site.winning_line(tab.game_id):
        assert focused_place(tab), "focus survives a card's removal"
        if step in ("turn", "recycle"):
            tab.page.keyboard.press("Space")
            continue
        for place in step.split("+"):
            choose(tab, place)
        tab.settle()
    expect(tab.page.get_by_role("region", name="You won!")).to_be_focused()


def test_cards_are_named_and_each_result_is_spoken(tab):
    tab.api.play(tab.api.start(), "turn")  # so that no first-game pointer speaks
    tab.deal(PYRAMID_DEAL)
    press = tab.page.keyboard.press
    expect(tab.place(21)).to_have_accessible_name("7 of spades, row 7, free")
    expect(tab.place(15)).to_have_accessible_name("6 of hearts, row 6, covered")
    expect(tab.place("deck")).to_have_accessible_name("Deck, 24 cards: turn a card")
    choose(tab, "22")
    expect_spoken(tab, "Cleared the King of clubs.")
    choose(tab, "25")
    expect_spoken(tab, "2 of hearts selected.")
    choose(tab, "21")
    expect_spoken(
        tab,
        "The 2 of hearts and the 7 of spades don’t total 13. 7 of spades selected.",
    )
    press("Space")
    expect_spoken(tab, "Turned. Now free: Jack of spades, face up; Ace of diamonds, waste.")
    press("u")
    expect_spoken(tab, "Undone, back to 1 move. Now free: Ace of diamonds, face up.")
    press("f")
    expect(tab.page.get_by_role("log")).to_contain_text("Free cards: 7 of spades, row 7; 9 of")
    press("l")
    expect(tab.page.get_by_role("log")).to_contain_text("Row 7: 7 of spades, gap, 9 of diamonds")
    press("H")
    expect(tab.page.get_by_role("log").locator("p").last).to_contain_text("Hint: ")


def test_a_screen_readers_click_plays_without_a_pointer(tab):
    tab.deal(HEART_DEAL)
    for place in (0, 2):
        tab.place(place).dispatch_event("click")
    assert tab.on_server()["line"] == ["0+2"]


def test_the_board_is_one_tab_stop_and_arrows_cross_to_the_piles(tab):
    tab.deal(PYRAMID_DEAL)
    stops = []
    for key in ("Tab", "Tab", "Tab", "Tab", "ArrowDown", "ArrowUp", "ArrowLeft", "Tab"):
        tab.page.keyboard.press(key)
        stops.append(focused_place(tab))
    assert stops == [None, None, None, "21", "deck", "26", "25", None]


def test_the_question_mark_lists_the_keys_and_no_key_plays_behind_the_list(tab):
    tab.deal(PYRAMID_DEAL, "turn")
    tab.page.keyboard.press("?")
    expect(tab.page.get_by_role("dialog", name="Keyboard")).to_contain_text("Undo")
    tab.page.keyboard.press("u")
    tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    assert tab.on_server()["line"] == ["turn"]


def test_space_still_turns_after_a_click_on_undo(tab):
    tab.deal(PYRAMID_DEAL, "22", "turn")
    tab.press("Undo")
    tab.page.keyboard.press("Space")
    assert tab.on_server()["line"] == ["22", "turn"]


def strike(tab, key, code, **modifiers):
    """A key as a keyboard of any layout reports it."""
    bits = {"ctrl": 2, "meta": 4, "shift": 8}
    event = {"key": key, "code": code, "modifiers": sum(bits[name] for name in modifiers)}
    tab.cdp.send("Input.dispatchKeyEvent", {"type": "keyDown", **event})


def test_undo_and_redo_work_with_caps_lock_and_on_any_layout(tab):
    """Scenario: Ctrl+Z with Caps Lock; U on a Russian layout; Undo, then Ctrl+Y."""
    line = ["22", "23+24", "turn"]
    tab.deal(PYRAMID_DEAL, *line)
    for key, code, modifiers, length in [
        ("Z", "KeyZ", {"ctrl": True}, 2),
        ("г", "KeyU", {}, 1),
        ("я", "KeyZ", {"meta": True}, 0),
        ("y", "KeyY", {"ctrl": True}, 1),
        ("Z", "KeyZ", {"meta": True, "shift": True}, 2),
        ("z", "KeyY", {"ctrl": True}, 1),  # German
        ("g", "KeyU", {}, 1),  # Dvorak
        ("н", "KeyY", {"ctrl": True}, 2),
    ]:
        strike(tab, key, code, **modifiers)
        assert tab.on_server()["line"] == line[:length], (key, code)
    tab.page.keyboard.press("u")
    tab.tap("deck")
    tab.page.keyboard.press("Control+y")
    expect(tab.message).to_have_text("Nothing to redo.")


def test_with_letter_keys_off_the_help_names_only_what_works(tab):
    """Scenario: letter keys off."""
    tab.api.patch("/me/settings", json={"letter_keys": False})
    tab.deal(PYRAMID_DEAL)
    working = ["Arrows", "Enter", "Space", "Escape", "Ctrl+Z", "Ctrl+Y"]
    expect(tab.page.locator("#board-help")).not_to_contain_text("question mark")
    tab.from_menu("Keyboard")
    expect(tab.page.locator("kbd")).to_have_text(working)
    tab.visit("/how-to-play/heart")
    expect(tab.page.locator("kbd")).to_have_text(working)


def test_space_turns_a_card_after_the_menu_has_closed(tab):
    """Scenario: Menu, Escape, Space."""
    tab.deal(PYRAMID_DEAL)
    tab.press("Menu")
    tab.page.keyboard.press("Escape")
    tab.page.keyboard.press("Space")
    assert tab.on_server()["line"] == ["turn"]


def test_twins_are_told_apart_and_the_counter_is_spoken(tab):
    """Scenario: two free twins in one row of Heart; opening the counter."""
    tab.deal(HEART_DEAL)
    expect(tab.place(0)).to_have_accessible_name("first 8 in row 1, free")
    expect(tab.place(2)).to_have_accessible_name("second 8 in row 1, free")
    tab.from_menu("Card counter")
    aces = sum(str(card) == "Ah" for card in HEART_DEAL.cards[25:])
    expect(tab.page.get_by_role("log")).to_contain_text(f"Left in the piles: Ace: {aces}; 2: ")
    tab.press("Close", within="#counter")
    expect_spoken(tab, "Card counter closed.")
