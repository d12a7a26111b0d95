"""A winning line from any position, or the certain word that none exists."""

from app.engine.position import Position
from app.engine.rules import apply, pile_step
from app.engine.steps import Line, Place, Step, removal
from app.solver.last_pass import LastPassSearch
from app.solver.many_passes import ManyPassesSearch
from app.solver.pile import Pairing
from app.solver.stopping import ShouldStop, never


def solve(position: Position, should_stop: ShouldStop = never) -> Line | None:
    """The same position always gives the same line, and the engine has played all of it.

    The line is not searched to be the shortest. Raises `OutOfTime` if told to stop.
    """
    search = ManyPassesSearch if position.has_pass_left else LastPassSearch
    pairings = search(position, should_stop).run()
    if pairings is None:
        return None
    line = []
    while not position.is_won:
        step = _layout_king(position)
        if step is None:
            step = _removal_of(pairings[0], position)
            if step is None:
                step = _bring_up_another_card(position)
            else:
                del pairings[0]
        position = apply(position, step)
        line.append(step)
    return tuple(line)


def _kings(position: Position) -> list[Place]:
    partners = position.deal.variant.partners
    return [place for place, card in position.free_cards() if card.rank not in partners]


def _layout_king(position: Position) -> Step | None:
    return next((removal(place) for place in _kings(position) if isinstance(place, int)), None)


def _removal_of(pairing: Pairing, position: Position) -> Step | None:
    """The pairing as a step, if its pile cards are showing."""
    showing = {card: place for place, card in position.free_cards() if isinstance(place, str)}
    if any(card not in showing for card in pairing.pile_cards):
        return None
    return removal(*pairing.slots, *(showing[card] for card in pairing.pile_cards))


def _bring_up_another_card(position: Position) -> Step:
    kings = _kings(position)
    step = removal(kings[0]) if kings else pile_step(position)
    if step is None:
        raise RuntimeError(f"The search counted on a card that is out of reach in {position.deal}")
    return step
