"""Lower bounds on any line that clears a shape, whatever the order of the pile."""

from app.engine.cards import Card
from app.engine.deal import Deal
from app.solver.clearings import NO_CARD, Clearing, Clearings
from app.solver.pile import Pile
from app.solver.shapes import Shapes, free_bits
from app.solver.states import NEVER
from app.solver.stopping import OutOfTime, ShouldStop

# The fewest pairings that clear a shape; and for each rank, as many of its pile cards as every way
# of clearing it takes. They are the rank's first cards, so `&` gives the lesser of two bounds in
# all ranks at once.
ShapeBound = tuple[int, int]

# More removals than any line has, and every card, so that it is the greater of any two bounds.
_HOPELESS = (NEVER, -1)


class ShapeBounds:
    def __init__(self, deal: Deal, pile: Pile, should_stop: ShouldStop) -> None:
        self.shapes = Shapes(deal)
        self.cards_of = pile.cards_by_rank()
        self._variant = deal.variant
        self._partners = deal.variant.partners
        # For a slot's bit, the pile cards and the earlier slots that it pairs with.
        self._matches = {
            1 << slot: (
                self.partners_of(card),
                self.shapes.slots_of[self._partners.get(card.rank, 0)] & (1 << slot) - 1,
            )
            for slot, card in enumerate(deal.layout)
        }
        self._should_stop = should_stop
        self._shape_bounds = {0: (0, 0)}
        self._clearings = Clearings(self.shapes)

    def partners_of(self, card: Card) -> int:
        return self.cards_of[self._partners.get(card.rank, 0)]

    def of(self, shape: int) -> ShapeBound:
        return self._shape_bounds.get(shape) or self._find_bound(shape)

    def _find_bound(self, shape: int) -> ShapeBound:
        if self._should_stop():
            raise OutOfTime
        known, find = self._shape_bounds.get, self._find_bound
        free, slots = free_bits(self._variant, shape)
        if kings := free & self.shapes.kings:
            bound = self._shape_bounds[shape] = self.of(shape ^ kings)
            return bound
        fewest, cards = _HOPELESS
        for slot in slots:
            partners, others = self._matches[slot]
            rest = shape ^ slot
            if partners:
                removals, later_cards = known(rest) or find(rest)
                if spare := partners & ~later_cards:
                    cards &= later_cards | spare & -spare
                    if removals < fewest:
                        fewest = removals
            others &= free
            while others:
                other = others & -others
                others ^= other
                removals, later_cards = self.of(rest ^ other)
                cards &= later_cards
                if removals < fewest:
                    fewest = removals
        bound = self._shape_bounds[shape] = (fewest + 1, cards) if fewest < NEVER else _HOPELESS
        return bound

    def clearings(self, shape: int) -> list[tuple[int, Clearing, int]]:
        """Each clearing of a settled shape that leaves the pile enough cards of the rank it takes.

        It comes after that rank, and before the fewest removals that follow it.
        """
        if self._should_stop():
            raise OutOfTime
        known = self._shape_bounds.get
        found = []
        for rank, clearings in self._clearings.of(shape).items():
            for clearing in clearings:
                _, _, after = clearing
                removals, later_cards = known(after) or self._find_bound(after)
                if rank == NO_CARD or self.cards_of[rank] & ~later_cards:
                    found.append((rank, clearing, removals))
        return found
