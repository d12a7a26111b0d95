"""Solves a relaxation of the game, in which every deck and waste card is available at any time.

A position that is lost here is lost in the real game, which prunes the real searches. For example,
a 6 under the only 7 left is lost in any order. With unlimited passes the relaxation is exact. A
state is a *shape* (a bit mask of the occupied slots) and a *supply* (see below).
"""

from collections.abc import Iterable
from itertools import combinations

from app.engine.cards import RANKS, Card
from app.engine.deal import Deal
from app.solver.pile import masks_by_rank
from app.solver.shapes import bits_in

# A *supply* counts the deck and waste cards of each rank, in three bits a rank: two Aces and a 2
# are 0b001_010_000. `ONE_OF[rank]` is one card of the rank, and `ALL_OF[rank]` masks its count.
_BITS = 3
_COUNT = (1 << _BITS) - 1
ONE_OF = [1 << rank * _BITS for rank in range(RANKS.stop)]
ALL_OF = [_COUNT * one for one in ONE_OF]


def supply_of(cards: Iterable[Card]) -> int:
    return sum(ONE_OF[card.rank] for card in cards)


class RelaxedGame:
    def __init__(self, deal: Deal) -> None:
        partners = deal.variant.partners
        self._blockers = deal.variant.blocker_masks
        self._ranks = [card.rank for card in deal.layout]
        self._wanted = [partners.get(rank, 0) for rank in self._ranks]
        slots_of = masks_by_rank(deal.layout)
        # For each rank: (its slots, the offset of its partner's count in a supply, the slots of
        # both ranks, a mask of both ranks' counts)
        self._rank_pairs = [
            (
                slots_of[rank],
                partner * _BITS,
                slots_of[rank] | slots_of[partner],
                ALL_OF[rank] | ALL_OF[partner],
            )
            for rank, partner in partners.items()
        ]
        self._cache: dict[int, bool] = {}

    def scarce(self, shape: int, supply: int) -> tuple[int, int]:
        """Reduces the shape and supply to the scarce ranks and their partners.

        A rank is scarce if it has more cards in the layout than partners in the supply. Any other
        card can be removed as soon as it is free, so it cannot affect the result.
        """
        scarce_slots = scarce_ranks = 0
        for slots, partner_shift, pair_slots, pair_ranks in self._rank_pairs:
            if (shape & slots).bit_count() > supply >> partner_shift & _COUNT:
                scarce_slots |= pair_slots
                scarce_ranks |= pair_ranks
        return shape & scarce_slots, supply & scarce_ranks

    def is_winnable(self, shape: int, supply: int) -> bool:
        key = supply << 32 | shape
        verdict = self._cache.get(key)
        if verdict is None:
            reduced = self.scarce(shape, supply)
            if not reduced[0]:
                verdict = True
            elif reduced != (shape, supply):
                verdict = self.is_winnable(*reduced)
            else:
                verdict = self._has_winning_removal(shape, supply)
            self._cache[key] = verdict
        return verdict

    def _has_winning_removal(self, shape: int, supply: int) -> bool:
        ranks, wanted = self._ranks, self._wanted
        free = [slot for slot in bits_in(shape) if not shape & self._blockers[slot]]
        for first, second in combinations(free, 2):
            is_pair = wanted[first] == ranks[second]
            if is_pair and self.is_winnable(shape ^ 1 << first ^ 1 << second, supply):
                return True
        for slot in free:
            rank = wanted[slot]
            if supply & ALL_OF[rank] and self.is_winnable(shape ^ 1 << slot, supply - ONE_OF[rank]):
                return True
        return False
