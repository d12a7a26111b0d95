"""The deal, Finish, stars, the cascade, and one more game."""

import json
from itertools import product
from random import Random

from playwright.sync_api import expect

from app.api.variants import describe
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import apply, legal_steps
from app.games.game import stars_for
from app.solver.solve import shortest_win, solve
from tests.browser.deals import PYRAMID_DEAL
from tests.support.deals import RULES
from tests.support.races import Room

GAMES = 12
LAST_STEPS = 14
STARS = """async (cases) => {
    const { starsFor } = await import("/static/js/game/stars.js");
    return JSON.parse(cases).map(([moves, par, assisted]) => starsFor(moves, { par, assisted }));
}"""
# Judges each position twice: as it is, and with every card that is not yet seen made a King.
FORCED = """async ([variant, passes, games]) => {
    const { replay } = await import("/static/js/game/rules.js");
    const { forcedWin } = await import("/static/js/deferred/forced_win.js");
    return JSON.parse(games).map(([cards, line]) => {
        const position = replay({ variant, cards, passes }, line);
        const hidden = position.cards.deck.slice(variant.deck_is_face_up ? 1 : 0);
        const unseen = line.includes("recycle") ? [] : hidden;
        const others = cards.map((face, card) => (unseen.includes(card) ? "Kh" : face));
        return [position, replay({ variant, cards: others, passes }, line)].map(forcedWin);
    });
}"""
RUNNING = "id => document.getAnimations().filter((each) => each.id === id).length"
HOLD = """id => {
    const flights = document.getAnimations().filter((each) => each.id === id);
    flights.forEach((each) => { each.playbackRate = 0.001; });
    return flights.length > 0;
}"""


def moves_in(line):
    return sum(str(step) != "recycle" for step in line)


def near_a_win(tab, game):
    """Sits at the game one step from a win at par, and gives that step."""
    *lead_up, last = map(str, shortest_win(start(tab.site.deal_of(game["id"]))))
    tab.sit_at(tab.api.play_at_once(game, *lead_up))
    return last


def test_the_browsers_stars_agree_with_the_servers(tab):
    tab.visit("/privacy")
    cases = list(product(range(14, 100), [None, *range(14, 72)], [False, True]))
    expected = [stars_for(moves, par, assisted=assisted) for moves, par, assisted in cases]
    assert tab.page.evaluate(STARS, json.dumps(cases)) == expected


def test_finish_wins_in_the_fewest_moves_and_knows_no_unseen_card(tab):
    tab.visit("/privacy")
    rng = Random(2)
    for variant, passes in RULES.values():
        games, positions = [], []
        while len(games) < GAMES * LAST_STEPS:
            position = start(Deal.shuffled(variant, passes, rng))
            line = solve(position) or ()
            for taken, step in enumerate(line):
                if taken >= len(line) - LAST_STEPS:
                    games.append(
                        [list(map(str, position.deal.cards)), list(map(str, line[:taken]))]
                    )
                    positions.append(position)
                position = apply(position, step)
        rules = [describe(variant).model_dump(), passes, json.dumps(games)]
        verdicts = tab.page.evaluate(FORCED, rules)
        assert all(rest == with_others for rest, with_others in verdicts)
        offered = [(at, rest) for at, (rest, _) in zip(positions, verdicts, strict=True) if rest]
        assert GAMES < len(offered) < len(positions)
        for position, rest in offered:
            assert moves_in(rest) == moves_in(shortest_win(position))
            for step in rest:
                position = apply(position, {str(s): s for s in legal_steps(position)}[step])
            assert position.is_won


def test_finish_is_no_help_and_a_win_with_no_signal_has_its_stars(tab):
    tab.expects_failed_requests = True
    game = tab.sit_at(tab.api.start())
    expect(tab.button("Finish")).to_have_count(0)
    tab.press("Par")
    most = game["par"] + game["par"] // 10
    expect(tab.message).to_contain_text(f"For three stars, win within {most} moves.")
    near_a_win(tab, game)
    expect(tab.button("Finish")).to_be_visible()
    expect(tab.button("Hint")).to_have_count(0)
    tab.page.context.set_offline(True)
    tab.press("Finish")
    expect(tab.page.get_by_role("img", name="3 stars")).to_be_visible()
    badges = tab.page.locator("[data-badge]:visible")
    expect(badges).to_have_text(["At par", "First try"])
    tab.page.context.set_offline(False)
    won = tab.on_server()
    assert (won["moves"], won["stars"], won["assisted"]) == (game["par"], 3, False)
    expect(badges).to_have_text(["At par", "First try"])


def test_a_win_with_no_signal_after_an_undo_is_no_first_try(tab):
    tab.expects_failed_requests = True
    last = near_a_win(tab, tab.api.start())
    tab.page.context.set_offline(True)
    tab.press("Undo")
    tab.press("Redo")
    tab.play(last)
    expect(tab.page.locator("[data-badge]:visible")).to_have_text(["At par"])


def test_a_race_and_a_puzzle_have_no_finish(tab, site):
    race = Room(tab.api, site.visitor()).begin(site)[0]
    # The button of an ordinary game is there from the start, and hidden.
    for game, buttons in [(tab.api.start(), 1), (race, 0), (tab.api.start(mode="puzzle"), 0)]:
        tab.sit_at(game)
        expect(tab.page.locator('[data-action="finish"]')).to_have_count(buttons)


