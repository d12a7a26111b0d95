"""Rewind, the review, and the solve page."""

import re

import pytest
from playwright.sync_api import expect

from app.engine.cards import CARDS_BY_TEXT
from app.engine.position import start
from app.engine.rules import replay
from app.engine.steps import count_moves, parse_line
from app.engine.variants import PYRAMID
from app.languages import languages
from app.solver.solve import shortest_win, solve
from tests.browser.deals import DEAL_P, HEART_DEAL, PYRAMID_DEAL
from tests.support.deals import line_into_stuck, seeded_deal


def test_a_player_loses_rewinds_wins_and_opens_the_review(open_tab):
    tab = open_tab(pointer="touch")
    tab.deal(HEART_DEAL)
    tab.play(*line_into_stuck(HEART_DEAL))
    tab.press("Why did I lose?")
    expect(tab.page.locator("#why-panel")).to_contain_text("lost the game")
    kept = tab.assert_shows_the_servers_game()["line"]
    first, *rest = map(str, solve(replay(HEART_DEAL, parse_line(" ".join(kept)))))
    tab.play(first)
    expect(tab.page.locator("#why-panel")).to_be_hidden()
    tab.settle()
    tab.play(*rest)
    won = tab.on_server()
    tab.press("Review", within="#won-panel")

    review = tab.api.review(won)
    expect(tab.page.get_by_role("heading", name=f"Won in {won['moves']} moves")).to_be_visible()
    slips = [index for index, step in enumerate(review["steps"]) if step["cost"]]
    slips.sort(key=lambda at: -review["steps"][at]["cost"])
    moments = tab.page.locator("#moments button")
    expect(moments.locator(".cost")).to_have_text(
        [f"+{review['steps'][at]['cost']}" for at in slips]
    )
    tab.press(moments.last)
    expect(tab.message).to_contain_text(re.compile(r"That cost\s\d+ extra move"))
    tab.press("Next")
    tab.press("Back")
    tab.arrive("Try from here")
    assert tab.assert_shows_the_servers_game()["line"] == won["line"][: slips[-1]]


def test_a_hint_that_finds_no_way_offers_the_rewind_and_a_daily_asks_first(tab, site):
    game = tab.api.daily("heart")
    line = line_into_stuck(site.deal_of(game["id"]))
    tab.sit_at(tab.api.play(game, *line))
    tab.press("Why did I lose?")
    expect(tab.page.get_by_role("dialog")).to_contain_text("earns only one star")
    tab.press("Not now")
    assert not tab.on_server()["assisted"]

    tab.deal(PYRAMID_DEAL, *(["turn"] * 24 + ["recycle"]) * 2, *["turn"] * 24)
    tab.press("Hint")
    tab.press("Why did I lose?", within="#stuck-panel")
    expect(tab.page.locator("#why-title")).to_have_text(re.compile("Turning past .+ lost the game"))
    assert tab.api.hint(tab.assert_shows_the_servers_game())["status"] == "step"
    panel = tab.page.locator("#why-panel")
    expect(panel.get_by_role("button", name="New game")).to_be_visible()
    assert tab.page.locator(".is-fatal").count() == 1
    tab.press("Try again")
    expect(panel).to_be_hidden()
    expect(tab.message).to_contain_text("Better: ")
    tab.inspect("atRest")
    assert tab.marked("hinted")
    assert tab.page.locator(".is-fatal").count() == 0


def test_the_review_of_an_unwon_game_asks_first_and_marks_the_fatal_step(tab):
    game = tab.deal(HEART_DEAL, *line_into_stuck(HEART_DEAL))
    tab.from_menu("Review")
    expect(tab.page.get_by_text("counts as help")).to_be_visible()
    assert not tab.api.reload(game)["assisted"]
    tab.press("Review")
    expect(tab.page.locator("#moments .cost").first).to_have_text("Lost")
    [why] = [step["why"] for step in tab.api.review(game)["steps"] if step["fatal"]]
    expect(tab.message).to_have_text(why["text"])
    assert tab.marked("blocked") == [str(HEART_DEAL.cards[why["needy"]])]
    tab.page.keyboard.press("ArrowRight")
    expect(tab.button("Try from here")).to_be_disabled()
    assert tab.api.reload(game)["assisted"]


def test_a_pasted_deal_is_watched_to_its_win_in_par(tab):
    tab.page.clock.install()
    tab.visit("/solve")
    tab.page.get_by_label("The 52 cards").fill(
        str(PYRAMID_DEAL).replace("T", "10").replace("h", "♥️")
    )
    tab.press("Check and watch it solved")
    expect(tab.button("Pause")).to_be_visible()
    tab.page.clock.run_for(120_000)
    par = count_moves(shortest_win(start(PYRAMID_DEAL)))
    expect(tab.message).to_have_text(f"Won in {par} moves")
    assert tab.site.deal_of(tab.arrive("Play this deal")) == PYRAMID_DEAL


def test_that_a_deal_cannot_be_won_is_an_answer_and_not_a_typing_error(tab):
    tab.expects_failed_requests = True
    tab.visit("/solve")
    tab.page.get_by_label("The 52 cards").fill(str(seeded_deal(PYRAMID, winnable=False)))
    tab.press("Check and play")
    expect(tab.page.locator("#verdict")).to_contain_text("cannot be won")
    expect(tab.page.get_by_label("The 52 cards")).not_to_have_attribute("aria-invalid", "true")


