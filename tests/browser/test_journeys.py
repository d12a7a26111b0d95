"""Whole visits, from the home page to a win."""

import pytest
from playwright.sync_api import expect

from tests.browser.deals import PYRAMID_DEAL
from tests.support.deals import line_into_stuck


@pytest.mark.parametrize(
    ("pointer", "title", "tip"),
    [
        ("mouse", "Pyramid", "Tap two uncovered cards that total 13."),
        ("touch", "Heart to Heart", "Nothing matches yet, so tap the stock."),
    ],
    ids=["pyramid", "heart"],
)
def test_a_newcomer_wins_a_game_with_a_reload_half_way(open_tab, site, pointer, title, tip):
    tab = open_tab(pointer=pointer)
    tab.visit("/")
    line = site.winning_line(tab.arrive(f"New game: {title}"))
    expect(tab.message).to_have_text(tip)
    tab.play(*line[:20])
    tab.settle()
    tab.page.reload()
    assert tab.assert_shows_the_servers_game()["line"] == line[:20]
    tab.play(*line[20:])
    panel = tab.page.get_by_role("region", name="You won!")
    expect(panel.locator('[data-count="moves"]')).to_have_text(str(tab.on_server()["moves"]))
    won = tab.game_id
    assert tab.arrive(panel.get_by_role("button", name="New game")) != won
    assert tab.on_server()["level"] == "easy"
    expect(tab.message).to_be_empty()


def test_a_daily_win_reaches_the_leaderboard_and_the_streak(tab, site):
    tab.visit("/")
    line = site.winning_line(tab.arrive("Today’s deal: Pyramid"))
    expect(tab.page.get_by_text("Only your first win counts")).to_be_visible()
    tab.play(*line)
    expect(tab.page.locator("#won-note")).to_contain_text("Rank 1 of 1")
    moves, par = (tab.on_server()[figure] for figure in ("moves", "par"))
    tab.from_menu("Leaderboard")
    expect(tab.page.get_by_role("row").filter(has_text="You").get_by_role("cell")).to_have_text(
        ["1", f"{moves} +{moves - par}"]
    )
    tab.press("Heart & Pyramid")
    expect(tab.page.get_by_text("1-day streak")).to_be_visible()
    expect(tab.page.get_by_text(f"Won in {moves} moves")).to_be_visible()


def test_a_daily_asks_before_its_first_hint_only(tab):
    tab.sit_at(tab.api.daily())
    tab.press("Hint")
    expect(tab.page.get_by_role("dialog")).to_contain_text("earns only one star")
    tab.press("Not now")
    assert not tab.on_server()["assisted"]
    tab.press("Hint")
    tab.press("Show hint")
    expect(tab.message).to_contain_text("Hint:")
    expect(tab.page.locator("#goal")).to_have_text("With help: one star")
    tab.tap("deck")
    expect(tab.message).not_to_contain_text("Hint:")
    tab.press("Hint")
    expect(tab.message).to_contain_text("Hint:")


def test_only_a_first_hint_in_ordinary_play_warns_that_it_costs_stars(tab):
    tab.sit_at(tab.api.start())
    tab.press("Hint")
    expect(tab.page.get_by_role("dialog")).to_contain_text("A win with help earns one star.")
    tab.press("Show hint")
    expect(tab.message).to_contain_text("Hint:")
    tab.sit_at(tab.api.start())
    tab.press("Hint")
    expect(tab.message).to_contain_text("Hint:")


def test_home_offers_the_game_that_was_left(tab):
    game = tab.deal(PYRAMID_DEAL, "turn")
    tab.from_menu("Home")
    assert tab.arrive(tab.page.get_by_role("link", name="1 move so far")) == game["id"]


def test_replaying_a_game_in_progress_asks_first(tab):
    game = tab.deal(PYRAMID_DEAL, "turn")
    tab.from_menu("Replay this deal")
    tab.press("Not now")
    assert tab.game_id == game["id"]
    tab.from_menu("Replay this deal")
    tab.arrive(tab.button("Replay", within="#question"))
    fresh = tab.on_server()
    assert (fresh["line"], fresh["layout"]) == ([], game["layout"])


def test_new_game_offers_a_newcomer_easy_and_then_what_they_chose(tab):
    tab.visit("/")
    first = tab.arrive("New game: Pyramid")
    assert (tab.on_server()["variant"], tab.on_server()["level"]) == ("pyramid", "easy")
    tab.tap("deck")
    assert tab.arrive("New game") != first
    assert tab.on_server()["level"] == "easy"
    for level, rules in {"One pass": (1, None), "Hard": (3, "hard"), "Random": (3, None)}.items():
        tab.arrive(tab.choose_deal("Pyramid", level))
        assert (tab.on_server()["passes"], tab.on_server()["level"]) == rules
    tab.from_menu("Change game or level")
    expect(tab.page.get_by_label("Random")).to_be_checked()


def test_a_replay_from_a_dead_end_is_what_home_continues(tab):
    """Scenario: Replay from a dead end, and go Home before moving."""
    tab.deal(PYRAMID_DEAL, *line_into_stuck(PYRAMID_DEAL))
    expect(tab.page.locator("#stuck-panel")).to_be_visible()
    tab.press("Menu")
    replay = tab.arrive("Replay this deal")
    tab.from_menu("Home")
    assert tab.arrive(tab.page.get_by_role("link", name="From the start")) == replay


def test_a_daily_win_leads_to_the_other_daily_and_that_to_a_new_game(tab, site):
    tab.sit_at(site.win_quickly(tab.api, tab.api.daily()))
    tab.arrive("Today’s Heart to Heart")
    tab.sit_at(site.win_quickly(tab.api, tab.on_server()))
    expect(tab.page.locator("#won-panel .button:visible")).to_have_text(
        ["New game", "Review", "Share"]
    )
    tab.arrive(tab.button("New game", within="#won-panel"))
    assert (tab.on_server()["variant"], tab.on_server()["date"]) == ("heart", None)


def test_home_has_five_ways_out_at_the_top_and_explains_par(tab):
    tab.visit("/")
    expect(tab.page.locator(".masthead a:not(.brand)")).to_have_count(5)
    targets = tab.page.locator("a").evaluate_all("links => links.map(a => a.pathname + a.hash)")
    assert len(targets) == len(set(targets))
    tab.arrive("Today’s deal: Pyramid")
    tab.press("Par")
    expect(tab.message).to_contain_text("Par is the fewest moves that can win")


def test_an_own_deal_keeps_what_was_typed_until_it_is_right(tab):
    tab.expects_failed_requests = True
    tab.visit("/solve")
    cards = tab.page.get_by_label("The 52 cards")
    typed = f"<b>oops</b> {str(PYRAMID_DEAL)[3:]}"
    cards.fill(typed)
    tab.press("Check and play")
    expect(tab.page.get_by_role("alert")).to_contain_text('Passed over: "b", "oops"')
    expect(cards).to_have_value(typed)
    cards.fill(str(PYRAMID_DEAL))
    assert tab.site.deal_of(tab.arrive("Check and play")) == PYRAMID_DEAL


def test_the_changeover_is_at_the_players_midnight(open_tab):
    tab = open_tab(timezone_id="America/New_York")
    tab.visit("/")
    expect(tab.page.get_by_role("timer")).to_have_text("Next deals in 16 h 0 min")