def test_an_ordinary_win_names_the_next_star_is_shared_and_leads_to_todays_deal(tab, site):
    won = tab.sit_at(site.win_quickly(tab.api, tab.api.start("heart"), detour=1))
    moves, par = won["moves"], won["par"]
    assert won["stars"] == 1
    expect(tab.page.locator("#won-stars")).to_have_text(
        f"For two stars, win within {par + par // 4} moves."
    )
    tab.page.evaluate("document.oncopy = () => { window.copied = document.activeElement.value }; 0")
    tab.press("Share")
    shared = f"Heart to Heart · Easy\n⭐ · {moves} moves · Par {par}\n{tab.origin}/"
    assert tab.page.evaluate("window.copied") == shared
    tab.press("Menu")
    tab.arrive(tab.button("Today’s deal", within="#menu"))
    assert tab.on_server()["mode"] == "daily"
    expect(tab.page.locator("#menu").get_by_text("Today’s deal")).to_have_attribute("hidden", "")


def test_a_tap_ends_the_cascade_and_presses_nothing_and_one_in_the_deal_counts(hand):
    hand.play(near_a_win(hand, hand.api.start()))
    won = hand.game_id
    hand.page.wait_for_function(HOLD, arg="cascade")
    new_game = hand.button("New game", within="#won-panel")
    x, y = new_game.evaluate("""(button) => {
        const panel = button.closest(".panel");
        panel.style.scale = 1;
        const { x, y, width, height } = button.getBoundingClientRect();
        panel.style.scale = "";
        return [x + width / 2, y + height / 2];
    }""")
    hand.slide((x, y))
    expect(new_game).to_be_visible()
    assert (hand.page.evaluate(RUNNING, "cascade"), hand.game_id) == (0, won)
    hand.press(new_game)
    hand.page.wait_for_function(HOLD, arg="deal")
    hand.tap("deck")
    expect(hand.count("moves")).to_have_text("1")
    assert hand.page.evaluate(RUNNING, "deal") == 0


def test_five_games_in_a_row_need_no_visit_to_home_and_move_up_a_level(tab, site):
    tab.sit_at(tab.api.start("heart", level="easy", remember=True))
    levels = []
    for button in ("New game", "New game", "Try Medium", "New game", "New game"):
        levels.append(tab.on_server()["level"])
        tab.play(*site.winning_line(tab.game_id))
        expect(tab.button("New game", within="#won-panel")).to_be_visible()
        expect(tab.page.locator('[data-offer="level"]:visible')).to_have_count(
            int(button == "Try Medium")
        )
        tab.arrive(tab.button(button, within="#won-panel"))
    assert levels == ["easy", "easy", "easy", "medium", "medium"]
    tab.play(*site.winning_line(tab.game_id))
    tab.arrive("Today’s Heart to Heart")
    assert tab.on_server()["mode"] == "daily"


def test_a_new_games_level_is_named_when_it_changes(tab):
    """Scenario: Next deal after a resumed Hard game."""
    hard = tab.api.play(tab.api.start("heart", level="hard"), "turn")
    tab.api.patch("/me/settings", json={"level": "easy"})
    tab.sit_at(hard)
    tab.arrive("New game")
    expect(tab.message).to_have_text("New game: Easy")


def test_the_timer_that_is_off_is_not_on_the_won_panel(tab, site):
    won = site.win_quickly(tab.api, tab.api.start_deal(PYRAMID_DEAL))
    tab.api.patch("/me/settings", json={"show_timer": False})
    tab.sit_at(won)
    expect(tab.page.locator(".figures dt")).to_have_text(["Moves", "Par"])


def test_the_deal_button_lies_over_no_choice_at_doubled_text(open_tab):
    tab = open_tab(size=(320, 568))
    tab.set_font_size(32)
    tab.deal(PYRAMID_DEAL)
    tab.from_menu("Change game or level")
    tab.inspect("atRest")
    choices = tab.page.locator(".levels").bounding_box()
    assert tab.button("Deal").bounding_box()["y"] >= choices["y"] + choices["height"]


def test_mute_works_with_no_signal_and_reaches_the_settings_later(tab):
    tab.expects_failed_requests = True
    tab.deal(PYRAMID_DEAL)
    tab.page.route("**/me/settings", lambda route: route.abort())
    tab.press("Mute")
    tab.page.reload()
    expect(tab.button("Mute")).to_have_attribute("aria-pressed", "true")
    tab.page.unroute("**/me/settings")
    tab.settle()
    tab.page.wait_for_function("() => !localStorage.sound")
    assert tab.api.read("/me")["settings"]["sound"] is False


def test_new_game_does_not_wait_for_a_hint_that_hangs(tab):
    first = tab.sit_at(tab.api.start())
    tab.page.route("**/hint", lambda route: None)
    tab.press("Hint")
    with tab.page.expect_request("**/hint"):
        tab.press("Show hint")
    assert tab.go_to_table("New game") != first["id"]
    expect(tab.button("Hint")).not_to_have_attribute("aria-busy", "true")


def test_a_replay_after_a_review_promises_one_star_with_no_signal_too(tab, site):
    tab.expects_failed_requests = True
    won = site.win_quickly(tab.api, tab.api.start("heart"))
    tab.api.review(won)
    tab.sit_at(won)
    tab.page.context.set_offline(True)
    tab.from_menu("Replay this deal")
    tab.press("Par")
    expect(tab.message).to_contain_text("A win with help earns one star.")
