"""The tokenizer for typed deals: splits text into cards, labels and other words.

"Row 2: 7♥ ten of clubs" gives a `row`, a `gap` and two `card` tokens.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple, cast

from app.engine.cards import RANK_LETTERS, Card

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = {"10": 10} | {
    name: rank
    for names in (RANK_LETTERS.lower(), _RANK_WORDS.split())
    for rank, name in enumerate(names, start=1)
}
_SIGNS = {"c": "♣♧", "d": "♦♢", "h": "♥♡❤", "s": "♠♤"}
_SUITS = {sign: suit for suit, signs in _SIGNS.items() for sign in suit + signs}
_RANK = "(?:10|[2-9atjqk])"
_ANY_RANK = f"(?:{_RANK_WORDS.replace(' ', '|')}|{_RANK})"
_SIGN = f"[{''.join(_SIGNS.values())}]"
_SUIT = f"[{''.join(_SUITS)}]"
_SUIT_WORD = "(?:club|diamond|heart|spade)"
_END = r"(?![^\W_])"
_SIZE = r"(?:\ ?\(\d+\)|\ ?\d+(?=\ ?:))?"  # as in "Stock (24)" and "Stock 24:"
_LAYOUT = "layout|pyramid|heart|tableau"
# A run of cards is bounded, so that a long word cannot make the search slow.
_TOKEN = re.compile(
    rf"""
      (?P<row> (?: row\ ?\d{{1,3}} | \d(?:st|nd|rd|th)\ row ) {_END} ) {_SIZE}
    | (?P<deck> (?: deck(?!\ ?\d+\ ?:) | (?:stock|draw)(?:[ -]?pile)? | talon ) {_END} ) {_SIZE}
    | (?P<layout> (?:{_LAYOUT}) {_END} ) {_SIZE}
    | (?P<waste> waste {_END} )
    | (?P<top_first> (?:from\ )? top (?:\ card)? [ -] (?:first|down|to[ -]bottom) {_END} )
    | (?P<bottom_first> (?:
          (?:from\ )? bottom (?:\ card)? [ -] (?:first|up|to[ -]top)
        | top (?:\ card)? \ last | reversed
      ) {_END} )
    | (?P<order> (?:
        top(?:most)? | bottom\w* | last | revers\w+ | (?:back|up)wards? | upside | inverted | base
        | right[ -]to[ -]left | from\ the\ (?:end|back|right)
      ) {_END} )
    | (?P<named> (?:
          {_ANY_RANK} (?: [ -]of[ -] (?:{_SUIT_WORD}s?|{_SIGN}) | \ {_SUIT_WORD}s | \ ?{_SIGN} )
        | {_SUIT_WORD}s\ {_ANY_RANK}
      ) {_END} )
    | (?P<cards> (?:
        (?:{_RANK}\ ?{_SUIT}){{1,104}} | (?:{_SIGN}\ ?{_RANK}){{1,104}} | {_SUIT}{_RANK}
      ) {_END} )
    | (?P<filler> (?: (?:\d+\ )?cards? | and | the | of ) {_END} )
    | (?P<number> \d{{1,3}} {_END} )
    | (?P<word> \#\d+ | <-|← | [^\W_]+ (?:['’][^\W_]+)* )
    | (?P<gap> \S )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_MARK = re.compile(r" ?[.):]")
_EMOJI_SELECTORS = re.compile("[\ufe0e\ufe0f]")
# In "Row #3", "Game # 3" and a heading such as "## Stock", the sign starts no comment.
_NO_COMMENT = re.compile(
    rf"(?<=row )#(?=\d)|(?<=game |deal )# (?=\d)|^#+(?= ?(?:stock|{_LAYOUT}):?$)", re.IGNORECASE
)
_COMMENT = re.compile(rf"#(?!\d+{_END}).*")  # "#1234" is a game's number

Kind = Literal[
    "card",
    "row",
    "deck",
    "layout",
    "waste",
    "top_first",  # a phrase that says from which end a part is typed
    "bottom_first",
    "order",  # any other word of order
    "number",
    "filler",  # a word that cannot change the reading
    "word",
    "gap",
]
LABELS = ("row", "deck", "layout", "waste")
ORDERS = ("top_first", "bottom_first", "order")


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int
    card: Card | None = None

    @property
    def number(self) -> int:
        return int(re.sub(r"\D", "", self.text))


def tidy_lines(text: str) -> list[str]:
    """The lines without their comments, in plain characters and with single spaces."""
    plain = _EMOJI_SELECTORS.sub("", unicodedata.normalize("NFKC", text))
    lines = (" ".join(line.split()) for line in plain.splitlines())
    return [_COMMENT.sub("", _NO_COMMENT.sub("", line)) for line in lines]


def tokens_in(lines: list[str], only_suit: str | None) -> Iterator[Token]:
    """Every token. For a pack with `only_suit`, a bare rank is a card and suits are ignored."""
    found = [list(_with_list_marks(line)) for line in lines]
    marks = {"", ".", ")", ":"}
    if only_suit:
        # 1 is no rank, so it shows how a text marks its numbers. In "2. 5. K." there are none.
        marks &= {mark for line in found for match, mark in line if match[0] == "1"}
    for number, line in enumerate(found, start=1):
        tokens = [
            token
            for match, mark in line
            for token in _tokens_of_match(match, number, only_suit, mark in marks)
        ]
        for _, phrase in groupby(
            _demote_trailing_labels(tokens), key=lambda token: token.text == ":"
        ):
            yield from _demote_false_cards(list(phrase))


def _with_list_marks(line: str) -> Iterator[tuple[re.Match[str], str | None]]:
    """Each match, with the mark that would make it a list's number: "3." or "3)", or nothing at
    the start of a line. After a word, as in "Deal 3:", it is none."""
    before = None
    for match in _TOKEN.finditer(line):
        mark = _LIST_MARK.match(line, match.end())
        if before == "word":
            yield match, None
        else:
            yield match, mark[0].strip() if mark else None if before else ""
        if match.lastgroup == "word":
            before = "rank" if match[0].lower() in _RANKS else "word"
        elif match.lastgroup != "gap" or match[0] == ":":
            before = match.lastgroup


def _tokens_of_match(
    match: re.Match[str], line: int, only_suit: str | None, is_listed: bool
) -> list[Token]:
    kind = cast(Kind, match.lastgroup)
    text = match[kind]
    if match["cards"] or match["named"]:
        return [Token("card", text, line, card) for card in _cards_in(match, only_suit)]
    if kind == "number" and is_listed:
        return [Token(kind, text, line)]
    if only_suit and text.lower() in _RANKS:
        return [Token("card", text, line, Card(_RANKS[text.lower()], only_suit))]
    return [Token("word" if kind == "number" else kind, text, line)]


def _cards_in(match: re.Match[str], only_suit: str | None) -> Iterator[Card]:
    """A run such as "7h2s", or one card in words such as "seven of hearts"."""
    text = match[0].lower()
    if match["named"]:
        suit_pattern = f"{_SUIT_WORD}|{_SIGN}"
        ranks = [word for word in re.findall(r"\w+", text) if word in _RANKS]
    else:
        suit_pattern = _SUIT
        ranks = re.findall(_RANK, text)
    for rank, suit in zip(ranks, re.findall(suit_pattern, text), strict=False):
        yield Card(_RANKS[rank], only_suit or _SUITS[suit[0]])


def _demote_trailing_labels(line: list[Token]) -> list[Token]:
    """Makes plain words of labels that follow their cards, as in "7h 2s (deck) 9c (layout)"."""
    cards = [index for index, token in enumerate(line) if token.card]
    ends_in_label = cards and any(token.kind in LABELS for token in line[cards[-1] :])
    if not ends_in_label or line[-1].text == ":":
        return line
    rest = [_as_word(token) if token.kind in LABELS else token for token in line[cards[0] :]]
    return line[: cards[0]] + rest


def _demote_false_cards(phrase: list[Token]) -> list[Token]:
    """Makes plain words of what only looks like cards, as in "A deal as of May 3"."""
    cards = [token for token in phrase if token.card]
    words = sum(token.kind in ("word", "layout", "filler") for token in phrase)
    doubtful = f"{_ANY_RANK}|a[dhs]" if words > 1 else _ANY_RANK
    if len(cards) > words or not all(re.fullmatch(doubtful, card.text.lower()) for card in cards):
        return phrase
    return [_as_word(token) if token.card else token for token in phrase]


def _as_word(token: Token) -> Token:
    return Token("word", token.text, token.line)
