"""The *plain player*: a greedy strategy that never looks ahead, and breaks ties at random.

How often it wins a deal is the measure of that deal's difficulty.
"""

from collections.abc import Iterator
from functools import cache
from random import Random

from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply, pile_step, positions_by_turning, removals
from app.engine.steps import Line, Removal, Step
from app.solver.stopping import OutOfTime, ShouldStop, never

GAMES = 100


def plain_wins(deal: Deal) -> list[Line]:
    """Plays the deal 100 times, and returns the steps of each game that was won."""
    return [line for line in _play_games(deal) if line is not None]


def plain_wins_within(deal: Deal, wanted: range) -> list[Line] | None:
    """Like `plain_wins`, but returns None as soon as the number of wins cannot be in `wanted`."""
    wins = []
    for played, line in enumerate(_play_games(deal), start=1):
        if line is not None:
            wins.append(line)
        if len(wins) >= wanted.stop or len(wins) + GAMES - played < wanted.start:
            return None
    return wins


def _play_games(deal: Deal) -> Iterator[Line | None]:
    # Seeded by the deal, so that the same deal always gets the same difficulty.
    rng = Random(str(deal))
    return (play_plainly(deal, rng) for _ in range(GAMES))


def play_plainly(deal: Deal, rng: Random) -> Line | None:
    """Plays one game. Returns its steps if it was won, else None."""
    line, end = plain_game(deal, rng)
    return line if end.is_won else None


def plain_game(deal: Deal, rng: Random) -> tuple[Line, Position]:
    """Plays until the game is won or stuck. Returns the steps and the final position."""
    position = start(deal)
    line: list[Step] = []
    last_useful_pass = 1
    while not position.is_won:
        choices = greedy_choices(position)
        step: Step | None
        if choices:
            step = rng.choice(choices)
            last_useful_pass = position.recycles + 1
        else:
            step = pile_step(position)
        # Stuck: there is no step left, or a whole pass has gone by without a removal.
        if step is None or position.recycles > last_useful_pass:
            break
        position = apply(position, step)
        line.append(step)
    return tuple(line), position


def always_wins(position: Position, should_stop: ShouldStop = never) -> bool:
    """Whether the plain player wins from here, however its ties are broken."""

    @cache
    def wins(position: Position) -> bool:
        if should_stop():
            raise OutOfTime
        if position.is_won:
            return True
        for turned in positions_by_turning(position):
            if choices := greedy_choices(turned):
                # `cleared` is dropped so that different orders of removal share a cache entry.
                return all(wins(apply(turned, step)._replace(cleared=())) for step in choices)
        return False

    return wins(position)


def greedy_choices(position: Position) -> list[Removal]:
    """Returns the removals that the plain player chooses among.

    Kings come first, then pairs within the layout, then pairs of a layout card with a deck or waste
    card. It never pairs the deck with the waste.
    """
    legal = removals(position)
    if not legal:
        return []
    kings = [step for step in legal if len(step.places) == 1]
    from_layout = [step for step in legal if isinstance(step.places[0], int)]
    inside_layout = [step for step in from_layout if isinstance(step.places[-1], int)]
    return kings or inside_layout or from_layout
