from functools import cache
from itertools import accumulate, islice
from random import Random
from unittest import mock

import pytest

from app.engine.position import start
from app.engine.rules import apply, pile_step, replay
from app.engine.steps import RECYCLE
from app.engine.variants import HEART, PYRAMID
from app.solver.evaluation import Evaluation, evaluate_line
from app.solver.shortest import ShortestSearch
from app.solver.solve import solve
from app.solver.stopping import OutOfTime
from tests.solver.games import careless_games, each_game, moves_in, shortest_or_none
from tests.support.deals import seeded_deal


@cache
def moves_left(position):
    return moves_in(shortest_or_none(position))


def check(deal, line, found, first=0):
    positions = list(accumulate(line, apply, initial=start(deal)))
    for index in range(first, len(positions)):
        moves, best = found[index]
        assert moves == moves_left(positions[index]), index
        if moves:
            assert moves_left(apply(positions[index], best)) == moves - (best is not RECYCLE)
        else:
            assert best is None


def won_and_lost_games(variant, passes):
    games = careless_games(variant, passes, Random(3))
    ways = ((deal, line, solve(replay(deal, line))) for deal, line in games)
    won = next((deal, line + way) for deal, line, way in ways if way)
    lost = next((deal, line) for deal, line, way in ways if way is None)
    return won, lost


@each_game
def test_evaluations_agree_with_the_shortest_lines_and_can_be_resumed(variant, passes):
    for deal, line in won_and_lost_games(variant, passes):
        at_once = list(evaluate_line(deal, line, {}))
        assert sorted(index for index, _ in at_once) == list(range(len(line) + 1))
        # The search for each single position is slow near the deal.
        check(deal, line, dict(at_once), first=len(line) // 3)

        known = {0: dict(at_once)[0]}
        while more := dict(islice(evaluate_line(deal, line, known), 20)):
            assert not more.keys() & known.keys()
            known |= more
        check(deal, line, known, first=len(line) // 3)
        assert all(known[index].moves_left == each.moves_left for index, each in at_once)


def test_a_game_with_no_steps_has_the_evaluation_of_its_deal():
    deal = seeded_deal(PYRAMID)
    check(deal, (), dict(evaluate_line(deal, (), {})))
    lost_deal = seeded_deal(PYRAMID, winnable=False)
    assert list(evaluate_line(lost_deal, (), {})) == [(0, Evaluation(None, None))]


def test_a_shortest_line_needs_no_search_once_par_is_known():
    deal = seeded_deal(PYRAMID)
    line = shortest_or_none(start(deal))
    found = dict(evaluate_line(deal, line, {0: Evaluation(moves_in(line), line[0])}, lambda: True))
    assert found.pop(len(line)) == Evaluation(0, None)
    assert found == {
        index: Evaluation(moves_in(line[index:]), line[index]) for index in range(1, len(line))
    }


def test_going_round_and_round_is_worked_out_once():
    deal = seeded_deal(HEART)
    line = list(solve(start(deal))[:-8])
    position = replay(deal, line)
    while len(line) < 2000:
        line.append(pile_step(position))
        position = apply(position, line[-1])
    with mock.patch.object(
        ShortestSearch, "run", autospec=True, side_effect=ShortestSearch.run
    ) as run:
        found = dict(evaluate_line(deal, tuple(line), {}))
    check(deal, line, found, first=1950)
    searched = [(each.shape, each.deck, each.waste) for (_, each, *_), _ in run.call_args_list]
    assert 0 < len(searched) == len(set(searched)) < 100


def test_a_review_that_is_stopped_says_so():
    deal = seeded_deal(PYRAMID)
    with pytest.raises(OutOfTime):
        list(evaluate_line(deal, solve(start(deal)), {}, lambda: True))
