"""Spells a search's pairings out as steps, which the engine plays as they are written."""

from app.engine.position import Position
from app.engine.rules import apply, pile_step
from app.engine.steps import DECK, WASTE, Line, Place, Step, removal
from app.engine.variant import free_slots
from app.solver.pile import Pairing, Pile
from app.solver.shapes import bits_in


def spell(position: Position, pile: Pile, pairings: list[Pairing]) -> Line:
    """The winning line that makes these pairings, with no move to spare."""
    waiting = pairings.copy()
    line = []
    while not position.is_won:
        step = _layout_king(position)
        if step is None:
            pairing = _free_layout_pair(position, waiting) or waiting[0]
            step = _removal_of(pairing, position, pile)
            if step is None:
                step = _step_towards(pairing.cards, position, pile)
            else:
                waiting.remove(pairing)
        position = apply(position, step)
        pile = pile.after(step)
        line.append(step)
    return tuple(line)


def _layout_king(position: Position) -> Step | None:
    partners = position.deal.variant.partners
    for place, card in position.free_cards():
        if isinstance(place, int) and card.rank not in partners:
            return removal(place)
    return None


def _free_layout_pair(position: Position, waiting: list[Pairing]) -> Pairing | None:
    """A search puts such a pair off, but it costs the same now and a player expects it now."""
    free = sum(1 << slot for slot in free_slots(position.deal.variant, position.shape))
    return next((each for each in waiting if not each.cards and not each.slots & ~free), None)


def _removal_of(pairing: Pairing, position: Position, pile: Pile) -> Step | None:
    """The pairing as a step, if its pile cards are showing."""
    places: list[Place] = [*bits_in(pairing.slots)]
    if pairing.cards & pile.deck_top and position.deal.variant.deck_is_face_up:
        places.append(DECK)
    if pairing.cards & pile.waste_top:
        places.append(WASTE)
    return removal(*places) if len(places) == 2 else None


def _step_towards(cards: int, position: Position, pile: Pile) -> Step:
    if pile.waste_top & pile.kings:
        under_kings = pile.held & ~pile.kings & pile.waste_top - 1
        if cards & -cards == 1 << under_kings.bit_length() >> 1:
            return removal(WASTE)
    step = removal(DECK) if pile.deck_top & pile.kings else pile_step(position)
    if step is None:
        raise RuntimeError(f"The search counted on a card that is out of reach in {position.deal}")
    return step
