"""Waste and deck as the searches see them, and the form of their answer."""

from typing import NamedTuple, Self

from app.engine.cards import Card
from app.engine.position import Position


class Pile(NamedTuple):
    """The cards in the order in which a pass shows them; the first `cursor` lie in the waste.

    Kings are left out, as one can be taken whenever it is in the way.
    """

    cards: list[Card]
    cursor: int

    @classmethod
    def of(cls, position: Position) -> Self:
        partners = position.deal.variant.partners
        waste = [card for card in reversed(position.waste) if card.rank in partners]
        deck = [card for card in position.deck if card.rank in partners]
        return cls(waste + deck, len(waste))


class Pairing(NamedTuple):
    """Two cards that leave together: those in `slots`, and those in `pile_cards`."""

    slots: list[int]
    pile_cards: list[Card]