def test_the_solve_page_will_not_solve_a_sealed_deal(tab, site):
    tab.expects_failed_requests = True
    daily = site.deal_of(tab.api.daily()["id"])
    tab.visit("/solve")
    tab.page.get_by_label("The 52 cards").fill(str(daily))
    tab.press("Check and watch it solved")
    expect(tab.page.get_by_role("alert")).to_contain_text("still playing")
    assert site.count("games") == 1


def test_the_solve_page_draws_what_it_read_and_forgets_it_on_an_edit(tab):
    tab.expects_failed_requests = True
    lost = seeded_deal(PYRAMID, winnable=False)
    cards, layout = tab.page.get_by_label("The 52 cards"), tab.page.locator("#read-layout")
    tab.visit("/solve")
    cards.fill(str(lost))
    expect(layout).to_have_accessible_name(", ".join(card.name for card in lost.layout))
    tab.press("Check and play")
    expect(tab.page.locator("#verdict")).to_be_visible()

    cards.fill(f"{lost}\n2c")
    expect(tab.page.locator("#verdict")).to_be_hidden()
    expect(layout).to_be_hidden()
    tab.press("Check and play")
    expect(tab.page.get_by_role("alert")).to_contain_text("53 cards")

    cards.fill(" ".join(map(str, PYRAMID_DEAL.layout + PYRAMID_DEAL.deck[::-1])))
    tab.page.get_by_label("Bottom card first").check()
    assert tab.site.deal_of(tab.arrive("Check and play")) == PYRAMID_DEAL


def test_a_win_on_the_par_line_after_a_review_is_not_called_ones_own_work(tab, site):
    won = tab.sit_at(site.win_quickly(tab.api, tab.api.start("heart"), detour=1))
    expect(tab.page.locator(".badges :visible[data-badge]")).to_have_text(["First try"])
    tab.from_menu("Review")
    expect(tab.page.locator("#summary")).to_contain_text("with help")
    tab.press("Best game")
    tab.arrive("Play this deal")
    tab.sit_at(tab.api.play_at_once(tab.on_server(), *tab.api.review(won)["par_line"]))
    expect(tab.page.locator("#won-stars")).to_contain_text("A win with help")
    expect(tab.page.get_by_text("At par")).to_be_hidden()


def test_try_from_here_starts_the_position_shown_or_says_why_not(tab):
    tab.expects_failed_requests = True
    game = tab.api.start_deal(PYRAMID_DEAL, "22", "23+24")
    tab.api.review(game)
    tab.visit(f"/review/{game['id']}")
    expect(tab.page.locator("#summary")).to_be_visible()
    tab.api.change(game, 1, "turn")

    tab.page.keyboard.press("End")
    tab.press("Try from here")
    expect(tab.message).to_contain_text("has changed")
    tab.press("Back")
    tab.arrive("Try from here")
    assert tab.on_server()["line"] == ["22"]


def test_the_review_tells_cards_apart_says_each_thing_once_and_keeps_its_place(open_tab):
    """Scenario: "pair the 2 and the Jack. Better: pair the Jack and the 2"; the chart and list."""
    tab = open_tab(size=(390, 750))
    game = tab.api.start_deal(DEAL_P, "21+d", "22+23", "16+25")
    cost = tab.api.review(game)["steps"][2]["cost"]
    tab.visit(f"/review/{game['id']}")
    legend = tab.page.locator("#legend [data-mark]:visible")
    words = [
        "You paired the 2 of diamonds and the Jack of clubs.",
        "Better: pair the Jack of clubs and the 2 of spades.",
    ]
    expect(legend).to_have_text(words)
    assert (tab.marked("selected"), tab.marked("hinted")) == (["2d", "Jc"], ["Jc", "2s"])
    expect(tab.page.locator("#moments button").first).to_be_in_viewport(ratio=0.5)
    expect(tab.page.locator(".axis")).to_have_text([f"+{cost}", "0", "Move 0 Move 3"])
    expect(tab.page.get_by_text("wasted")).to_have_count(0)
    tab.press("Back")
    tab.press("Best game")
    tab.press("Your game")
    expect(tab.message).to_contain_text("You paired")


@pytest.mark.parametrize(("locale", "jack"), [("en-GB", "J"), ("de", "B")])
def test_a_card_in_a_sentence_is_a_picture_with_its_name(open_tab, locale, jack):
    tab = open_tab(locale=locale)
    game = tab.api.start_deal(DEAL_P, "21+d", "22+23", "16+25")
    tab.api.review(game)
    tab.visit(f"/review/{game['id']}")
    card = tab.page.locator('[data-mark="played"] .small-card').last
    name = languages()[locale[:2]].say(CARDS_BY_TEXT["Jc"].name)
    expect(card).to_have_attribute("translate", "no")
    expect(card.locator("[aria-hidden]")).to_have_attribute("data-label", jack)
    expect(card.locator("use")).to_have_attribute("href", "#suit-c")
    assert name in card.aria_snapshot()
