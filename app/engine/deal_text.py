"""Parses deals as people type, paste and save them. docs/commands.md lists the accepted forms.

`deal_tokens` finds the cards and labels. Each 52 cards are one deal, which is checked to be a pack
and then split into *parts*: the rows, and last the deck. A label such as "Row 3" says which part
its cards go to, and unlabelled cards fill the rest in order. Text that could be read in two ways is
refused, and so is an unknown word that could change the reading.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from app.engine.cards import Card
from app.engine.deal import Deal
from app.engine.deal_tokens import LABELS, ORDERS, Token, tidy_lines, tokens_in
from app.engine.errors import Unreadable, quoted
from app.engine.messages import Message
from app.engine.variants import HEART, VARIANTS, Variant

DeckOrder = Literal["top-first", "bottom-first"]

MOST_CARDS_NAMED = 6
_TRI_PEAKS = (3, 6, 9, 10)


class _TypedCard(NamedTuple):
    """A card, with the text that came before it."""

    card: Card
    line: int
    gap: str  # all that stands between it and the card before
    label: Token | None  # "Row 3" or "Stock", just before the card
    number: Token | None  # "3.", which may be a label or only number a list
    word: Token | None  # the first unknown word since the card before


class _Section(NamedTuple):
    """The cards from one label to the next. `part` is None if they are unlabelled."""

    part: int | None
    cards: list[_TypedCard]


def read_deals(
    text: str, variant: Variant, passes: int | None, deck_order: DeckOrder = "top-first"
) -> list[Deal]:
    """Every deal in the text: each is the next 52 cards."""
    tokens = list(tokens_in(tidy_lines(text), variant.only_suit))
    _check_order_words(tokens, deck_order)
    deals = []
    for typed in _split_into_packs(tokens, variant):
        _refuse_unknown_words(typed)
        *rows, deck = _split_into_parts(typed, variant)
        parts = [*rows, deck if deck_order == "top-first" else deck[::-1]]
        deals.append(Deal(variant, tuple(each.card for part in parts for each in part), passes))
    return deals


def read_deal(
    text: str, variant: Variant, passes: int | None, deck_order: DeckOrder = "top-first"
) -> Deal:
    deals = read_deals(text, variant, passes, deck_order)
    if len(deals) > 1:
        raise Unreadable(Message("There are {number} deals here; give one.", number=len(deals)))
    return deals[0]


def _check_order_words(tokens: list[Token], deck_order: DeckOrder) -> None:
    """Refuses words such as "reversed", unless they follow a label and agree with the setting."""
    significant = [token for token in tokens if token.kind not in ("gap", "filler")]
    for at, token in enumerate(significant):
        label = significant[at - 1].kind if at else None
        if token.kind not in ORDERS or (label, token.kind) == ("layout", "top_first"):
            continue
        if label != "deck" or token.kind == "order":
            raise Unreadable(
                Message(
                    "Line {line}: {word} may change the order of the cards. Leave it out, type "
                    "the rows from the top, and set the deck’s order.",
                    line=token.line,
                    word=quoted(token.text),
                )
            )
        if token.kind.replace("_", "-") != deck_order:
            raise Unreadable(
                Message(
                    "Line {line}: the deck's label says {label}, but the deck "
                    "order is set to {order}.",
                    line=token.line,
                    label=quoted(token.text),
                    order=deck_order,
                )
            )


def _refuse_unknown_words(typed: list[_TypedCard]) -> None:
    """Refuses an unknown word between a deal's cards, as it may be meant as a label."""
    for each in typed[1:]:
        if each.word:
            raise Unreadable(
                Message(
                    "Line {line}: {word} is not a card or a known label. Leave it out, or use "
                    "Layout, Row 1 or Deck.",
                    line=each.word.line,
                    word=quoted(each.word.text),
                )
            )


def _split_into_packs(tokens: list[Token], variant: Variant) -> list[list[_TypedCard]]:
    typed = _cards_among(tokens)
    if not typed:
        detail = Message("There is no deal here: expected 52 cards, such as 7h Td As.")
        raise Unreadable(detail.then(_ignored_words(tokens, [])))
    size = len(variant.pack)
    starts = range(0, len(typed), size)
    for start in starts:
        rest = len(typed) - start
        # A few cards after the last whole deal are that deal's extras, and not another deal.
        end = len(typed) if rest < size * 1.5 else start + size
        if _misfits(typed[start:end], variant):
            faulty = typed[start:] if end == len(typed) else _likeliest_deal(typed[start:], variant)
            raise Unreadable(_pack_error(faulty, variant).then(_ignored_words(tokens, faulty)))
    return [typed[start : start + size] for start in starts]


def _cards_among(tokens: Iterable[Token]) -> list[_TypedCard]:
    typed: list[_TypedCard] = []
    between: list[str] = []
    label = number = word = None
    for token in tokens:
        if token.card:
            new_line = "\n" if typed and typed[-1].line != token.line else ""
            gap = "".join(between) + new_line
            typed.append(_TypedCard(token.card, token.line, gap, label, number, word))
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


