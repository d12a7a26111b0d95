"""The ways in which a shape can use its next pile card.

A pair inside the layout costs the same at any time and does not touch the pile. So it can wait
until a card under it is wanted, and a search need not tell apart shapes that differ by such pairs.
"""

from typing import NamedTuple

from app.solver.pile import Pairing
from app.solver.shapes import Shapes

NO_CARD = 0  # the rank under which a win by pairs alone is filed


class Clearing(NamedTuple):
    """Pairs inside the layout, and then one slot that leaves with a pile card."""

    pairs: tuple[int, ...]
    slot: int  # its bit, or 0 if the pairs alone win
    shape_after: int

    def pairings(self, card: int) -> list[Pairing]:
        pairings = [Pairing(pair, 0) for pair in self.pairs]
        return [*pairings, Pairing(self.slot, card)] if self.slot else pairings


class Clearings:
    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._by_shape = {0: {NO_CARD: [Clearing((), 0, 0)]}}

    def of(self, shape: int) -> dict[int, list[Clearing]]:
        """The clearings of a settled shape, by the rank of the pile card."""
        return self._by_shape.get(shape) or self._find(shape)

    def _find(self, shape: int) -> dict[int, list[Clearing]]:
        settle, offer = self._shapes.settle, self._shapes.offer
        pairs, wants = offer(shape)
        by_rank = self._by_shape[shape] = {}
        free = 0
        for rank, slots in wants.items():
            by_rank[rank] = [Clearing((), slot, settle(shape ^ slot)) for slot in slots]
            free |= sum(slots)
        if not pairs:
            return by_rank
        uncovered = {
            (slot, after): (rank, (pair, *later_pairs))
            for pair in pairs
            for rank, clearings in self.of(settle(shape ^ pair)).items()
            for later_pairs, slot, after in clearings
            if not slot & free
        }
        too_eager = {
            (slot, settle(after ^ pair)) for slot, after in uncovered for pair in offer(after).pairs
        }
        for (slot, after), (rank, needed_pairs) in uncovered.items():
            if (slot, after) not in too_eager:
                by_rank.setdefault(rank, []).append(Clearing(needed_pairs, slot, after))
        return by_rank
