"""What the table does for each gesture, by mouse and by touch."""

import pytest
from playwright.sync_api import expect

from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.support.deals import line_into_stuck

GOLD = "rgb(242, 199, 92)"


def test_a_free_card_is_framed_in_gold_until_it_is_put_down(hand):
    hand.deal(PYRAMID_DEAL)
    felt = (12, hand.point_on(0)[1])
    escape = hand.page.keyboard.press
    for put_down in (lambda: hand.tap(23), lambda: escape("Escape"), lambda: hand.slide(felt)):
        hand.tap(23)
        expect(hand.page.locator('[data-card="9d"] .face')).to_have_css("outline-color", GOLD)
        expect(hand.place(23)).to_have_attribute("aria-pressed", "true")
        put_down()
        assert hand.marked("selected") == []


def test_a_pair_flies_to_the_cleared_pile_and_a_king_goes_at_once(hand):
    hand.deal(PYRAMID_DEAL)
    hand.tap(24, 23, 22)
    assert hand.assert_shows_the_servers_game()["line"] == ["23+24", "22"]
    for card in ("9d", "4c", "Kc"):
        assert hand.inspect("centreOfCard", card) == pytest.approx(hand.point_on("cleared"), abs=1)


@pytest.mark.parametrize(
    ("deal", "taps", "wiggled", "selected"),
    [(PYRAMID_DEAL, (23, 25), "2h", "2h"), (HEART_DEAL, (0, 1), "3h", "8h")],
    ids=["pyramid", "heart"],
)
def test_a_card_that_does_not_match_wiggles(hand, deal, taps, wiggled, selected):
    hand.deal(deal)
    hand.tap(*taps)
    assert hand.inspect("animated", "wiggle") == [wiggled]
    assert hand.marked("selected") == [selected]
    expect(hand.message).to_contain_text("don’t pair")


def test_a_covered_card_lights_and_names_what_lies_on_it(hand):
    """Scenario: a 6 is tapped with the 7 that covers it."""
    hand.deal(PYRAMID_DEAL)
    hand.tap(15)
    assert hand.marked("blocking") == ["7s", "Kc"]
    hand.tap(22, 21, 15)
    expect(hand.message).to_have_text("The 7 of spades lies on the 6 of hearts.")
    assert hand.on_server()["line"] == ["22"]


@pytest.mark.parametrize("pointer", ["mouse", "touch", "pen"])
def test_a_dragged_card_follows_and_pairs_only_on_a_partner(open_tab, pointer):
    hand = open_tab(pointer=pointer)
    hand.deal(PYRAMID_DEAL)
    x, y = hand.point_on(23)
    hand.slide((x, y), (x + 10, y - 40), (x + 30, y - 120), release=False)
    hand.inspect("atRest")
    assert hand.inspect("centreOfCard", "9d") == pytest.approx([x + 30, y - 120], abs=1.5)
    hand.release((x + 30, y - 120))
    hand.drag(23, onto=25)
    hand.drag(23, onto=24, miss=(0, -hand.place(24).bounding_box()["height"] * 0.55))
    assert hand.assert_shows_the_servers_game()["line"] == []
    hand.drag(23, onto=24, miss=(0, -hand.place(24).bounding_box()["height"] * 0.45))
    hand.tap("deck")
    hand.settle()
    hand.drag("d", onto=25)
    assert hand.assert_shows_the_servers_game()["line"] == ["23+24", "turn", "25+d"]


def test_a_finger_that_slides_five_pixels_has_tapped(hand):
    """Scenario: a finger slides during a tap."""
    hand.deal(PYRAMID_DEAL)
    x, y = hand.point_on(23)
    hand.slide((x, y), (x + 3, y + 4))
    assert hand.marked("selected") == ["9d"]


def test_hearts_stock_turns_and_its_empty_spot_gathers_the_waste(hand):
    hand.deal(HEART_DEAL)
    hand.tap(0, 2, *["deck"] * 27)
    expect(hand.count("deck")).to_have_text("0")
    expect(hand.page.locator(".deck-sign.recycle")).to_be_visible()
    hand.tap("deck", "deck", "w", 1)
    assert hand.assert_shows_the_servers_game()["line"][-3:] == ["recycle", "turn", "1+w"]
    for name, count in {"pairs": "2", "deck": "26", "recycles": "1"}.items():
        expect(hand.count(name)).to_have_text(count)


