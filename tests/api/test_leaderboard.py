from app.daily.schemas import Bar, Leaderboard
from app.pages.charts import histogram_bars
from tests.support.client import ok
from tests.support.engines import both_databases

BOARD = "/daily/heart/today/leaderboard"


@both_databases
def test_neighbourhood_histogram_and_share_beaten(site):
    winners = [site.visitor() for _ in range(7)]
    for detour, winner in zip([0, 0, 1, 2, 2, 3, 4], winners, strict=True):
        site.clock.advance(minutes=1)
        won = site.win_quickly(winner, winner.daily("heart"), detour=detour)
    fewest = won["moves"] - 4 * 27
    for _ in range(4):
        loser = site.visitor()
        loser.replay(loser.daily("heart"))
    board = winners[3].read(BOARD, limit=1)
    assert (board["tried"], board["total"], board["better_than"]) == (11, 7, 60)
    around = [(entry["rank"], entry["is_you"]) for entry in board["around_you"]]
    assert around == [(1, False), (3, False), (4, True), (4, False), (6, False)]
    assert [(bar["moves"] - fewest, bar["players"]) for bar in board["histogram"]] == [
        (0, 2),
        (27, 1),
        (54, 2),
        (81, 1),
        (108, 1),
    ]
    assert len(winners[0].read(BOARD)["around_you"]) == 3
    assert (loser.read(BOARD)["around_you"], loser.read(BOARD)["better_than"]) == ([], None)


@both_databases
def test_a_name_stays_text_and_can_be_left_off(site, player):
    site.win_quickly(player, player.daily("heart"))
    ok(player.patch("/me", json={"name": "<i>Ann</i>"}))
    page = "/leaderboard/heart/today"
    assert "&lt;i&gt;Ann&lt;/i&gt;" in site.visitor().page(page).text
    ok(player.patch("/me", json={"anonymous": True}))
    assert "Ann" not in site.visitor().page(page).text + site.visitor().get(BOARD).text
    assert player.read(BOARD)["you"]["rank"] == 1


def test_the_chart_keeps_every_player_and_folds_a_long_tail():
    histogram = [
        *(Bar(moves=moves, players=10) for moves in range(44, 72)),
        Bar(moves=900, players=1),
    ]
    board = Leaderboard.model_construct(
        histogram=histogram, total=281, you=Bar(moves=900, players=1)
    )
    bars = histogram_bars(board)
    assert (bars[0], bars[-1]) == (("44–45", 20, False), ("70+", 21, True))
    assert sum(bar.value for bar in bars) == 281


@both_databases
def test_the_calendar_marks_wins_and_leads_to_past_deals(site, player):
    won = site.win_quickly(player, player.daily())
    site.clock.advance(days=20)
    march = player.page("/calendar", params={"month": "2026-03"}).text
    assert f"Pyramid: won on the day in {won['moves']} moves" in march
    assert 'href="/calendar/2026-03-14"' in march
    assert "2026-04-04" not in player.page("/calendar").text
    assert (
        "won on the day" not in site.visitor().page("/calendar", params={"month": "2026-03"}).text
    )
    statuses = [player.page(f"/calendar?month={month}").status_code for month in ("2026-05", "May")]
    assert statuses == [404, 422]
