"""The plain player: a greedy strategy with random ties, by which a deal's level is measured."""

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
    """The lines of the games won out of 100."""
    return [line for line in _games(deal) if line is not None]


def plain_wins_within(deal: Deal, wanted: range) -> list[Line] | None:
    """Like `plain_wins`, but None as soon as it is certain that their number is not as wanted."""
    wins = []
    for played, line in enumerate(_games(deal), start=1):
        if line is not None:
            wins.append(line)
        if len(wins) >= wanted.stop or len(wins) + GAMES - played < wanted.start:
            return None
    return wins


def _games(deal: Deal) -> Iterator[Line | None]:
    # The deal seeds the choices, so that its level does not depend on when it is measured.
    rng = Random(str(deal))
    return (play_plainly(deal, rng) for _ in range(GAMES))


def play_plainly(deal: Deal, rng: Random) -> Line | None:
    """One game's line if it is won, else None."""
    line, end = plain_game(deal, rng)
    return line if end.is_won else None


def plain_game(deal: Deal, rng: Random) -> tuple[Line, Position]:
    """Plays until the game is won or a pass removes nothing. Gives the line and its end."""
    position = start(deal)
    line: list[Step] = []
    last_useful_pass = 1
    while not position.is_won:
        choices = favourites(position)
        step: Step | None
        if choices:
            step = rng.choice(choices)
            last_useful_pass = position.recycles + 1
        else:
            step = pile_step(position)
        if step is None or position.recycles > last_useful_pass:
            break
        position = apply(position, step)
        line.append(step)
    return tuple(line), position


def always_wins(position: Position, should_stop: ShouldStop = never) -> bool:
    """Whether the plain player wins from here, whichever of their equal choices they make."""

    @cache
    def wins(position: Position) -> bool:
        if should_stop():
            raise OutOfTime
        if position.is_won:
            return True
        for turned in positions_by_turning(position):
            if choices := favourites(turned):
                # The order in which cards left makes no difference.
                return all(wins(apply(turned, step)._replace(cleared=())) for step in choices)
        return False

    return wins(position)


def favourites(position: Position) -> list[Removal]:
    """The greedy choices: Kings, else layout pairs, else pairs with a pile card; never `d+w`."""
    legal = removals(position)
    if not legal:
        return []
    kings = [step for step in legal if len(step.places) == 1]
    from_layout = [step for step in legal if isinstance(step.places[0], int)]
    inside_layout = [step for step in from_layout if isinstance(step.places[-1], int)]
    return kings or inside_layout or from_layout