def _misfits(typed: Sequence[_TypedCard], variant: Variant) -> int:
    """How many cards are missing or extra."""
    cards, pack = Counter(each.card for each in typed), Counter(variant.pack)
    return (cards - pack).total() + (pack - cards).total()


def _likeliest_deal(typed: list[_TypedCard], variant: Variant) -> list[_TypedCard]:
    """The leading lines that come nearest to one pack, so that an error names the right deal."""
    typed = typed[: 2 * len(variant.pack)]
    ends = [end for end, (a, b) in enumerate(pairwise(typed), start=1) if a.line != b.line]
    return min((typed[:end] for end in [*ends, len(typed)]), key=lambda it: _misfits(it, variant))


def _pack_error(typed: list[_TypedCard], variant: Variant) -> Message:
    where = _lines_of(typed)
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
    facts = {"lines": where, "number": len(typed), "size": len(variant.pack)}
    if len(typed) < len(variant.pack):
        fault = Message("{lines}: the deal has {number} of its {size} cards.", **facts)
    elif len(typed) > len(variant.pack):
        fault = Message("{lines}: the deal has {number} cards, and a pack has {size}.", **facts)
    else:
        fault = Message("{lines}: these {size} cards are not one pack.", **facts)
    return fault.then(
        Message("Missing: {cards}.", cards=_listed(missing)) if missing else None,
        Message("Extra: {cards}.", cards=_listed(extra)) if extra else None,
    )


def _ignored_words(tokens: list[Token], typed: list[_TypedCard]) -> Message | None:
    """Lists the words that were skipped, first those among the cards, which may be typos."""
    lines = {each.line for each in typed}
    words = [token for token in tokens if token.kind == "word"]
    if lines:
        words = [word for word in words if word.line <= max(lines) + 1]
        words.sort(key=lambda word: (word.line not in lines, max(min(lines) - word.line, 0)))
    names = list(dict.fromkeys(quoted(word.text) for word in words))
    return Message("Passed over: {words}.", words=_listed(names)) if names else None


def _listed(names: list[str]) -> Message:
    named, more = names[:MOST_CARDS_NAMED], len(names) - MOST_CARDS_NAMED
    if more > 0:
        return Message("{named:list} and {more} more", named=named, more=more)
    return Message("{named:list}", named=named)


def _lines_of(typed: list[_TypedCard]) -> Message:
    first, last = typed[0].line, typed[-1].line
    if first == last:
        return Message("Line {line}", line=first)
    return Message("Lines {first} to {last}", first=first, last=last)


def _name_of_part(part: int, variant: Variant) -> Message:
    if part + 1 < len(variant.part_sizes):
        return Message("row {row}", row=part + 1)
    return Message("the {deck}", deck=variant.deck_word)


def _split_into_parts(typed: list[_TypedCard], variant: Variant) -> list[list[_TypedCard]]:
    """One pack's cards, by row and then the deck."""
    sizes = variant.part_sizes
    sections = _sections(typed, variant)
    parts: dict[int, list[_TypedCard]] = {}
    unlabelled: list[_TypedCard] = []
    for (part, cards), following in zip(sections, [*sections[1:], None], strict=True):
        if part is None:
            unlabelled += cards
            continue
        name = _name_of_part(part, variant)
        if part in parts:
            raise Unreadable(
                Message("Line {line}: {part} has a second label.", line=cards[0].line, part=name)
            )
        # Extra cards may belong to an unlabelled part, unless an adjacent row's label follows.
        neighbours = [row for row in (part - 1, part + 1) if max(row, part) + 1 < len(sizes)]
        is_closed_off = following is not None and following.part in neighbours
        if len(cards) < sizes[part] or (len(cards) > sizes[part] and is_closed_off):
            raise Unreadable(
                Message(
                    "{lines}: {part} holds {size} of the cards in {game}, but its label is "
                    "followed by {number}.",
                    lines=_lines_of(cards),
                    part=name,
                    size=sizes[part],
                    game=variant.title,
                    number=len(cards),
                )
            )
        parts[part] = cards[: sizes[part]]
        unlabelled += cards[sizes[part] :]
    # If unlabelled cards come first and then a label such as "Layout", those cards are the deck.
    if len(unlabelled) == len(typed) and _has_label(unlabelled[sizes[-1]], "layout"):
        unlabelled = unlabelled[sizes[-1] :] + unlabelled[: sizes[-1]]
    _refuse_other_layouts(unlabelled, variant)
    rest = iter(unlabelled)
    return [parts.get(part) or [next(rest) for _ in range(size)] for part, size in enumerate(sizes)]


