"""What each shape demands of any line that clears it, whatever the order of the pile."""

from typing import NamedTuple

from app.engine.cards import RANKS, Card
from app.engine.deal import Deal
from app.solver.pile import Pile
from app.solver.shapes import Shapes
from app.solver.states import NEVER
from app.solver.stopping import OutOfTime, ShouldStop


class Demand(NamedTuple):
    removals: int  # the fewest pairings that clear the shape
    # For each rank, as many of its pile cards as every way of clearing the shape takes. They are
    # the rank's first cards, so `&` gives the lesser of two demands in all ranks at once.
    cards: int


class Clearing(NamedTuple):
    """Pairs inside the layout, and then one slot that leaves with a pile card."""

    pairs: tuple[int, ...]
    slot: int  # its bit, or 0 if the pairs alone win
    rank: int  # of the pile card; 0 if there is none
    shape_after: int


# More removals than any line has, and every card, so that it is the greater of any two demands.
_HOPELESS = Demand(NEVER, -1)


class Demands:
    """Every shape here is settled."""

    def __init__(self, deal: Deal, pile: Pile, should_stop: ShouldStop) -> None:
        self.shapes = Shapes(deal)
        self.cards_of = [0] * RANKS.stop
        for index, card in enumerate(pile.cards):
            self.cards_of[card.rank] |= 1 << index
        self._partners = deal.variant.partners
        self._should_stop = should_stop
        self._demands = {0: Demand(0, 0)}
        self._clearings = {0: [Clearing((), 0, 0, 0)]}

    def partners_of(self, card: Card) -> int:
        return self.cards_of[self._partners.get(card.rank, 0)]

    def of(self, shape: int) -> Demand:
        return self._demands.get(shape) or self._find_demand(shape)

    def _find_demand(self, shape: int) -> Demand:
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
        demand = self._demands[shape] = Demand(fewest, cards)
        return demand

    def clearings(self, shape: int) -> list[Clearing]:
        """The ways to use a pile card next, and to win without one.

        A pair inside the layout costs the same at any time and does not touch the pile. So it can
        wait until a card under it is wanted, and shapes that differ by such pairs become one.
        """
        clearings = self._clearings.get(shape)
        if clearings is None:
            clearings = self._clearings[shape] = self._find_clearings(shape)
        return clearings

    def _find_clearings(self, shape: int) -> list[Clearing]:
        if self._should_stop():
            raise OutOfTime
        settle, offer = self.shapes.settle, self.shapes.offer
        pairs, wants = offer(shape)
        free = 0
        clearings = []
        for rank, slots in wants.items():
            for slot in slots if self.cards_of[rank] else ():
                free |= slot
                after = settle(shape ^ slot)
                if self.cards_of[rank] & ~self.of(after).cards:
                    clearings.append(Clearing((), slot, rank, after))
        uncovered = {
            (slot, after): Clearing((pair, *later_pairs), slot, rank, after)
            for pair in pairs
            for later_pairs, slot, rank, after in self.clearings(settle(shape ^ pair))
            if not slot & free
        }
        too_eager = {
            (slot, settle(after ^ pair)) for slot, after in uncovered for pair in offer(after).pairs
        }
        return clearings + [each for key, each in uncovered.items() if key not in too_eager]
