"""Expands the pairs that a search found into playable steps, adding turns, recycles and Kings.

Each step is applied through the engine, which checks that it is legal.
"""

from app.engine.position import Position
from app.engine.rules import apply, pile_step
from app.engine.steps import DECK, WASTE, Line, Place, Step, removal
from app.solver.pile import Pairing, Pile
from app.solver.shapes import bits_in, free_bits


def build_line(
    position: Position, pile: Pile, pairings: list[Pairing], *, digs_kings: bool = False
) -> Line:
    """Returns the winning steps that make these pairings, with no unnecessary move.

    Kings in the layout and on the deck are removed as they appear. A King in the waste is removed
    only if it has its own pairing, as recycling past it may be shorter. With `digs_kings`, Kings
    that cover a needed waste card are removed too.
    """
    pending = pairings.copy()
    line = []
    while not position.is_won:
        step = _layout_king(position)
        if step is None:
            pairing = _free_layout_pair(position, pending) or pending[0]
            step = _removal_of(pairing, position, pile)
            if step is not None:
                pending.remove(pairing)
            elif digs_kings and _is_under_kings(pairing.cards & -pairing.cards, pile):
                step = removal(WASTE)
            else:
                step = _advance_deck(position, pile)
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


def _free_layout_pair(position: Position, pending: list[Pairing]) -> Pairing | None:
    """Returns a pending layout pair that is playable now, if any.

    Searches postpone these pairs, but a player expects them to be taken at once.
    """
    free, _ = free_bits(position.deal.variant, position.shape)
    return next((each for each in pending if not each.cards and not each.slots & ~free), None)


def _removal_of(pairing: Pairing, position: Position, pile: Pile) -> Step | None:
    """Returns the pairing as a step, or None if its deck or waste cards are not yet on top."""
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


def _advance_deck(position: Position, pile: Pile) -> Step:
    """Returns the step that removes a King from the deck, or else turns or recycles."""
    step = removal(DECK) if pile.deck_top & pile.kings else pile_step(position)
    if step is None:
        raise RuntimeError(f"The search counted on a card that is out of reach in {position.deal}")
    return step
