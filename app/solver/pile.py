"""The solver's view of the waste and the deck (`Pile`), and of a removal (`Pairing`)."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from app.engine.cards import RANKS, Card
from app.engine.position import Position
from app.engine.steps import DECK, TURN, WASTE, Removal, Step


class Pile(NamedTuple):
    """The waste and the deck as one sequence, in the order in which a pass turns them.

    Bit n of a mask stands for `cards[n]`. It identifies the card even among Heart's duplicates, and
    does not change when other cards are removed. With 5d in the waste and 2c 3c 7s in the deck,
    `held` is 0b1111 and `cursor` is 1.
    """

    cards: tuple[Card, ...]
    kings: int  # a mask of the cards that are removed alone
    held: int  # a mask of the cards that have not been removed
    cursor: int  # one past the index of the waste's top card

    @classmethod
    def of(cls, position: Position) -> Self:
        partners = position.deal.variant.partners
        cards = position.waste[::-1] + position.deck
        kings = sum(1 << index for index, card in enumerate(cards) if card.rank not in partners)
        return cls(cards, kings, (1 << len(cards)) - 1, len(position.waste))

    @property
    def waste_top(self) -> int:
        """The bit of the waste's top card, or 0 if the waste is empty."""
        return 1 << self.cursor >> 1

    @property
    def deck_top(self) -> int:
        """The bit of the deck's top card, or 0 if the deck is empty."""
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
    """A removal that a search found: a pair, or a King from the waste."""

    slots: int  # a mask of layout slots
    cards: int  # a mask of `Pile` cards


def masks_by_rank(cards: Iterable[Card]) -> list[int]:
    """Returns a mask of each rank's positions, indexed by rank. For 5 2 5, entry 5 is 0b101."""
    masks = [0] * RANKS.stop
    for index, card in enumerate(cards):
        masks[card.rank] |= 1 << index
    return masks
