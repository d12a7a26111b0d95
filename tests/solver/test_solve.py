from collections import Counter
from functools import reduce
from itertools import count
from random import Random

import pytest

from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import apply, replay
from app.engine.variants import HEART
from app.solver.kindness import kindness
from app.solver.solve import solve
from app.solver.stopping import OutOfTime
from tests.solver.games import careless_games, each_game, moves_in, shortest_or_none
from tests.solver.plain_search import fewest_moves, plain_kindness
from tests.support.deals import seeded_deal


@each_game
def test_a_plain_search_agrees_on_verdict_and_par(variant, passes):
    checked = Counter()
    for deal, played in careless_games(variant, passes, Random(5)):
        position = replay(deal, played)
        line = solve(position)
        is_winnable = line is not None
        if checked[is_winnable] < 30:
            shortest = shortest_or_none(position)
            assert moves_in(shortest) == fewest_moves(position), position
            assert is_winnable == (shortest is not None)
            for way in (line, shortest) if is_winnable else ():
                assert reduce(apply, way, position).is_won
            checked[is_winnable] += 1
        if checked.total() == 60:
            break
    assert checked == {True: 30, False: 30}


@each_game
@pytest.mark.parametrize("search", [solve, shortest_or_none])
@pytest.mark.parametrize("winnable", [True, False])
def test_a_search_that_is_stopped_gives_no_verdict(variant, passes, search, winnable):
    position = start(seeded_deal(variant, passes=passes, winnable=winnable))
    checks = count()
    search(position, lambda: next(checks) < 0)
    needed = next(checks)
    for allowed in {0, needed // 2, needed - 1} if needed else ():
        answers = iter([False] * allowed + [True])
        with pytest.raises(OutOfTime):
            search(position, answers.__next__)
    assert needed or not winnable


def test_kindness_equals_its_definition():
    rng = Random(2)
    deals = [Deal.shuffled(HEART, None, rng) for _ in range(25)]
    expected = [plain_kindness(deal) for deal in deals]
    assert [kindness(deal) for deal in deals] == pytest.approx(expected)
    assert any(0 < chance < 1 for chance in expected)
