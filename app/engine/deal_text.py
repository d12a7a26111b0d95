"""Reads deals as people type, paste and save them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from app.engine.cards import RANK_LETTERS, Card
from app.engine.deal import Deal
from app.engine.errors import Unreadable, quoted
from app.engine.heart import HEART
from app.engine.variant import Variant

MOST_CARDS_NAMED = 6

_SUIT_SIGNS = {"c": "♣♧", "d": "♦♢", "h": "♥♡❤", "s": "♠♤"}
_SUITS = {sign: suit for suit, signs in _SUIT_SIGNS.items() for sign in suit + signs}
_EMOJI_SELECTORS = re.compile("[\ufe0e\ufe0f]")
_SPACE_BEFORE_SIGN = re.compile(rf"\s+(?=[{''.join(_SUIT_SIGNS.values())}](?!\w))")
# Quotes and brackets come along from spreadsheets and JSON; zero-width spaces from web pages.
_WORD = re.compile("[^\\s,;|.\"'“”\\[\\]\u200b-\u200f\u2060\ufeff]+")
# What names a part of a deal, at the start of a line: "Row 3", "Deck", "My deal:".
_LABEL = re.compile(r"^\s*(row\s*\d\b:?|[a-z]{3}[a-z ]*\d*:|(deck|stock)\b)", re.IGNORECASE)
_RANK = "10|[2-9atjqk]"
_CARD = re.compile(f"({_RANK})([{''.join(_SUITS)}])")
_CARDS = re.compile(f"(?:{_CARD.pattern})+")


class _Typed(NamedTuple):
    card: Card
    line_number: int


def read_deals(text: str, variant: Variant, passes: int | None) -> list[Deal]:
    """Every deal in the text. A deal ends with the line that brings its 52nd card."""
    deals = [Deal(variant, _checked(typed, variant), passes) for typed in _group(text, variant)]
    if not deals:
        raise Unreadable("There is no deal here: expected 52 cards, such as 7h Td As.")
    return deals


def read_deal(text: str, variant: Variant, passes: int | None) -> Deal:
    deals = read_deals(text, variant, passes)
    if len(deals) > 1:
        raise Unreadable(f"There are {len(deals)} deals here; give one.")
    return deals[0]


def _group(text: str, variant: Variant) -> Iterator[list[_Typed]]:
    size = len(variant.pack)
    typed: list[_Typed] = []
    for number, line in enumerate(text.splitlines(), start=1):
        cards = _read_line(line, number, variant)
        if typed and len(cards) >= size:
            # A whole deal follows a short one, so the fault lies in the short one.
            yield typed
            typed = []
        typed += cards
        if len(typed) >= size:
            yield typed
            typed = []
    if typed:
        yield typed


def _read_line(line: str, number: int, variant: Variant) -> list[_Typed]:
    tidy = unicodedata.normalize("NFKC", line).partition("#")[0]
    tidy = _LABEL.sub("", tidy)
    tidy = _SPACE_BEFORE_SIGN.sub("", _EMOJI_SELECTORS.sub("", tidy))
    return [
        _Typed(card, number)
        for word in _WORD.findall(tidy)
        for card in _read_word(word, number, variant)
    ]


def _read_word(word: str, number: int, variant: Variant) -> list[Card]:
    text = word.lower()
    if re.fullmatch(_RANK, text):
        suits = {card.suit for card in variant.pack}
        if len(suits) > 1:
            raise Unreadable(
                f"Line {number}: {quoted(word)} has no suit, which {variant.title} needs: "
                "add c, d, h or s."
            )
        text += suits.pop()
    if not _CARDS.fullmatch(text):
        raise Unreadable(
            f"Line {number}: {quoted(word)} is not a card. Write the rank and then the suit, "
            "such as 7h, 10d or A♠."
        )
    return [Card(_rank_of(rank), _SUITS[suit]) for rank, suit in _CARD.findall(text)]


def _rank_of(text: str) -> int:
    return 10 if text == "10" else RANK_LETTERS.index(text.upper()) + 1


def _checked(typed: list[_Typed], variant: Variant) -> tuple[Card, ...]:
    pack = Counter(variant.pack)
    cards = tuple(each.card for each in typed)
    missing = _missing(pack - Counter(cards))
    if variant is not HEART and Counter(cards) == Counter(HEART.pack):
        raise Unreadable(
            f"Line {typed[0].line_number}: these cards are all hearts, so this is a deal of "
            f"Heart to Heart (the heart variant) and not of {variant.title}."
        )
    seen: Counter[Card] = Counter()
    for card, number in typed:
        seen[card] += 1
        if card not in pack:
            raise Unreadable(f"Line {number}: {variant.title} has no {card.name} ({card}).")
        if seen[card] > pack[card]:
            times = "twice" if seen[card] == 2 else f"{seen[card]} times"
            raise Unreadable(f"Line {number}: the {card.name} ({card}) appears {times}{missing}.")
    if missing:
        first, last = typed[0].line_number, typed[-1].line_number
        where = f"Line {first}" if first == last else f"Lines {first} to {last}"
        raise Unreadable(
            f"{where}: the deal has {len(cards)} of its {pack.total()} cards{missing}."
        )
    return cards


def _missing(cards: Counter[Card]) -> str:
    names = [str(card) for card in cards.elements()]
    if not names:
        return ""
    more = len(names) - MOST_CARDS_NAMED
    return "; missing: " + " ".join(names[:MOST_CARDS_NAMED]) + (f" and {more} more" * (more > 0))
