"""Cards, their notation and their spoken names."""

from typing import NamedTuple

RANK_LETTERS = "A23456789TJQK"
RANKS = range(1, 14)
KING = 13
SUIT_NAMES = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
_RANK_NAMES = {1: "Ace", 11: "Jack", 12: "Queen", 13: "King"}


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank - 1] + self.suit

    @property
    def rank_name(self) -> str:
        return _RANK_NAMES.get(self.rank, str(self.rank))

    @property
    def name(self) -> str:
        return f"{self.rank_name} of {SUIT_NAMES[self.suit]}"


ORDINARY_PACK = tuple(Card(rank, suit) for suit in SUIT_NAMES for rank in RANKS)
CARDS_BY_TEXT = {str(card): card for card in ORDINARY_PACK}
TEXT_OF_CARD = {card: text for text, card in CARDS_BY_TEXT.items()}
