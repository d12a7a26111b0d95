"""The waste and the deck as one sequence of cards, and the removals that a search returns."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from app.engine.cards import RANKS, Card
from app.engine.position import Position
from app.engine.steps import DECK, TURN, WASTE, Removal, Step


class Pile(NamedTuple):
    """Cards in the order in which a pass shows them.

    A card is known by its bit, which tells Heart's equal cards apart and stays the same while
    others leave. With 5d in the waste and 2c 3c 7s in the deck, `held` is 0b1111 and `cursor` is 1.
    """

    cards: tuple[Card, ...]
    kings: int
    held: int  # the cards that have not left
    cursor: int  # one past the index of the waste's top card

    @classmethod
    def of(cls, position: Position) -> Self:
        partners = position.deal.variant.partners
        cards = position.waste[::-1] + position.deck
        kings = sum(1 << index for index, card in enumerate(cards) if card.rank not in partners)
        return cls(cards, kings, (1 << len(cards)) - 1, len(position.waste))

    @property
    def waste_top(self) -> int:
        return 1 << self.cursor >> 1

    @property
    def deck_top(self) -> int:
        deck = self.held & -(1 << self.cursor)
        return deck & -deck

    def after(self, step: Step) -> Self:
        if not isinstance(step, Removal):
            return self._replace(cursor=self.deck_top.bit_length() if step is TURN else 0)
        held = self.held
        if DECK in step.places:
            held ^= self.deck_top
        if WASTE in step.places:
            held ^= self.waste_top
        return self._replace(held=held, cursor=(held & (1 << self.cursor) - 1).bit_length())


class Pairing(NamedTuple):
    """A pair, or a King from the waste, as a mask of slots and a mask of a `Pile`'s cards."""

    slots: int
    cards: int


def masks_by_rank(cards: Iterable[Card]) -> list[int]:
    """At each rank's index, a mask of where its cards lie. For 5 2 5, rank 5 has 0b101."""
    masks = [0] * RANKS.stop
    for index, card in enumerate(cards):
        masks[card.rank] |= 1 << index
    return masks