def test_pyramids_deck_turns_and_its_face_up_card_selects(hand):
    hand.deal(PYRAMID_DEAL)
    expect(hand.page.locator(".pile-label")).to_have_text(["Deck", "Face up", "Waste", "Cleared"])
    hand.tap("d")
    assert hand.marked("selected") == ["Ad"]
    hand.tap(*["deck"] * 23)
    expect(hand.page.locator(".deck-sign:visible")).to_have_class("deck-sign turn")
    hand.tap("deck")
    expect(hand.page.locator(".deck-sign:visible")).to_have_text("2 left")
    hand.tap("deck")
    expect(hand.count("pass")).to_have_text("2 of 3")
    hand.assert_shows_the_servers_game()


def test_a_stuck_game_offers_ways_on(hand):
    line = line_into_stuck(HEART_DEAL)
    hand.deal(HEART_DEAL, *line[:-1])
    hand.play(line[-1])
    panel = hand.page.get_by_role("region", name="No more pairs")
    offers = [
        "",
        "Rewind to where it could be won",
        "Back to the last pair",
        "Review",
        "Undo",
        "Replay",
        "New deal",
    ]
    expect(panel.get_by_role("button")).to_have_text(offers)
    hand.press("Close, and look at the cards")
    hand.tap("deck", "deck")
    hand.settle()
    expect(panel).to_be_hidden()
    hand.press("Hint")
    expect(hand.message).to_contain_text("No way to win is left")
    hand.page.reload()
    hand.press("Back to the last pair")
    expect(panel).to_be_hidden()
    assert hand.assert_shows_the_servers_game()["line"] == line[:-1]


def test_a_stuck_daily_offers_no_new_deal(tab):
    game = tab.api.daily("heart")
    tab.sit_at(tab.api.play(game, *line_into_stuck(tab.site.deal_of(game["id"]))))
    expect(tab.button("Replay", within="#stuck-panel")).to_be_visible()
    expect(tab.button("New deal")).to_have_count(0)


def test_a_win_is_celebrated_with_moves_par_and_time(hand, site):
    game = hand.api.start(deal=str(PYRAMID_DEAL))
    *lead_up, last = site.winning_line(game["id"])
    game = hand.api.play(game, lead_up[0])
    site.clock.advance(seconds=42)
    hand.sit_at(hand.api.play_at_once(game, *lead_up[1:]))
    expect(hand.count("par")).to_have_text("–")
    site.prove_pars()
    hand.play(last)
    won = hand.on_server()
    figures = [str(won["moves"]), str(won["par"]), f"0:{won['played_ms'] // 1000}"]
    assert won["played_ms"] > 42_000
    expect(hand.page.locator(".figures dd")).to_have_text(figures)
    hand.inspect("atRest")
    assert len(hand.inspect("animated", "spread")) >= 28


def test_a_hint_lights_its_cards_or_the_deck(tab):
    """Scenario: the hint is `turn` or `recycle`."""
    game = tab.api.start("heart", deal=str(HEART_DEAL))
    line = tab.api.review(game)["par_line"]
    kinds = {"0+2": "pair the two 8s", "turn": "turn a card", "recycle": "recycle the waste"}
    for step in sorted(kinds, key=line.index):
        game = tab.sit_at(tab.api.play(game, *line[len(game["line"]) : line.index(step)]))
        tab.press("Hint")
        expect(tab.message).to_contain_text(f"{kinds[step]}. {tab.api.hint(game)['reason']}")
        if step == "0+2":
            assert tab.marked("hinted") == ["8h", "8h"]
        else:
            expect(tab.place("deck")).to_have_css("outline-style", "solid")


@pytest.mark.parametrize(("motion", "dealt"), [("no-preference", 28), ("reduce", 0)])
def test_cards_are_dealt_unless_motion_is_unwanted(open_tab, motion, dealt):
    tab = open_tab(motion=motion)
    tab.deal(PYRAMID_DEAL)
    assert len(tab.inspect("animated", "spread")) == dealt
    durations = tab.page.locator(".card").first.evaluate(
        "c => getComputedStyle(c).transitionDuration"
    )
    assert durations == ("0.24s, 0.24s, 0.12s" if dealt else "0s, 0s, 0s")