def _sections(typed: list[_TypedCard], variant: Variant) -> list[_Section]:
    deck = len(variant.part_sizes) - 1
    labels = [each.label for each in typed]
    if _numbers_are_rows(typed, variant):
        labels = [each.number or each.label for each in typed]
    if _is_title(typed, labels, variant):
        labels[0] = None
    first = _first_number(label for label in labels if label and label.kind in ("row", "number"))
    sections = [_Section(None, [])]
    for each, label in zip(typed, labels, strict=True):
        part = sections[-1].part
        if label and label.kind == "waste":
            raise Unreadable(
                Message(
                    "Line {line}: a deal has no waste. Type it as it was dealt.", line=label.line
                )
            )
        if label and label.kind in ("deck", "layout"):
            part = deck if label.kind == "deck" else None
        elif label and label.number - first <= deck:
            part = label.number - first
        if part != sections[-1].part:
            sections.append(_Section(part, []))
        sections[-1].cards.append(each)
    return sections


def _has_label(typed: _TypedCard, kind: str) -> bool:
    return typed.label is not None and typed.label.kind == kind


def _first_number(labels: Iterable[Token]) -> int:
    """Rows count from 1, or for a programmer from 0."""
    return min([1, *(label.number for label in labels)])


def _numbers_are_rows(typed: list[_TypedCard], variant: Variant) -> bool:
    """Whether "1." and "2." label rows, and not lines or deals: most must have a row's cards."""
    starts = [index for index, each in enumerate(typed) if each.number or each.label]
    numbered = [
        (number, typed[start:end])
        for start, end in pairwise([*starts, len(typed)])
        if (number := typed[start].number)
    ]
    first = _first_number(number for number, _ in numbered)
    sizes = dict(enumerate(variant.part_sizes, start=first))

    def fits(number: Token, cards: list[_TypedCard]) -> bool:
        size = sizes.get(number.number)
        is_deck = number.number == max(sizes)
        return size == len(cards) or (is_deck and size == _line_lengths(cards)[0])

    if 2 * sum(fits(*each) for each in numbered) > len(numbered):
        return True
    for (before, _), (after, _) in pairwise(numbered):
        if first < after.number <= before.number:
            raise Unreadable(
                Message(
                    "Line {line}: the numbers are not in order, and do not fit the rows of {game}. "
                    "Put Row 1 to Row {last} before the rows.",
                    line=after.line,
                    game=variant.title,
                    last=len(sizes) - 1,
                )
            )
    return False


def _is_title(typed: list[_TypedCard], labels: list[Token | None], variant: Variant) -> bool:
    """Whether "Deck" before the first card means the whole pack, and not the cards to turn."""
    if not (labels[0] and labels[0].text.lower() == "deck"):
        return False
    *rows, deck_size = variant.part_sizes
    starts = _offsets_of(tuple(rows), typed)
    if 0 in starts or _has_label(typed[sum(rows)], "deck"):
        return True
    if any(labels[1:]) or starts or _line_lengths(typed) == (deck_size, sum(rows)):
        return False
    raise Unreadable(
        Message(
            "Line {line}: all {count} cards follow the word Deck, so it is not clear where "
            "the layout begins. Leave that word out if the layout comes first, or else put "
            "Layout before the layout.",
            line=typed[0].line,
            count=len(typed),
        )
    )


def _refuse_other_layouts(unlabelled: list[_TypedCard], variant: Variant) -> None:
    """Refuses unlabelled rows whose lengths show another layout, or the deck typed first."""
    own = variant.part_sizes[:-1]
    layouts = [each.part_sizes[:-1] for each in VARIANTS.values()]
    for rows in (_TRI_PEAKS, *layouts, *(layout[::-1] for layout in layouts)):
        offsets = _offsets_of(rows, unlabelled)
        if rows != own and offsets:
            raise Unreadable(
                Message(
                    "{lines}: rows of {typed} cards are another game's layout, or one that is "
                    "upside down. {game} has rows of {sizes} from the top. To type them in another "
                    "order, put Row 1 and so on before each.",
                    lines=_lines_of(unlabelled),
                    typed=list(rows),
                    game=variant.title,
                    sizes=list(own),
                )
            )
        is_deck_first = _line_lengths(unlabelled) == (variant.part_sizes[-1], sum(own))
        if rows == own and (offsets - {0} or is_deck_first):
            raise Unreadable(
                Message(
                    "{lines}: other cards seem to come before the layout. If they are the {deck}, "
                    "put {label} before them.",
                    lines=_lines_of(unlabelled),
                    deck=variant.deck_word,
                    label=variant.deck_word.capitalize(),
                )
            )


def _offsets_of(rows: tuple[int, ...], typed: list[_TypedCard]) -> set[int]:
    """The offsets, in cards, at which the text has rows of these sizes.

    Rows end with their lines, or at anything but the usual gap, such as a slash or a bracket.
    """
    usual = Counter(each.gap for each in typed).most_common(1)
    breaks = [at for at, each in enumerate(typed) if at == 0 or each.gap != usual[0][0]]
    by_gap = tuple(end - start for start, end in pairwise([*breaks, len(typed)]))
    return {
        sum(lengths[:start])
        for lengths in (_line_lengths(typed), by_gap)
        for start in range(len(lengths))
        if lengths[start : start + len(rows)] == rows
    }


def _line_lengths(typed: list[_TypedCard]) -> tuple[int, ...]:
    return tuple(len(list(cards)) for _, cards in groupby(typed, key=lambda each: each.line))
