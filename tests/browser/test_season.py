"""The habit on Home, a guest's name, the month's trophy, and watching a win."""

from playwright.sync_api import expect


def win_at_the_table(tab, site, game):
    game, last = site.almost_win(tab.api, game)
    tab.sit_at(game)
    tab.play(last)
    tab.settle()


def test_a_guests_first_ranked_win_asks_for_a_name_once(tab, site, player):
    player.sign_up("Taken")
    tab.expects_failed_requests = True
    win_at_the_table(tab, site, tab.api.daily())
    field = tab.page.get_by_label("Your name for the leaderboard?")
    field.press_sequentially("Taken")
    tab.press("Save")
    expect(tab.page.locator("#won-notice")).to_contain_text("name")
    field.clear()
    # Each of these letters is also one of the table's keys.
    field.press_sequentially("Hulda Fern\n")
    expect(tab.page.locator("#won-notice")).to_have_text("Your name is now Hulda Fern.")
    assert tab.api.read("/standings/week/today")["you"]["name"] == "Hulda Fern"


def test_a_guest_who_gave_no_name_is_not_asked_again(tab, site):
    with tab.page.expect_response("**/me/settings"):
        win_at_the_table(tab, site, tab.api.daily())
    win_at_the_table(tab, site, tab.api.daily("heart"))
    expect(tab.page.locator("#won-note")).to_contain_text("Rank 1 of 1")
    expect(tab.page.locator("#won-name")).to_be_hidden()


def test_the_win_that_completes_a_month_is_given_the_trophy(tab, site):
    """Scenario: the win that completes a month."""
    site.win_quickly(tab.api, tab.api.daily(date="2026-02-01"))
    columns = "player_id, deal_id, mode, line, moves, version, status, assisted, played_ms, won_at"
    for day in range(2, 28):
        copied = {"day": f"2026-02-{day:02}"}
        site.query(
            "INSERT INTO dailies (variant, day, deal_id) "
            "SELECT variant, :day, deal_id FROM dailies LIMIT 1",
            **copied,
        )
        site.query(
            f"INSERT INTO games (public_id, day, created_at, updated_at, {columns}) "
            f"SELECT :day, :day, created_at, updated_at, {columns} FROM games LIMIT 1",
            **copied,
        )
    win_at_the_table(tab, site, tab.api.daily(date="2026-02-28"))
    expect(tab.page.locator("#won-trophy")).to_have_text("Trophy won: February 2026")
    again = site.win_quickly(tab.api, tab.api.daily("heart", date="2026-02-28"))
    assert tab.api.read("/daily/heart/2026-02-28")["trophy_game"] not in (None, again["id"])


def test_home_shows_the_week_and_a_day_opens_from_it(open_tab, site):
    phone = open_tab(pointer="touch")
    stars = sum(
        site.win_quickly(phone.api, phone.api.daily(each))["stars"] for each in ("pyramid", "heart")
    )
    site.clock.advance(days=1)
    phone.visit("/")
    expect(phone.page.get_by_text("1 of 31 days won")).to_be_visible()
    for game, level in [("Pyramid", "Hard"), ("Heart to Heart", "Easy")]:
        expect(phone.button(f"Today’s deal: {game}")).to_have_attribute("aria-description", level)
    expect(phone.button("Today’s deal: Heart to Heart")).to_be_in_viewport(ratio=0.5)
    phone.press(f"Sat {stars} stars")
    expect(phone.page.get_by_role("heading", name="14 March 2026")).to_be_visible()


def test_a_daily_of_another_year_is_named_with_it(tab, site):
    """Scenario: archive dates across New Year."""
    tab.sit_at(tab.api.daily(date="2025-12-31"))
    expect(tab.page.locator(".caption")).to_contain_text("31 December 2025")


def test_a_closed_days_win_is_watched_from_its_row(tab, site, player):
    player.sign_up("<b>Ann</b>")
    won = site.win_quickly(player, player.daily())
    tab.visit("/leaderboard/pyramid/2026-03-14")
    expect(tab.button("Watch")).to_have_count(0)
    site.clock.advance(days=2)
    tab.page.reload()
    tab.press("Watch")
    expect(tab.page.get_by_role("heading", name="Won by <b>Ann</b>")).to_be_attached()
    assert (site.count("helps"), won["id"] in tab.page.content()) == (0, False)
    tab.press("Watch", within="#waiting")
    expect(tab.page.locator("#verdict")).to_have_text(f"Won in {won['moves']} moves")
    tab.page.keyboard.press("End")
    expect(tab.count("moves")).to_have_text(str(won["moves"]))
    tab.arrive("Play this deal")
    assert (tab.on_server()["date"], tab.on_server()["assisted"]) == ("2026-03-14", True)
