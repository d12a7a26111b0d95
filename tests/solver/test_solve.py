from collections import Counter
from functools import reduce
from itertools import count
from random import Random

import pytest

from app.engine.deal import Deal
from app.engine.heart import HEART
from app.engine.position import start
from app.engine.rules import apply, legal_steps, replay
from app.solver.kindness import kindness
from app.solver.solve import solve
from app.solver.stopping import OutOfTime
from tests.solver.plain_search import can_be_won, plain_kindness
from tests.support.deals import RULES, seeded_deal

each_game = pytest.mark.parametrize(("variant", "passes"), RULES.values(), ids=RULES)


def mid_game_positions(variant, passes, rng):
    """Part of a winning line and then some careless steps, so that both verdicts are common."""
    for _ in range(2000):
        deal = Deal.shuffled(variant, passes, rng)
        line = solve(start(deal))
        for _ in range((30 if passes == 1 else 8) if line else 0):
            position = replay(deal, line[: rng.randrange(len(line) // 4, len(line))])
            for _ in range(rng.randrange(30 if passes != 1 else 6)):
                if legal := legal_steps(position):
                    position = apply(position, rng.choice(legal))
            yield position


@each_game
def test_a_plain_search_agrees_on_mid_game_positions(variant, passes):
    checked = Counter()
    for position in mid_game_positions(variant, passes, Random(5)):
        line = solve(position)
        is_winnable = line is not None
        if checked[is_winnable] < 40:
            assert is_winnable == can_be_won(position), position
            assert not is_winnable or reduce(apply, line, position).is_won
            checked[is_winnable] += 1
        if checked.total() == 80:
            break
    assert checked == {True: 40, False: 40}


@each_game
@pytest.mark.parametrize("winnable", [True, False])
def test_a_search_that_is_stopped_gives_no_verdict(variant, passes, winnable):
    position = start(seeded_deal(variant, passes=passes, winnable=winnable))
    checks = count()
    solve(position, lambda: next(checks) < 0)
    needed = next(checks)
    for allowed in {0, needed // 2, needed - 1} if needed else ():
        answers = iter([False] * allowed + [True])
        with pytest.raises(OutOfTime):
            solve(position, answers.__next__)
    assert needed or not winnable


def test_kindness_equals_its_definition():
    rng = Random(2)
    deals = [Deal.shuffled(HEART, None, rng) for _ in range(25)]
    expected = [plain_kindness(deal) for deal in deals]
    assert [kindness(deal) for deal in deals] == pytest.approx(expected)
    assert any(0 < chance < 1 for chance in expected)
