"""Mirrors a deal and swaps its ranks, so that a repeated drill looks new but plays the same."""

from typing import NamedTuple

from app.engine.deal import Deal
from app.engine.steps import Line, Removal, removal
from app.engine.variants import Variant

# Kept small: each disguise is stored as a deal, and help is recorded on every stored copy.
DISGUISES = 6
_STRIDE = 5  # coprime with the number of rank pairs: 6 in Pyramid, 13 in Heart


class Disguise(NamedTuple):
    """A permutation of slots and one of ranks. Ranks that paired before still pair."""

    slots: list[int]
    ranks: dict[int, int]

    @classmethod
    def numbered(cls, variant: Variant, number: int) -> "Disguise":
        """Returns the nth disguise. Number 0 changes nothing, and odd numbers mirror the layout.

        Each pair of ranks maps to the pair `_STRIDE * number` further on, reversed for odd numbers.
        In Pyramid, number 1 turns (Ace, Queen) into (7, 6), and (2, Jack) into (Queen, Ace).
        """
        number %= DISGUISES
        direction = -1 if number % 2 else 1
        slots = sorted(
            range(len(variant.slots)),
            key=lambda slot: (variant.slots[slot].row, direction * slot),
        )
        pairs = [pair for pair in variant.partners.items() if pair[0] <= pair[1]]
        ranks: dict[int, int] = {}
        for index, pair in enumerate(pairs):
            other = pairs[(index + _STRIDE * number) % len(pairs)]
            ranks.update(zip(pair, other[::direction], strict=True))
        return cls(slots, ranks)

    def of_deal(self, deal: Deal) -> Deal:
        moved = (*(deal.cards[slot] for slot in self.slots), *deal.deck)
        cards = (card._replace(rank=self.ranks.get(card.rank, card.rank)) for card in moved)
        return Deal(deal.variant, tuple(cards), deal.passes)

    def of_line(self, line: Line) -> Line:
        return tuple(self._of_removal(step) if isinstance(step, Removal) else step for step in line)

    def _of_removal(self, step: Removal) -> Removal:
        places = (self.slots[place] if isinstance(place, int) else place for place in step.places)
        return removal(*places)
