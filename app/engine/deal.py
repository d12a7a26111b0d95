"""A deal: 52 cards in order, and the rules under which they are played."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Self

from app.engine.cards import CARDS_BY_TEXT, Card
from app.engine.variants import Variant


@dataclass(frozen=True, slots=True)
class Deal:
    variant: Variant
    cards: tuple[Card, ...]  # the layout row by row, then the deck from its top card
    passes: int | None  # how many times the player may go through the deck; None is unlimited

    def __str__(self) -> str:
        return " ".join(str(card) for card in self.cards)

    @classmethod
    @lru_cache(maxsize=4096)
    def from_notation(cls, variant: Variant, text: str, passes: int | None) -> Self:
        """Parses the output of `str(deal)`, unchecked. `engine/deal_text.py` reads user input."""
        return cls(variant, tuple(CARDS_BY_TEXT[word] for word in text.split()), passes)

    @classmethod
    def shuffled(cls, variant: Variant, passes: int | None, rng: Random) -> Self:
        cards = list(variant.pack)
        rng.shuffle(cards)
        return cls(variant, tuple(cards), passes)

    @property
    def layout(self) -> tuple[Card, ...]:
        return self.cards[: len(self.variant.slots)]

    @property
    def deck(self) -> tuple[Card, ...]:
        return self.cards[len(self.variant.slots) :]
