"""Lower bounds on any line that clears a shape, whatever the order of the pile."""

from collections.abc import Iterator
from typing import NamedTuple

from app.engine.cards import RANKS, Card
from app.engine.deal import Deal
from app.solver.clearings import NO_CARD, Clearing, Clearings
from app.solver.pile import Pile
from app.solver.shapes import Shapes
from app.solver.states import NEVER
from app.solver.stopping import OutOfTime, ShouldStop


class ShapeBound(NamedTuple):
    removals: int  # the fewest pairings that clear the shape
    # For each rank, as many of its pile cards as every way of clearing the shape takes. They are
    # the rank's first cards, so `&` gives the lesser of two bounds in all ranks at once.
    cards: int


# More removals than any line has, and every card, so that it is the greater of any two bounds.
_HOPELESS = ShapeBound(NEVER, -1)


class ShapeBounds:
    """Every shape here is settled."""

    def __init__(self, deal: Deal, pile: Pile, should_stop: ShouldStop) -> None:
        self.shapes = Shapes(deal)
        self.cards_of = [0] * RANKS.stop
        for index, card in enumerate(pile.cards):
            self.cards_of[card.rank] |= 1 << index
        self._partners = deal.variant.partners
        self._should_stop = should_stop
        self._shape_bounds = {0: ShapeBound(0, 0)}
        self._clearings = Clearings(self.shapes)

    def partners_of(self, card: Card) -> int:
        return self.cards_of[self._partners.get(card.rank, 0)]

    def of(self, shape: int) -> ShapeBound:
        return self._shape_bounds.get(shape) or self._find_bound(shape)

    def _find_bound(self, shape: int) -> ShapeBound:
        if self._should_stop():
            raise OutOfTime
        settle = self.shapes.settle
        pairs, wants = self.shapes.offer(shape)
        fewest, cards = _HOPELESS
        for pair in pairs:
            removals, later_cards = self.of(settle(shape ^ pair))
            fewest = min(fewest, removals + 1)
            cards &= later_cards
        for rank, slots in wants.items():
            for slot in slots if self.cards_of[rank] else ():
                removals, later_cards = self.of(settle(shape ^ slot))
                if spare := self.cards_of[rank] & ~later_cards:
                    fewest = min(fewest, removals + 1)
                    cards &= later_cards | spare & -spare
        bound = self._shape_bounds[shape] = ShapeBound(fewest, cards)
        return bound

    def clearings(self, shape: int) -> Iterator[tuple[int, Clearing]]:
        """Each clearing, with its pile card's rank, that leaves the pile enough of that rank."""
        if self._should_stop():
            raise OutOfTime
        for rank, clearings in self._clearings.of(shape).items():
            for clearing in clearings:
                if rank == NO_CARD or self.cards_of[rank] & ~self.of(clearing.shape_after).cards:
                    yield rank, clearing
