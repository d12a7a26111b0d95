"""Generates and caches the removals that are possible in each *shape* of one deal's layout.

A shape is a bit mask of the slots that still hold a card. A *pile card* is one in the deck or the
waste. Here a slot is usually given as its bit, `1 << slot`.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from app.engine.deal import Deal
from app.engine.variants import Variant, free_slots
from app.solver.pile import Pairing, masks_by_rank

NO_CARD = 0  # in place of a rank, for a win that needs no pile card


class Removals(NamedTuple):
    """The removals that a shape allows."""

    pairs: list[int]  # a slot mask for each pair inside the layout
    wants: dict[int, list[int]]  # a pile card's rank -> the bits of the free slots that it clears


class Shapes:
    """Finds the single removals of a shape."""

    def __init__(self, deal: Deal) -> None:
        self._variant = deal.variant
        partners = deal.variant.partners
        ranks = [card.rank for card in deal.layout]
        self.kings = sum(1 << slot for slot, rank in enumerate(ranks) if rank not in partners)
        self._ranks_by_slot = {
            1 << slot: (rank, partners[rank]) for slot, rank in enumerate(ranks) if rank in partners
        }
        self.slots_of = masks_by_rank(deal.layout)
        self._removals: dict[int, Removals] = {}
        self._kingless: dict[int, int] = {}

    def without_kings(self, shape: int) -> int:
        """Returns the shape after removing Kings until none is free, which is never a mistake."""
        result = self._kingless.get(shape)
        if result is None:
            free, _ = free_bits(self._variant, shape)
            leaving = free & self.kings
            result = self.without_kings(shape ^ leaving) if leaving else shape
            self._kingless[shape] = result
        return result

    def removals(self, shape: int) -> Removals:
        """Returns the removals of a shape, which must have no free King."""
        removals = self._removals.get(shape)
        if removals is None:
            _, slots = free_bits(self._variant, shape)
            pairs = []
            wants: dict[int, list[int]] = {}
            for slot in slots:
                rank, partner = self._ranks_by_slot[slot]
                if rank in wants:
                    pairs += [other | slot for other in wants[rank]]
                wants.setdefault(partner, []).append(slot)
            removals = self._removals[shape] = Removals(pairs, wants)
        return removals


# (pairs, slot, shape after): some pairs inside the layout, and then the bit of one slot that leaves
# with a pile card. The slot is 0 if the pairs alone win.
MacroMove = tuple[tuple[int, ...], int, int]


def pairings_of(pairs: tuple[int, ...], slot: int, card: int) -> list[Pairing]:
    """Converts a macro move, and the pile card that it uses, to pairings."""
    pairings = [Pairing(pair, 0) for pair in pairs]
    return [*pairings, Pairing(slot, card)] if slot else pairings


class MacroMoves:
    """Finds *macro moves*: any number of pairs within the layout, then one pair with a pile card.

    A pair within the layout costs the same at any time and does not affect the pile, so it can be
    postponed until a card under it is needed. If a 4 and a 9 lie on a 6, then "4+9, and the 6 with
    a 7 from the pile" is one macro move, and a search never visits the shape in between.
    """

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._by_shape: dict[int, dict[int, list[MacroMove]]] = {0: {NO_CARD: [((), 0, 0)]}}

    def of(self, shape: int) -> dict[int, list[MacroMove]]:
        """Returns a shape's macro moves by their pile card's rank. No King may be free."""
        return self._by_shape.get(shape) or self._find(shape)

    def _find(self, shape: int) -> dict[int, list[MacroMove]]:
        without_kings, removals = self._shapes.without_kings, self._shapes.removals
        pairs, wants = removals(shape)
        by_rank = self._by_shape[shape] = {}
        free = 0
        for rank, slots in wants.items():
            macro_moves = by_rank[rank] = []
            for slot in slots:
                macro_moves.append(((), slot, without_kings(shape ^ slot)))
                free |= slot
        if not pairs:
            return by_rank
        # The moves that start with a layout pair, and end on a slot that was not already free.
        uncovered = {
            (slot, after): (rank, (pair, *later_pairs))
            for pair in pairs
            for rank, macro_moves in self.of(without_kings(shape ^ pair)).items()
            for later_pairs, slot, after in macro_moves
            if not slot & free
        }
        # Of several moves that end on one slot, drop those with a pair that could be postponed.
        slots = [slot for slot, _ in uncovered]
        redundant = {
            (slot, without_kings(after ^ pair))
            for slot, after in uncovered
            if slots.count(slot) > 1
            for pair in removals(after).pairs
        }
        for (slot, after), (rank, needed_pairs) in uncovered.items():
            if (slot, after) not in redundant:
                by_rank.setdefault(rank, []).append((needed_pairs, slot, after))
        return by_rank


@lru_cache(maxsize=16384)
def free_bits(variant: Variant, shape: int) -> tuple[int, tuple[int, ...]]:
    """Returns the uncovered slots, both as one mask and as a tuple of single bits."""
    bits = tuple(1 << slot for slot in free_slots(variant, shape))
    return sum(bits), bits


@cache
def covered_masks(variant: Variant) -> list[int]:
    """Returns, for each slot, a mask of all the slots that it covers, directly or not."""
    blockers = variant.blocker_masks
    return [
        sum(1 << other for other, mask in enumerate(blockers) if mask >> slot & 1)
        for slot in range(len(blockers))
    ]


def bits_in(mask: int) -> list[int]:
    """Returns the indexes of the set bits, lowest first: [1, 3] for 0b1010."""
    bits = []
    while mask:
        lowest = mask & -mask
        bits.append(lowest.bit_length() - 1)
        mask ^= lowest
    return bits
