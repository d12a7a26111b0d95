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
        f"❤️ Daily Heart to Heart, 14 March 2026\n[🟩🟨🟥]{{10}}\n"
        f"{won['moves']} moves, {over} over par\n⭐ First try",
        report["share"],
    )
    assert "🟥" in report["share"]
    site.clock.advance(days=1)
    review = player.review(won)["steps"]
    assert report["steps"] == [{"step": each["step"], "cost": each["cost"]} for each in review]


def test_while_sealed_only_the_first_win_has_one_and_it_is_help_for_later_wins(site, player):
    site.win_quickly(player, player.daily())
    site.clock.advance(days=1)
    first = site.win_quickly(player, player.daily())
    assert "🔥 2-day streak" in ok(ask(player, first))["share"]
    second = site.win_quickly(player, player.replay(first))
    assert (player.reload(first)["assisted"], second["assisted"]) == (False, True)
    refusal(ask(player, second), 409, "sealed")
    site.clock.advance(days=1)
    assert "With help" in ok(ask(player, second))["share"]
