"""Playing cards: their two-letter notation ("Td") and their translatable names."""

from functools import cache
from typing import NamedTuple

from app.engine.messages import InContext, Message

RANK_LETTERS = "A23456789TJQK"
RANKS = range(1, 14)
KING = 13
SUIT_NAMES = {
    "c": Message("clubs"),
    "d": Message("diamonds"),
    "h": Message("hearts"),
    "s": Message("spades"),
}


class CardName(Message):
    """The translatable name of a rank or a card, such as "Queen" or "8 of clubs".

    The placeholder {card:the} adds the article. The optional parameter `picture` is a card such as
    `Qh`, which the page may draw in place of the name.
    """

    def in_form(self, form: str) -> Message:
        number = self.params.get("rank", self).params["number"]
        return _with_article(self, number) if form == "the" else self


def _with_article(card: CardName, rank: int) -> Message:
    """Adds "the". Each kind of rank has its own message, as its gender varies by language."""
    match rank:
        case 1:
            return InContext("an Ace", "the {card}", card=card)
        case 11:
            return InContext("a Jack", "the {card}", card=card)
        case 12:
            return InContext("a Queen", "the {card}", card=card)
        case 13:
            return InContext("a King", "the {card}", card=card)
    return InContext("a number", "the {card}", card=card)


@cache
def name_of_rank(rank: int, picture: str | None = None) -> CardName:
    named = {
        1: CardName("Ace", number=1, picture=picture),
        11: CardName("Jack", number=11, picture=picture),
        12: CardName("Queen", number=12, picture=picture),
        13: CardName("King", number=13, picture=picture),
    }
    return named.get(rank) or CardName("{number}", number=rank, picture=picture)


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank - 1] + self.suit

    @property
    def rank_name(self) -> CardName:
        return name_of_rank(self.rank)

    @property
    def name(self) -> CardName:
        return _NAMES[self]

    @property
    def short_name(self) -> CardName:
        """The rank's name with this card as its picture, for a game with only one suit."""
        return name_of_rank(self.rank, str(self))


ORDINARY_PACK = tuple(Card(rank, suit) for suit in SUIT_NAMES for rank in RANKS)
CARDS_BY_TEXT = {str(card): card for card in ORDINARY_PACK}
TEXT_OF_CARD = {card: text for text, card in CARDS_BY_TEXT.items()}
_NAMES = {
    card: CardName(
        "{rank} of {suit}", rank=card.rank_name, suit=SUIT_NAMES[card.suit], picture=str(card)
    )
    for card in ORDINARY_PACK
}
