from random import Random

from app.engine.position import start
from app.engine.rules import apply, legal_steps, replay
from app.engine.steps import Removal
from app.engine.variants import HEART, PYRAMID
from app.solver.kindness import kindness
from app.solver.plain_player import plain_wins, play_plainly
from tests.support.deals import deal_with, seeded_deal


def preference(step):
    if not isinstance(step, Removal):
        return 3
    slots = sum(isinstance(place, int) for place in step.places)
    return 0 if len(step.places) == 1 else {2: 1, 1: 2, 0: 4}[slots]


def test_takes_kings_then_layout_pairs_then_pile_pairs_then_turns():
    deals = [deal_with(PYRAMID, {}, seed=seed) for seed in range(20)]
    wins = [(deal, line) for deal in deals if (line := play_plainly(deal, Random(1)))]
    assert wins
    for deal, line in wins:
        position = start(deal)
        for step in line:
            assert preference(step) == min(map(preference, legal_steps(position)))
            position = apply(position, step)
        assert position.is_won


def test_gives_up_on_an_endless_stock():
    assert plain_wins(seeded_deal(HEART, winnable=False)) == []


def test_chooses_at_random_but_measures_a_deal_the_same_each_time():
    deals = (deal_with(HEART, {}, seed=seed) for seed in range(500))
    winnable = (deal for deal in deals if 0.4 < kindness(deal) < 0.6)
    # On many deals the stock's order leaves no choice, and all 100 games go alike.
    played = ((deal, plain_wins(deal)) for deal in winnable)
    deal, wins = next((deal, wins) for deal, wins in played if 0 < len(wins) < 100)
    assert all(replay(deal, line).is_won for line in wins)
    assert plain_wins(deal) == wins
