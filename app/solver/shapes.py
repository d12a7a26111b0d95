"""What one deal's layout offers in each shape, worked out once."""

from functools import lru_cache
from typing import NamedTuple

from app.engine.cards import RANKS
from app.engine.deal import Deal
from app.engine.variant import Variant, free_slots


class Offer(NamedTuple):
    pairs: list[int]  # a slot mask for each pair inside the layout
    wants: dict[int, list[int]]  # a pile card's rank -> the bits of the free slots that it clears


class Shapes:
    def __init__(self, deal: Deal) -> None:
        self._variant = deal.variant
        self._ranks = [card.rank for card in deal.layout]
        self.kings = sum(
            1 << slot for slot, rank in enumerate(self._ranks) if rank not in deal.variant.partners
        )
        self.slots_of = [0] * RANKS.stop
        for slot, rank in enumerate(self._ranks):
            self.slots_of[rank] |= 1 << slot
        self._offers: dict[int, Offer] = {}
        self._settled: dict[int, int] = {}

    def settle(self, shape: int) -> int:
        """The shape once every free King has gone. Taking one can never hurt."""
        settled = self._settled.get(shape)
        if settled is None:
            leaving = shape & self.kings and free_mask(self._variant, shape) & self.kings
            settled = self.settle(shape ^ leaving) if leaving else shape
            self._settled[shape] = settled
        return settled

    def offer(self, shape: int) -> Offer:
        """The removals in a settled shape."""
        offer = self._offers.get(shape)
        if offer is None:
            ranks, partners = self._ranks, self._variant.partners
            pairs = []
            wants: dict[int, list[int]] = {}
            for slot in free_slots(self._variant, shape):
                rank = ranks[slot]
                for other in wants.get(rank, ()):
                    pairs.append(other | 1 << slot)
                wants.setdefault(partners[rank], []).append(1 << slot)
            offer = self._offers[shape] = Offer(pairs, wants)
        return offer


@lru_cache(maxsize=16384)
def free_mask(variant: Variant, shape: int) -> int:
    return sum(1 << slot for slot in free_slots(variant, shape))


def bits_in(mask: int) -> list[int]:
    """The numbers of the bits that are set, lowest first."""
    bits = []
    while mask:
        lowest = mask & -mask
        bits.append(lowest.bit_length() - 1)
        mask ^= lowest
    return bits
