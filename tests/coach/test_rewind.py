from contextlib import closing

import pytest

from app.engine.rules import replay
from app.engine.steps import parse_line
from app.search.pool import SolverPool
from app.solver.solve import solve
from tests.support.client import refusal
from tests.support.deals import RULES, line_into_stuck, seeded_deal


@pytest.mark.parametrize(("variant", "passes"), RULES.values(), ids=RULES)
def test_rewind_goes_back_to_just_before_the_fatal_step(player, variant, passes):
    deal = seeded_deal(variant, passes=passes)
    line = line_into_stuck(deal)
    stuck = player.start_deal(deal, *line)
    game = player.rewind(stuck)
    kept = len(game["line"])
    assert game["line"] == line[:kept]
    assert solve(replay(deal, parse_line(" ".join(line[:kept])))) is not None
    assert solve(replay(deal, parse_line(" ".join(line[: kept + 1])))) is None
    assert (game["version"], game["assisted"]) == (stuck["version"] + 1, True)
    assert game.pop("why")["step"] == line[kept]
    assert player.reload(game) == game
    refusal(player.act(stuck, "rewind"), 409, "stale")


def test_in_a_daily_it_is_help_even_when_it_has_nowhere_to_go(site, player):
    game = player.daily()
    assert player.rewind(game) == game | {"assisted": True, "first_try": False, "why": None}
    won = site.win_quickly(player, game)
    assert player.read("/daily/pyramid/today")["result"]["assisted"]
    refusal(player.act(won, "rewind"), 409, "finished")


def test_a_rewind_that_runs_out_of_time_changes_nothing(open_site, player):
    game = player.play(player.start(), "turn", "turn")
    with closing(SolverPool(1, search_seconds=0)) as hurried:
        elsewhere = open_site(pool=hurried).visitor()
        elsewhere.cookies = player.cookies
        refusal(elsewhere.act(game, "rewind"), 503, "unavailable")
        refusal(elsewhere.ask_for_review(game), 503, "unavailable")
    assert player.reload(game) == game
