import re
from statistics import mean

from app.engine.steps import count_moves
from app.solver.plain_player import plain_wins
from tests.support.client import ok, refusal
from tests.support.engines import both_databases


def ask(player, game):
    while (answer := player.post(f"/games/{game['id']}/report")).status_code == 202:
        pass
    return answer


@both_databases
def test_a_report_has_the_costs_of_the_review_and_no_better_step(site, player):
    site.clock.advance(days=-1)  # when Heart is easy, so that the plain player wins
    others = [site.visitor() for _ in range(3)]
    field = [site.win_quickly(each, each.daily("heart"), detour=n) for n, each in enumerate(others)]
    game = player.daily("heart")
    refusal(ask(player, game), 409, "not_won")
    won = site.win_quickly(player, game, detour=1)
    report = ok(ask(player, won))
    plain = [count_moves(line) for line in plain_wins(site.deal_of(won["id"]))]
    assert (report["plain_wins"], report["plain_moves"]) == (len(plain), round(mean(plain)))
    assert (report["field_wins"], report["field_moves"]) == (3, field[1]["moves"])
    over = won["moves"] - won["par"]
    assert sum(step["cost"] for step in report["steps"]) == over
    assert re.fullmatch(
        f"❤️ Daily Heart to Heart, 13 March 2026\n[🟩🟨🟥]{{10}}\n"
        f"⭐ {won['moves']} moves, {over} over par\n🎯 First try",
        report["share"],
    )
    assert "🟥" in report["share"]
    site.clock.advance(days=2)
    review = player.review(won)["steps"]
    assert report["steps"] == [{"step": each["step"], "cost": each["cost"]} for each in review]


def share(player, game):
    return ok(ask(player, game))["share"]


def test_a_report_is_no_help_and_while_sealed_only_the_first_win_has_one(site, player):
    first = site.win_quickly(player, player.daily())
    ok(ask(player, first))
    second = site.win_quickly(player, player.replay(first))
    assert not second["assisted"]
    refusal(ask(player, second), 409, "sealed")
    review = f"/review/{first['id']}"
    assert player.page(f"/review/{second['id']}").headers["location"] == review
    refusal(player.post(f"/games/{first['id']}/review"), 409, "sealed")
    assert "Better moves appear at" in player.page(review).text
    site.clock.advance(days=2)
    assert "archive" not in share(player, second)
    assert "Better moves appear at" not in player.page(review).text


@both_databases
def test_a_share_has_the_streak_as_it_stood_at_that_win(site, player):
    wins = []
    for _ in range(3):
        wins.append(site.win_quickly(player, player.daily("heart")))
        site.clock.advance(days=1)
    streaks = [re.findall(r"(\d)-day streak", share(player, game)) for game in wins]
    assert streaks == [[], ["2"], ["3"]]
    assert "2-day streak" in player.page(f"/leaderboard/heart/{wins[1]['date']}").text


def test_an_archive_win_is_marked_though_the_other_game_was_won_on_the_day(site, player):
    on_the_day = site.win_quickly(player, player.daily("heart"))
    site.clock.advance(days=3)
    for game in (player.daily(date=on_the_day["date"]), player.replay(on_the_day)):
        assert "From the archive" in share(player, site.win_quickly(player, game))
    assert "From the archive" not in share(player, on_the_day)


def test_a_win_at_par_has_three_stars_only_without_help(site, player):
    helped = site.visitor()
    helped.hint(helped.daily())
    [(par_line,)] = site.query("SELECT par_line FROM deals")
    for each, is_unaided in ((player, True), (helped, False)):
        won = each.play_at_once(each.daily(), *par_line.split())
        for text in (share(each, won), each.read("/daily/pyramid/today")["share"]):
            assert ("⭐⭐⭐" in text, "With help" in text) == (is_unaided, not is_unaided)
