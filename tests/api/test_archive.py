from tests.support.client import at_once, refusal
from tests.support.engines import both_databases


@both_databases
def test_a_past_day_is_dealt_once_on_demand_and_changes_no_streak_or_board(site):
    players = [site.visitor() for _ in range(3)]
    assert "Play this deal" in players[0].page("/leaderboard/heart/2025-03-14").text
    assert site.count("dailies") == 0
    games = at_once(*(lambda each=each: each.daily("heart", date="2025-03-14") for each in players))
    assert len({tuple(game["layout"]) for game in games}) == site.count("dailies") == 1
    won = site.win_quickly(players[0], games[0])
    board = players[0].read("/daily/heart/2025-03-14/leaderboard")
    assert (won["mode"], players[0].streak()) == ("practice", (0, 0))
    assert (board["tried"], board["total"]) == (0, 0)
    too_old = {"variant": "heart", "mode": "daily", "date": "2025-03-13"}
    refusal(players[0].post("/games", json=too_old), 404, "not_found")


@both_databases
def test_the_calendar_marks_each_kind_of_win_and_the_history_names_the_day(site, player):
    """Scenario: win a daily from last week."""
    today = site.win_quickly(player, player.undo(player.play(player.daily(), "turn")))
    pyramid_par = site.query("SELECT par_line FROM deals")[0][0].split()
    player.play_at_once(player.replay(today), *pyramid_par)
    old = player.daily("heart", date="2026-03-07")
    par_line = site.query("SELECT par_line FROM deals WHERE variant = 'heart'")[0][0]
    player.play_at_once(old, *par_line.split())
    page = player.page("/calendar").text
    assert f"Pyramid: won on the day in {today['moves']} moves. At par.<" in page
    assert f"Heart to Heart: won later in {old['par']} moves. First try. At par." in page
    assert "Deal of 7 March" in player.page("/statistics").text
    assert "Daily Heart to Heart, 7 March 2026" in player.page("/leaderboard/heart/2026-03-07").text


def test_a_month_with_a_win_on_every_date_earns_a_trophy(site, player):
    first = site.win_quickly(player, player.daily("heart", date="2026-02-01"))
    for day in range(2, 29):
        assert "Trophies" not in player.page("/statistics").text
        # Dealing 27 more days would be slow.
        again = site.win_quickly(player, player.replay(first))
        site.query(
            "UPDATE games SET day = :day WHERE public_id = :id",
            day=f"2026-02-{day:02}",
            id=again["id"],
        )
    assert "Trophies" in player.page("/statistics").text
    assert "Trophy won" in player.page("/calendar?month=2026-02").text
