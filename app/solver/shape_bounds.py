"""Lower bounds on the removals and the pile cards needed to clear a layout, in any pile order.

A *shape* is a bit mask of the occupied slots, and the *pile* is the waste and the deck together.
For example, a 4 and a 9 lie on a 6, and the pile is 5 2 3 7. The bound is (2, 0b1000): at least two
removals, and the pile's 7. The 4 and the 9 need no pile card, as they pair with each other.
"""

from app.engine.deal import Deal
from app.solver.pile import Pile, masks_by_rank
from app.solver.shapes import NO_CARD, MacroMove, MacroMoves, Shapes, free_bits
from app.solver.stopping import OutOfTime, ShouldStop

INFINITY = 1000  # more moves than any shortest line has: no removal needs more than a pass of turns

# (fewest removals not counting Kings, needed pile cards). If every way to clear the shape uses n
# pile cards of a rank, the mask has that rank's first n cards. So `&` of two masks is the minimum
# for all ranks at once.
ShapeBound = tuple[int, int]
_UNCLEARABLE = (INFINITY, -1)  # -1 has every bit set, so it is the identity for `&`


class ShapeBounds:
    def __init__(self, deal: Deal, pile: Pile, should_stop: ShouldStop) -> None:
        self.shapes = Shapes(deal)
        self.cards_of = masks_by_rank(pile.cards)
        self._variant = deal.variant
        partners = deal.variant.partners
        # For a slot's bit, the pile cards and the earlier slots that it pairs with.
        self._matches = {
            1 << slot: (
                self.cards_of[partners.get(card.rank, 0)],
                self.shapes.slots_of[partners.get(card.rank, 0)] & (1 << slot) - 1,
            )
            for slot, card in enumerate(deal.layout)
        }
        self._should_stop = should_stop
        self._bounds = {0: (0, 0)}
        self._macro_moves = MacroMoves(self.shapes)

    def of(self, shape: int) -> ShapeBound:
        return self._bounds.get(shape) or self._find_bound(shape)

    def _find_bound(self, shape: int) -> ShapeBound:
        """Computes and caches the bound, as the minimum over every possible first removal."""
        if self._should_stop():
            raise OutOfTime
        known, find = self._bounds.get, self._find_bound
        free, slots = free_bits(self._variant, shape)
        if kings := free & self.shapes.kings:
            bound = self._bounds[shape] = self.of(shape ^ kings)
            return bound
        fewest, cards = _UNCLEARABLE
        for slot in slots:
            partners, others = self._matches[slot]
            rest = shape ^ slot
            # Pair the slot with a pile card that the rest of the layout does not need.
            if partners:
                removals, later_cards = known(rest) or find(rest)
                if spare := partners & ~later_cards:
                    cards &= later_cards | spare & -spare
                    if removals < fewest:
                        fewest = removals
            # Or pair it with another free slot.
            others &= free
            while others:
                other = others & -others
                others ^= other
                removals, later_cards = self.of(rest ^ other)
                cards &= later_cards
                if removals < fewest:
                    fewest = removals
        bound = self._bounds[shape] = (fewest + 1, cards) if fewest < INFINITY else _UNCLEARABLE
        return bound

    def macro_moves(self, shape: int) -> list[tuple[int, MacroMove, int]]:
        """Returns (rank, macro move, fewest removals after it) for the shape's macro moves.

        Omits a move if the rest of the layout needs every pile card of the rank that it uses.
        """
        if self._should_stop():
            raise OutOfTime
        known = self._bounds.get
        found = []
        for rank, macro_moves in self._macro_moves.of(shape).items():
            for macro_move in macro_moves:
                _, _, after = macro_move
                removals, later_cards = known(after) or self._find_bound(after)
                if rank == NO_CARD or self.cards_of[rank] & ~later_cards:
                    found.append((rank, macro_move, removals))
        return found
