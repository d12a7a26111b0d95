"""The plain player, who stands for someone who does not plan."""

from collections.abc import Iterator
from random import Random

from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import apply, pile_step, removals
from app.engine.steps import Line, Removal, Step

GAMES = 100


def plain_wins(deal: Deal) -> list[Line]:
    """The lines of the games won out of 100."""
    return [line for line in _games(deal) if line is not None]


def plain_wins_within(deal: Deal, wanted: range) -> list[Line] | None:
    """The same, or None as soon as it is certain that their number is not as wanted."""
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
    position = start(deal)
    line: list[Step] = []
    last_useful_pass = 1
    while not position.is_won:
        choices = _favourites(removals(position))
        step: Step | None
        if choices:
            step = rng.choice(choices)
            last_useful_pass = position.recycles + 1
        else:
            step = pile_step(position)
        if step is None or position.recycles > last_useful_pass:
            return None
        position = apply(position, step)
        line.append(step)
    return tuple(line)


def _favourites(legal: list[Removal]) -> list[Removal]:
    """Kings, else pairs inside the layout, else pairs with a pile card; never `d+w`."""
    if not legal:
        return []
    kings = [step for step in legal if len(step.places) == 1]
    from_layout = [step for step in legal if isinstance(step.places[0], int)]
    inside_layout = [step for step in from_layout if isinstance(step.places[-1], int)]
    return kings or inside_layout or from_layout
