"""Picks the cards and the labels out of typed text, and passes over all other words."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from app.engine.cards import RANK_LETTERS, Card

_SIGNS = {"c": "♣♧", "d": "♦♢", "h": "♥♡❤", "s": "♠♤"}
_SUITS = {sign: suit for suit, signs in _SIGNS.items() for sign in suit + signs}
_RANK = "(?:10|[2-9atjqk])"
_SIGN = f"[{''.join(_SIGNS.values())}]"
_SUIT = f"[{''.join(_SUITS)}]"
_END = r"(?![^\W_])"
_SIZE = r"(?:\ ?\(\d+\))?"  # as in "Stock (24)"
# A run of cards is bounded, so that a long word cannot make the search slow.
_TOKEN = re.compile(
    rf"""
      (?P<row> (?: row\ ?\d{{1,3}} | \d(?:st|nd|rd|th)\ row ) {_END} ) {_SIZE}
    | (?P<deck> (?: deck | stock(?:pile)? | talon | draw\ pile ) {_END} (?!\ ?\d+\ ?:) ) {_SIZE}
    | (?P<cards> (?: (?:{_RANK}\ ?{_SUIT}){{1,104}} | (?:{_SIGN}\ ?{_RANK}){{1,104}} ) {_END} )
    | (?P<number> \d{{1,3}} {_END} (?!\ cards?{_END}) )
    | (?P<word> \d+\ cards?{_END} | [^\W_]+ (?:['’][^\W_]+)* )
    | (?P<gap> [/|;:] )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_MARK = re.compile(r" ?[.):]")
_EMOJI_SELECTORS = re.compile("[\ufe0e\ufe0f]")
_ALSO_WORDS = re.compile(f"a[dhs]|{_RANK}", re.IGNORECASE)

Kind = Literal["card", "row", "deck", "number", "word", "gap"]


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int
    card: Card | None = None

    @property
    def number(self) -> int:
        return int(re.sub(r"\D", "", self.text))


def tokens_in(lines: list[str], only_suit: str | None) -> Iterator[Token]:
    """Given the `only_suit` of a pack, a rank alone is a card, and any suit is read as that one."""
    matches = [list(_TOKEN.finditer(line)) for line in lines]
    # 1 is no rank, so it shows how a text writes its numbers. In "2. 5. K." there are none.
    numbering = {_number_style(match) for line in matches for match in line if match[0] == "1"}
    if only_suit is None:
        numbering = {"", ".", ")", ":"}
    for number, line in enumerate(matches, start=1):
        tokens = (token for match in line for token in _read(match, number, only_suit, numbering))
        for _, phrase in groupby(tokens, key=lambda token: token.text == ":"):
            yield from _without_false_cards(list(phrase))


def tidy_lines(text: str) -> list[str]:
    """The lines without their comments, in plain characters and with single spaces."""
    plain = _EMOJI_SELECTORS.sub("", unicodedata.normalize("NFKC", text))
    return [" ".join(line.partition("#")[0].split()) for line in plain.splitlines()]


def _number_style(match: re.Match[str]) -> str | None:
    """The mark after a number, as in "3." or "3)"; no mark is needed at the start of a line."""
    if mark := _LIST_MARK.match(match.string, match.end()):
        return mark[0].strip()
    return None if re.search(r"\w", match.string[: match.start()]) else ""


def _read(
    match: re.Match[str], line: int, only_suit: str | None, numbering: set[str | None]
) -> Iterator[Token]:
    kind = str(match.lastgroup)
    text = match[kind]
    if kind == "cards":
        ranks = re.findall(_RANK, text, re.IGNORECASE)
        suits = re.findall(_SUIT, text, re.IGNORECASE)
        for rank, suit in zip(ranks, suits, strict=True):
            card = Card(_rank_of(rank), only_suit or _SUITS[suit.lower()])
            yield Token("card", text, line, card)
    elif kind == "number" and _number_style(match) in numbering - {None}:
        yield Token("number", text, line)
    elif only_suit and re.fullmatch(_RANK, text, re.IGNORECASE):
        yield Token("card", text, line, Card(_rank_of(text), only_suit))
    else:
        kinds: dict[str, Kind] = {"row": "row", "deck": "deck", "gap": "gap"}
        yield Token(kinds.get(kind, "word"), text, line)


def _rank_of(text: str) -> int:
    return 10 if text == "10" else RANK_LETTERS.index(text.upper()) + 1


def _without_false_cards(phrase: list[Token]) -> list[Token]:
    """In a phrase that is mostly words, such as "A deal as of May 3", none is a card."""
    cards = [token for token in phrase if token.card]
    words = [token for token in phrase if token.kind == "word"]
    if len(cards) > len(words) or not all(_ALSO_WORDS.fullmatch(card.text) for card in cards):
        return phrase
    return [Token("word", token.text, token.line) if token.card else token for token in phrase]
