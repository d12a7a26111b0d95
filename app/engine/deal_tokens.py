"""The tokenizer for typed deals: splits text into cards, labels and other words.

"Row 2: 7♥ ten of clubs" gives a `row`, a `gap` and two `card` tokens.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple, cast

from app.engine.cards import RANK_LETTERS, Card
from app.engine.messages import Message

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
_END = r"(?![^\W_])"  # not followed by a letter or digit
_SIZE = r"(?:\ ?\(\d+\)|\ ?\d+(?=\ ?:))?"  # a card count, as in "Stock (24)" and "Stock 24:"
_LAYOUT = "layout|pyramid|heart|tableau"
# Each group is named after a `Kind`, except `named` ("seven of hearts") and `cards` ("7h2s"), which
# both give `card` tokens. A run of cards is bounded, so that long input cannot slow the match.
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
# A `#` that does not start a comment: "Row #3", "Game # 3", or a heading such as "## Stock".
_NO_COMMENT = re.compile(
    rf"(?<=row )#(?=\d)|(?<=game |deal )# (?=\d)|^#+(?= ?(?:stock|{_LAYOUT}):?$)", re.IGNORECASE
)
_COMMENT = re.compile(rf"#(?!\d+{_END}).*")  # "#1234" is a game's number, not a comment

Kind = Literal[
    "card",
    "row",
    "deck",
    "layout",
    "waste",
    "top_first",  # a phrase that says from which end a part is typed
    "bottom_first",
    "order",  # any other word about order, such as "backwards"
    "number",
    "filler",  # a word that is safe to ignore, such as "the"
    "word",  # an unknown word
    "gap",  # punctuation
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


class TypedCard(NamedTuple):
    """A card in the input, with what was typed between it and the previous card."""

    card: Card
    line: int
    gap: str  # all the text since the previous card, without the spaces between tokens
    label: Token | None  # such as "Row 3" or "Stock"
    number: Token | None  # such as "3.", which may label a row or just number a list
    word: Token | None  # the first unknown word


def tidy_lines(text: str) -> list[str]:
    """Splits the text into lines, normalises Unicode and spaces, and strips `#` comments."""
    plain = _EMOJI_SELECTORS.sub("", unicodedata.normalize("NFKC", text))
    lines = (" ".join(line.split()) for line in plain.splitlines())
    return [_COMMENT.sub("", _NO_COMMENT.sub("", line)) for line in lines]


def tokens_in(lines: list[str], only_suit: str | None) -> Iterator[Token]:
    """Yields every token. With `only_suit`, a bare rank is a card and typed suits are ignored."""
    found = [list(_with_list_marks(line)) for line in lines]
    marks = {"", ".", ")", ":"}
    if only_suit:
        # Here "2." could be a card or a list number. 1 is never a card, so a mark denotes list
        # numbers only if the text also uses it with a 1.
        marks &= {mark for line in found for match, mark in line if match[0] == "1"}
    for number, line in enumerate(found, start=1):
        tokens = [
            token
            for match, mark in line
            for token in _tokens_of_match(match, number, only_suit, mark in marks)
        ]
        tokens = _demote_trailing_labels(tokens)
        for _, phrase in groupby(tokens, key=lambda token: token.text == ":"):
            yield from _demote_false_cards(list(phrase))


def cards_among(tokens: Iterable[Token]) -> list[TypedCard]:
    """Returns the cards among the tokens, each with the label and other text that precede it."""
    typed: list[TypedCard] = []
    between: list[str] = []
    label = number = word = None
    for token in tokens:
        if token.card:
            new_line = "\n" if typed and typed[-1].line != token.line else ""
            gap = "".join(between) + new_line
            typed.append(TypedCard(token.card, token.line, gap, label, number, word))
            label = number = word = None
            between = []
            continue
        between.append(token.text)
        if token.kind == "number":
            number = token
        elif token.kind in LABELS:
            label, number = token, None
        elif token.kind == "word":
            word = word or token
    return typed


def line_range(typed: list[TypedCard]) -> Message:
    """Returns "Line 3" or "Lines 3 to 9", to locate these cards in an error message."""
    first, last = typed[0].line, typed[-1].line
    if first == last:
        return Message("Line {line}", line=first)
    return Message("Lines {first} to {last}", first=first, last=last)


def _with_list_marks(line: str) -> Iterator[tuple[re.Match[str], str | None]]:
    """Yields each token match with the mark that could make it a list number.

    The mark is the ".", ")" or ":" after it, or "" for an unmarked token that starts the line. It
    is None for other tokens, and after an unknown word, as for the 3 in "Deal 3:".
    """
    before = None  # the kind of the previous token, ignoring punctuation other than a colon
    for match in _TOKEN.finditer(line):
        mark = _LIST_MARK.match(line, match.end())
        if mark and before != "word":
            yield match, mark[0].strip()
        else:
            yield match, None if before else ""
        if match.lastgroup == "word":
            before = "rank" if match[0].lower() in _RANKS else "word"
        elif match.lastgroup != "gap" or match[0] == ":":
            before = match.lastgroup


def _tokens_of_match(
    match: re.Match[str], line: int, only_suit: str | None, is_list_number: bool
) -> list[Token]:
    kind = cast(Kind, match.lastgroup)
    text = match[kind]
    if match["cards"] or match["named"]:
        return [Token("card", text, line, card) for card in _cards_in(match, only_suit)]
    if kind == "number" and is_list_number:
        return [Token(kind, text, line)]
    if only_suit and text.lower() in _RANKS:
        return [Token("card", text, line, Card(_RANKS[text.lower()], only_suit))]
    return [Token("word" if kind == "number" else kind, text, line)]


def _cards_in(match: re.Match[str], only_suit: str | None) -> Iterator[Card]:
    """Yields the cards of a run such as "7h2s", or of a name such as "seven of hearts"."""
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
    """Reclassifies labels that follow their cards as unknown words: "7h 2s (deck) 9c (layout)".

    A label applies to the cards after it, so these would otherwise label the wrong cards.
    """
    cards = [index for index, token in enumerate(line) if token.card]
    ends_in_label = cards and any(token.kind in LABELS for token in line[cards[-1] :])
    if not ends_in_label or line[-1].text == ":":
        return line
    rest = [_as_word(token) if token.kind in LABELS else token for token in line[cards[0] :]]
    return line[: cards[0]] + rest


def _demote_false_cards(phrase: list[Token]) -> list[Token]:
    """Reclassifies prose that looks like cards, such as "as" in "Deal as of May", as words."""
    cards = [token for token in phrase if token.card]
    words = sum(token.kind in ("word", "layout", "filler") for token in phrase)
    ambiguous = f"{_ANY_RANK}|a[dhs]" if words > 1 else _ANY_RANK
    if len(cards) > words or not all(re.fullmatch(ambiguous, card.text.lower()) for card in cards):
        return phrase
    return [_as_word(token) if token.card else token for token in phrase]


def _as_word(token: Token) -> Token:
    return Token("word", token.text, token.line)
