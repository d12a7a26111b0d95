"""Parses deals that users type or paste. docs/commands.md lists the accepted formats.

`deal_tokens` finds the cards and labels, this module checks that each run of 52 cards is a full
pack, and `deal_parts` assigns those cards to the rows and the deck. Ambiguous text raises
`InvalidInput` rather than being guessed at.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from app.engine.cards import Card
from app.engine.deal import Deal
from app.engine.deal_parts import split_into_parts
from app.engine.deal_tokens import (
    ORDERS,
    Token,
    TypedCard,
    cards_among,
    line_range,
    tidy_lines,
    tokens_in,
)
from app.engine.errors import InvalidInput, quoted
from app.engine.messages import Message
from app.engine.variants import HEART, Variant

DeckOrder = Literal["top-first", "bottom-first"]

MOST_CARDS_NAMED = 6


def read_deals(
    text: str, variant: Variant, passes: int | None, deck_order: DeckOrder = "top-first"
) -> list[Deal]:
    """Parses every deal in the text, taking each run of 52 cards as one deal."""
    tokens = list(tokens_in(tidy_lines(text), variant.only_suit))
    _check_order_words(tokens, deck_order)
    deals = []
    for typed in _split_into_packs(tokens, variant):
        _refuse_unknown_words(typed)
        *rows, deck = split_into_parts(typed, variant)
        parts = [*rows, deck if deck_order == "top-first" else deck[::-1]]
        deals.append(Deal(variant, tuple(each.card for part in parts for each in part), passes))
    return deals


def read_deal(
    text: str, variant: Variant, passes: int | None, deck_order: DeckOrder = "top-first"
) -> Deal:
    deals = read_deals(text, variant, passes, deck_order)
    if len(deals) > 1:
        raise InvalidInput(Message("There are {number} deals here; give one.", number=len(deals)))
    return deals[0]


def _check_order_words(tokens: list[Token], deck_order: DeckOrder) -> None:
    """Rejects words about order, such as "reversed", unless they agree with how the text is read.

    Allowed are "top first" after a layout label, and a phrase after a deck label that matches
    `deck_order`.
    """
    significant = [token for token in tokens if token.kind not in ("gap", "filler")]
    for at, token in enumerate(significant):
        label = significant[at - 1].kind if at else None
        if token.kind not in ORDERS or (label, token.kind) == ("layout", "top_first"):
            continue
        if label != "deck" or token.kind == "order":
            raise InvalidInput(
                Message(
                    "Line {line}: {word} may change the order of the cards. Leave it out, type "
                    "the rows from the top, and set the deck’s order.",
                    line=token.line,
                    word=quoted(token.text),
                )
            )
        if token.kind.replace("_", "-") != deck_order:
            raise InvalidInput(
                Message(
                    "Line {line}: the deck's label says {label}, but the deck "
                    "order is set to {order}.",
                    line=token.line,
                    label=quoted(token.text),
                    order=deck_order,
                )
            )


def _refuse_unknown_words(typed: list[TypedCard]) -> None:
    """Rejects an unknown word between a deal's cards, as it may have been meant as a label."""
    for each in typed[1:]:
        if each.word:
            raise InvalidInput(
                Message(
                    "Line {line}: {word} is not a card or a known label. Leave it out, or use "
                    "Layout, Row 1 or Deck.",
                    line=each.word.line,
                    word=quoted(each.word.text),
                )
            )


def _split_into_packs(tokens: list[Token], variant: Variant) -> list[list[TypedCard]]:
    """Groups the cards into runs of 52. Raises `InvalidInput` unless each run is a full pack."""
    typed = cards_among(tokens)
    if not typed:
        detail = Message("There is no deal here: expected 52 cards, such as 7h Td As.")
        raise InvalidInput(detail.then(_ignored_words_note(tokens, [])))
    size = len(variant.pack)
    starts = range(0, len(typed), size)
    for start in starts:
        rest = len(typed) - start
        # Less than half a pack after the last deal counts as extra cards in it, not as a new deal.
        end = len(typed) if rest < size * 1.5 else start + size
        if _count_wrong_cards(typed[start:end], variant):
            faulty = typed[start:] if end == len(typed) else _likeliest_deal(typed[start:], variant)
            raise InvalidInput(
                _pack_error(faulty, variant).then(_ignored_words_note(tokens, faulty))
            )
    return [typed[start : start + size] for start in starts]


def _count_wrong_cards(typed: Sequence[TypedCard], variant: Variant) -> int:
    """Counts the cards that are missing or extra, compared with one full pack."""
    cards, pack = Counter(each.card for each in typed), Counter(variant.pack)
    return (cards - pack).total() + (pack - cards).total()


def _likeliest_deal(typed: list[TypedCard], variant: Variant) -> list[TypedCard]:
    """Returns the cards of the leading lines that come closest to one full pack.

    In a text with several deals, this guesses where the faulty one ends, for the error message.
    """
    typed = typed[: 2 * len(variant.pack)]
    ends = [end for end, (a, b) in enumerate(pairwise(typed), start=1) if a.line != b.line]
    prefixes = (typed[:end] for end in [*ends, len(typed)])
    return min(prefixes, key=lambda prefix: _count_wrong_cards(prefix, variant))


def _pack_error(typed: list[TypedCard], variant: Variant) -> Message:
    """Describes how the cards differ from a full pack."""
    where = line_range(typed)
    if Counter(each.card for each in typed) == Counter(HEART.pack):
        return Message(
            "{lines}: these cards are all hearts, so this is a deal of Heart to Heart "
            "(the heart variant) and not of {game}.",
            lines=where,
            game=variant.title,
        )

    def name(card: Card) -> str:
        return card.rank_name if variant.only_suit else str(card)

    left = Counter(variant.pack)
    extra: list[str] = []
    for each in typed:
        left[each.card] -= 1
        if left[each.card] < 0:
            extra.append(Message("{card} (line {line})", card=name(each.card), line=each.line))
    missing = [name(card) for card in left.elements()]
    params = {"lines": where, "number": len(typed), "size": len(variant.pack)}
    if len(typed) < len(variant.pack):
        fault = Message("{lines}: the deal has {number} of its {size} cards.", **params)
    elif len(typed) > len(variant.pack):
        fault = Message("{lines}: the deal has {number} cards, and a pack has {size}.", **params)
    else:
        fault = Message("{lines}: these {size} cards are not one pack.", **params)
    return fault.then(
        Message("Missing: {cards}.", cards=_truncated_list(missing)) if missing else None,
        Message("Extra: {cards}.", cards=_truncated_list(extra)) if extra else None,
    )


def _ignored_words_note(tokens: list[Token], typed: list[TypedCard]) -> Message | None:
    """Lists the unknown words that were skipped, starting with likely typos among the cards."""
    lines = {each.line for each in typed}
    words = [token for token in tokens if token.kind == "word"]
    if lines:
        words = [word for word in words if word.line <= max(lines) + 1]
        words.sort(key=lambda word: (word.line not in lines, max(min(lines) - word.line, 0)))
    names = list(dict.fromkeys(quoted(word.text) for word in words))
    return Message("Passed over: {words}.", words=_truncated_list(names)) if names else None


def _truncated_list(names: list[str]) -> Message:
    named, more = names[:MOST_CARDS_NAMED], len(names) - MOST_CARDS_NAMED
    if more > 0:
        return Message("{named:list} and {more} more", named=named, more=more)
    return Message("{named:list}", named=named)
