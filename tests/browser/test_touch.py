"""What the table does for each gesture, by mouse and by touch."""

import pytest
from playwright.sync_api import expect

from app.engine.variants import HEART
from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.support.deals import line_into_stuck, seeded_deal
from tests.support.races import Room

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
    expect(hand.message).to_contain_text("don’t match" if deal is HEART_DEAL else "don’t total 13")


def test_a_covered_card_lights_and_names_what_lies_on_it(hand):
    """Scenario: a 6 is tapped with the 7 that covers it."""
    hand.deal(PYRAMID_DEAL)
    hand.tap(15)
    assert hand.marked("blocking") == ["7s", "Kc"]
    hand.tap(22, 21, 15)
    expect(hand.message).to_have_text("Clear the 7 of spades first.")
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
    hand.drag(23, onto=24, miss=(0, -hand.place(24).bounding_box()["height"] * 1.1))
    assert hand.assert_shows_the_servers_game()["line"] == []
    hand.drag(23, onto=24, miss=(0, -hand.place(24).bounding_box()["height"] * 0.8))
    hand.tap("deck")
    hand.settle()
    hand.drag("d", onto=25)
    assert hand.assert_shows_the_servers_game()["line"] == ["23+24", "turn", "25+d"]


def test_a_press_that_ends_on_its_own_card_is_a_tap(hand):
    """Scenario: a tap slips 9 to 14 px on the card."""
    hand.deal(PYRAMID_DEAL)
    x, y = hand.point_on(23)
    for slip, selected in [(9, ["9d"]), (14, []), (22, ["9d"])]:
        hand.slide((x, y), (x + 60, y - 90), (x + slip, y))
        assert hand.marked("selected") == selected
    edge = hand.place(23).bounding_box()["x"] + 2
    hand.slide((edge, y), (edge + 60, y - 90), (edge - 11, y))
    assert hand.marked("selected") == []


def test_a_card_held_by_its_corner_pairs_where_the_pointer_ends(hand):
    """Scenario: grab a card by its corner, and drop it with the pointer on its partner."""
    hand.deal(PYRAMID_DEAL)
    held, partner = (hand.place(slot).bounding_box() for slot in (23, 24))
    corner = (held["x"] + held["width"] - 6, held["y"] + held["height"] - 6)
    hand.slide(corner, (partner["x"] + 30, partner["y"] - 30), (partner["x"] + 6, partner["y"] + 6))
    assert hand.on_server()["line"] == ["23+24"]


def test_the_face_up_card_is_turned_by_a_drag_to_the_waste(hand):
    hand.deal(PYRAMID_DEAL)
    for _ in range(2):
        hand.drag("d", onto="w")
        hand.settle()
    hand.drag("w", onto="d")
    assert hand.assert_shows_the_servers_game()["line"] == ["turn", "turn"]


def test_one_tap_pairs_a_card_that_has_just_one_partner(tab):
    tab.api.patch("/me/settings", json={"one_tap_pairs": True})
    tab.deal(seeded_deal(HEART, {0: "8h", 1: "3h", 2: "8h", 3: "3h", 25: "3h"}), "turn")
    tab.tap(0, 1)
    assert (tab.on_server()["line"], tab.marked("selected")) == (["turn", "0+2"], ["3h"])


def test_next_match_turns_in_one_go_and_is_undone_and_redone_in_one(tab):
    """Scenario: a double tap on Skip to pair; Skip to pair, reload, Undo."""
    deal = seeded_deal(HEART, {0: "8h", 1: "3h", 2: "8h", 3: "Th", 25: "2h", 26: "Kh", 27: "Th"})
    tab.deal(deal)
    tab.button("Skip to pair").evaluate("button => { button.click(); button.click(); }")
    expect(tab.count("moves")).to_have_text("3")
    tab.sit_at(tab.on_server())
    expect(tab.button("Redo")).to_have_count(0)
    undo = tab.button("Undo").bounding_box()
    tab.press("Undo")
    assert tab.on_server()["line"] == []
    assert tab.button("Undo").bounding_box() == undo
    tab.press("Redo")
    assert tab.assert_shows_the_servers_game()["line"] == ["turn"] * 3

    tab.deal(deal, *["turn"] * 27)
    for _ in range(3):  # a held key counts once
        tab.page.keyboard.down("n")
    assert tab.on_server()["line"][27:] == ["recycle", "turn", "turn", "turn"]

    stuck = tab.deal(HEART_DEAL, *line_into_stuck(HEART_DEAL))
    tab.press("Skip to pair")
    expect(tab.message).to_contain_text("No card in the stock or the waste makes a pair")
    assert tab.on_server()["version"] == stuck["version"]


