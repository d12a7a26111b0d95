"""Disguises a deal: the same game to play, but not the same picture."""

from typing import NamedTuple

from app.engine.deal import Deal
from app.engine.steps import Line, Removal, removal
from app.engine.variants import Variant

# All players share these few, as help on a deal is recorded for each of its stored copies.
DISGUISES = 6
_STRIDE = 5  # shares no factor with Pyramid's six pairs of ranks or Heart's thirteen


class Disguise(NamedTuple):
    """Where each slot goes, and what each rank becomes. Ranks that pair still do."""

    slots: list[int]
    ranks: dict[int, int]

    @classmethod
    def numbered(cls, variant: Variant, number: int) -> "Disguise":
        """Number 0 changes nothing. Each next one mirrors the last, and exchanges its ranks."""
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
