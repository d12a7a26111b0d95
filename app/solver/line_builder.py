"""Turns a search's pairings into steps, adding the turns and Kings. The engine checks each."""

from app.engine.position import Position
from app.engine.rules import apply, pile_step
from app.engine.steps import DECK, WASTE, Line, Place, Step, removal
from app.solver.pile import Pairing, Pile
from app.solver.shapes import bits_in, free_bits


def build_line(
    position: Position, pile: Pile, pairings: list[Pairing], *, digs_kings: bool = False
) -> Line:
    """The winning line that makes these pairings, with no move to spare.

    Kings in the layout and on the deck are taken as they come up. One in the waste needs a pairing
    of its own, since a recycle may be the shorter way past it; but with `digs_kings`, any
    that lie on a wanted card are taken.
    """
    waiting = pairings.copy()
    line = []
    while not position.is_won:
        step = _layout_king(position)
        if step is None:
            pairing = _free_layout_pair(position, waiting) or waiting[0]
            step = _removal_of(pairing, position, pile)
            if step is not None:
                waiting.remove(pairing)
            elif digs_kings and _is_under_kings(pairing.cards & -pairing.cards, pile):
                step = removal(WASTE)
            else:
                step = _next_card(position, pile)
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
    """A layout pair that is free now. Searches defer these, but players expect them at once."""
    free, _ = free_bits(position.deal.variant, position.shape)
    return next((each for each in waiting if not each.cards and not each.slots & ~free), None)


def _removal_of(pairing: Pairing, position: Position, pile: Pile) -> Step | None:
    """The pairing as a step, if its pile cards are showing."""
    deck_top = pile.deck_top if position.deal.variant.deck_is_face_up else 0
    if pairing.cards & ~(deck_top | pile.waste_top):
        return None
    places: list[Place] = [*bits_in(pairing.slots)]
    if pairing.cards & deck_top:
        places.append(DECK)
    if pairing.cards & pile.waste_top:
        places.append(WASTE)
    return removal(*places)


def _is_under_kings(card: int, pile: Pile) -> bool:
    """Whether Kings, and nothing else, lie on this card in the waste."""
    on_top = pile.held & (1 << pile.cursor) - 1 & -2 * card
    return on_top != 0 and not on_top & ~pile.kings


def _next_card(position: Position, pile: Pile) -> Step:
    step = removal(DECK) if pile.deck_top & pile.kings else pile_step(position)
    if step is None:
        raise RuntimeError(f"The search counted on a card that is out of reach in {position.deal}")
    return step
