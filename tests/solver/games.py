"""Played games for the searches to be tried on."""

import pytest

from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import apply, legal_steps, replay
from app.engine.steps import DECK, TURN, count_moves, removal
from app.solver.solve import shortest_win, solve
from app.solver.stopping import never
from tests.support.deals import RULES

each_game = pytest.mark.parametrize(("variant", "passes"), RULES.values(), ids=RULES)


def moves_in(line):
    return None if line is None else count_moves(line)


def shortest_or_none(position, should_stop=never):
    return None if solve(position, should_stop) is None else shortest_win(position, should_stop)


def careless_games(variant, passes, rng):
    """Part of a winning line and then some random steps, so that both verdicts are common."""
    for _ in range(2000):
        deal = Deal.shuffled(variant, passes, rng)
        winning = solve(start(deal))
        for _ in range((30 if passes == 1 else 8) if winning else 0):
            earliest = len(winning) * 2 // 5
            line = _turning_kings(deal, winning[: rng.randrange(earliest, len(winning))], rng)
            if len(line) < earliest:
                continue
            position = replay(deal, line)
            for _ in range(rng.randrange(30 if passes != 1 else 6)):
                if legal := legal_steps(position):
                    line += (rng.choice(legal),)
                    position = apply(position, line[-1])
            yield deal, line


def _turning_kings(deal, line, rng):
    """The line with most of the deck's Kings turned into the waste, as far as it stays legal."""
    position = start(deal)
    played = []
    for step in line:
        if step not in legal_steps(position):
            break
        played.append(TURN if step == removal(DECK) and rng.random() < 0.8 else step)
        position = apply(position, played[-1])
    return tuple(played)
