"""What one deal's layout offers in each shape, worked out once."""

from functools import cache, lru_cache
from typing import NamedTuple

from app.engine.cards import RANKS
from app.engine.deal import Deal
from app.engine.variants import Variant, free_slots


class Offer(NamedTuple):
    pairs: list[int]  # a slot mask for each pair inside the layout
    wants: dict[int, list[int]]  # a pile card's rank -> the bits of the free slots that it clears


class Shapes:
    def __init__(self, deal: Deal) -> None:
        self._variant = deal.variant
        partners = deal.variant.partners
        ranks = [card.rank for card in deal.layout]
        self.kings = sum(1 << slot for slot, rank in enumerate(ranks) if rank not in partners)
        self._ranks_by_slot = {
            1 << slot: (rank, partners[rank]) for slot, rank in enumerate(ranks) if rank in partners
        }
        self.slots_of = [0] * RANKS.stop
        for slot, rank in enumerate(ranks):
            self.slots_of[rank] |= 1 << slot
        self._offers: dict[int, Offer] = {}
        self._settled: dict[int, int] = {}

    def settle(self, shape: int) -> int:
        """The shape once every free King has gone. Taking one can never hurt."""
        settled = self._settled.get(shape)
        if settled is None:
            free, _ = free_bits(self._variant, shape)
            leaving = free & self.kings
            settled = self.settle(shape ^ leaving) if leaving else shape
            self._settled[shape] = settled
        return settled

    def offer(self, shape: int) -> Offer:
        """The removals in a settled shape."""
        offer = self._offers.get(shape)
        if offer is None:
            _, slots = free_bits(self._variant, shape)
            pairs = []
            wants: dict[int, list[int]] = {}
            for slot in slots:
                rank, partner = self._ranks_by_slot[slot]
                if rank in wants:
                    pairs += [other | slot for other in wants[rank]]
                wants.setdefault(partner, []).append(slot)
            offer = self._offers[shape] = Offer(pairs, wants)
        return offer


@lru_cache(maxsize=16384)
def free_bits(variant: Variant, shape: int) -> tuple[int, tuple[int, ...]]:
    """The free slots as one mask, and as a bit each."""
    bits = tuple(1 << slot for slot in free_slots(variant, shape))
    return sum(bits), bits


@cache
def covered_masks(variant: Variant) -> list[int]:
    """For each slot, all the slots that cannot be free until it is cleared."""
    blockers = variant.blocker_masks
    return [
        sum(1 << other for other, mask in enumerate(blockers) if mask >> slot & 1)
        for slot in range(len(blockers))
    ]


def bits_in(mask: int) -> list[int]:
    """The numbers of the bits that are set, lowest first."""
    bits = []
    while mask:
        lowest = mask & -mask
        bits.append(lowest.bit_length() - 1)
        mask ^= lowest
    return bits