@pytest.mark.parametrize("deal", [PYRAMID_DEAL, HEART_DEAL], ids=["pyramid", "heart"])
def test_the_counter_shows_what_the_server_says_was_seen_and_is_not_help(tab, deal):
    first_pair = "23+24" if deal is PYRAMID_DEAL else "0+2"
    tab.deal(deal, first_pair)
    tab.from_menu("Card counter")
    for steps in (["turn"] * 3, ["turn"] * (len(deal.deck) - 3) + ["recycle", "turn"]):
        game = tab.sit_at(tab.api.play_at_once(tab.on_server(), *steps))
        seen = [*reversed(game["waste"]["cards"]), *game["deck"]["cards"]]
        ranks = [(card or " ")[0].replace("T", "10").strip() for card in seen]
        expect(tab.page.locator("#pile-order li")).to_have_text(ranks)
        elsewhere = [card[0] for card in game["layout"] + game["cleared"] if card]
        for rank in "A9TK":
            left = tab.page.locator(f'[data-rank="{rank}"] dd')
            expect(left).to_have_text(str(4 - elsewhere.count(rank)))
    assert not tab.on_server()["assisted"]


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
    panel = hand.page.get_by_role("region", name="No moves left")
    expect(panel.get_by_role("button")).to_have_text(
        ["Why did I lose?", "Undo last pair", "New game"]
    )
    hand.inspect("atRest")
    assert hand.inspect("layoutFaults") == []
    hand.press("Undo last pair")
    expect(panel).to_be_hidden()
    assert hand.assert_shows_the_servers_game()["line"] == line[:-1]


def test_once_no_way_is_left_rewind_stays_in_reach(tab):
    """Scenario: close "No way to win"."""
    tab.deal(PYRAMID_DEAL, *(["turn"] * 24 + ["recycle"]) * 2, *["turn"] * 22)
    tab.press("Hint")
    rewind = tab.page.get_by_role("region", name="No way to win").get_by_role("button").first
    expect(rewind).to_have_text("Why did I lose?")
    expect(tab.button("Undo last pair")).to_have_count(0)
    tab.page.keyboard.press("Escape")
    tab.tap("deck", 22)
    tab.settle()
    expect(rewind).to_be_in_viewport()


def test_a_stuck_daily_offers_a_new_game_too(tab):
    game = tab.api.daily("heart")
    tab.sit_at(tab.api.play(game, *line_into_stuck(tab.site.deal_of(game["id"]))))
    expect(tab.button("Undo last pair")).to_be_visible()
    expect(tab.page.locator("#stuck-panel").get_by_text("New game")).to_be_visible()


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
    expect(hand.button("New game", within="#won-panel")).to_be_visible()
    assert len(hand.inspect("animated", "cascade")) == 52


def test_a_hint_lights_its_cards_or_the_deck(tab):
    """Scenario: the hint is `turn` or `recycle`."""
    game = tab.api.start("heart", deal=str(HEART_DEAL))
    line = tab.api.review(game)["par_line"]
    kinds = {
        "0+2": "pair the two glowing cards",
        "turn": "turn a card",
        "recycle": "recycle the waste",
    }
    for step in sorted(kinds, key=line.index):
        game = tab.sit_at(tab.api.play(game, *line[len(game["line"]) : line.index(step)]))
        tab.press("Hint")
        expect(tab.message).to_contain_text(f"{kinds[step]}. {tab.api.hint(game)['reason']}")
        if step == "0+2":
            assert tab.marked("hinted") == ["8h", "8h"]
        else:
            expect(tab.place("deck")).to_have_css("outline-style", "double")


@pytest.mark.parametrize(("motion", "dealt"), [("no-preference", 28), ("reduce", 0)])
def test_cards_are_dealt_unless_motion_is_unwanted(open_tab, motion, dealt):
    tab = open_tab(motion=motion)
    tab.deal(PYRAMID_DEAL)
    assert len(tab.inspect("animated", "deal")) == dealt
    durations = tab.page.locator(".card").first.evaluate(
        "c => getComputedStyle(c).transitionDuration"
    )
    assert durations == ("0.24s, 0.24s, 0.12s" if dealt else "0s, 0s, 0s")


def test_after_a_minute_without_a_move_the_clock_says_that_it_is_paused(tab):
    """Scenario: a minute without a move."""
    tab.page.clock.install()
    tab.deal(PYRAMID_DEAL, "turn")
    expect(tab.count("clock")).to_have_text("Time")
    tab.page.clock.fast_forward("01:30")
    expect(tab.count("clock")).to_have_text("Paused")
    tab.tap("deck")
    expect(tab.count("clock")).to_have_text("Time")


def test_every_menu_starts_a_new_game_and_lists_no_keys_on_a_touch_screen(open_tab, site):
    tab = open_tab(pointer="touch")
    race = Room(tab.api, site.visitor()).begin(site)[0]
    puzzle = tab.api.start(mode="puzzle", lesson="count")
    played = tab.api.start_deal(PYRAMID_DEAL, "turn")
    for path in (f"/play/{race['id']}", f"/play/{puzzle['id']}", f"/review/{played['id']}"):
        tab.visit(path)
        tab.press("Menu")
        expect(tab.button("Keyboard")).to_have_count(0)
        tab.arrive(tab.button("New game", within="#menu"))
        game = tab.on_server()
        assert (game["mode"], game["line"]) == ("practice", [])
