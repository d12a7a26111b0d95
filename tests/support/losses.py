"""Games that are lost by a mistake."""

from functools import cache
from itertools import count, islice
from random import Random

from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import Status, status
from app.solver.causes import find_mistake
from app.solver.plain_player import plain_game
from app.solver.solve import solve


def losing_line(deal):
    """Steps, as text, that end stuck after a mistake that the player could have seen; or None."""
    for seed in range(20):
        line, end = plain_game(deal, Random(seed))
        if status(end) is Status.STUCK and len(line) <= 200 and find_mistake(deal, line):
            return [str(step) for step in line]
    return None


def winnable_deals(variant):
    shuffles = (Deal.shuffled(variant, variant.default_passes, Random(seed)) for seed in count())
    return (deal for deal in shuffles if solve(start(deal)))


@cache
def lost_games(variant, how_many):
    """Seeded deals, each with such a line."""
    games = ((deal, losing_line(deal)) for deal in winnable_deals(variant))
    return list(islice((game for game in games if game[1]), how_many))


def lose(player, deal, line):
    return player.start_deal(deal, *line)
