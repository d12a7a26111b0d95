"""The ways in which a shape can use its next pile card.

A pair inside the layout costs the same at any time and does not touch the pile. So it can wait
until a card under it is wanted, and a search need not tell apart shapes that differ by such pairs.
"""

from app.solver.pile import Pairing
from app.solver.shapes import Shapes

NO_CARD = 0  # the rank under which a win by pairs alone is filed


# Pairs inside the layout; then the bit of one slot that leaves with a pile card, or 0 if the pairs
# alone win; and the shape after that.
Clearing = tuple[tuple[int, ...], int, int]


def pairings_of(pairs: tuple[int, ...], slot: int, card: int) -> list[Pairing]:
    pairings = [Pairing(pair, 0) for pair in pairs]
    return [*pairings, Pairing(slot, card)] if slot else pairings


class Clearings:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._by_shape: dict[int, dict[int, list[Clearing]]] = {0: {NO_CARD: [((), 0, 0)]}}

    def of(self, shape: int) -> dict[int, list[Clearing]]:
        """The clearings of a settled shape, by the rank of the pile card."""
        return self._by_shape.get(shape) or self._find(shape)

    def _find(self, shape: int) -> dict[int, list[Clearing]]:
        settle, offer = self._shapes.settle, self._shapes.offer
        pairs, wants = offer(shape)
        by_rank = self._by_shape[shape] = {}
        free = 0
        for rank, slots in wants.items():
            clearings = by_rank[rank] = []
            for slot in slots:
                clearings.append(((), slot, settle(shape ^ slot)))
                free |= slot
        if not pairs:
            return by_rank
        uncovered = {
            (slot, after): (rank, (pair, *later_pairs))
            for pair in pairs
            for rank, clearings in self.of(settle(shape ^ pair)).items()
            for later_pairs, slot, after in clearings
            if not slot & free
        }
        # It takes two ways to one slot for one of them to make a pair that could have waited.
        slots = [slot for slot, _ in uncovered]
        too_eager = {
            (slot, settle(after ^ pair))
            for slot, after in uncovered
            if slots.count(slot) > 1
            for pair in offer(after).pairs
        }
        for (slot, after), (rank, needed_pairs) in uncovered.items():
            if (slot, after) not in too_eager:
                by_rank.setdefault(rank, []).append((needed_pairs, slot, after))
        return by_rank
