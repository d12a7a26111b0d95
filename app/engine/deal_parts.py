"""Assigns the 52 cards of a typed deal to its *parts*: the layout's rows, and last the deck.

Parts are numbered from 0. A label such as "Row 3" or "Stock" says which part the next cards belong
to, and unlabelled cards fill the remaining parts in order. Ambiguous text raises `InvalidInput`.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from app.engine.deal_tokens import Token, TypedCard, line_range
from app.engine.errors import InvalidInput
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Variant

_TRI_PEAKS_ROWS = (3, 6, 9, 10)  # a similar solitaire, whose deals may be pasted by mistake


class _Section(NamedTuple):
    """The cards from one label to the next. `part` is None if they are unlabelled."""

    part: int | None
    cards: list[TypedCard]


def split_into_parts(typed: list[TypedCard], variant: Variant) -> list[list[TypedCard]]:
    """Splits one pack's cards into a list for each row, followed by a list for the deck."""
    sizes = variant.part_sizes
    sections = _split_at_labels(typed, variant)
    parts: dict[int, list[TypedCard]] = {}
    unlabelled: list[TypedCard] = []
    for (part, cards), following in zip(sections, [*sections[1:], None], strict=True):
        if part is None:
            unlabelled += cards
            continue
        name = _name_of_part(part, variant)
        if part in parts:
            raise InvalidInput(
                Message("Line {line}: {part} has a second label.", line=cards[0].line, part=name)
            )
        # Surplus cards after a label are treated as unlabelled. But if the next label is an
        # adjacent row's, no part lies between the two, so the surplus is an error.
        neighbours = [row for row in (part - 1, part + 1) if max(row, part) + 1 < len(sizes)]
        neighbour_follows = following is not None and following.part in neighbours
        if len(cards) < sizes[part] or (len(cards) > sizes[part] and neighbour_follows):
            raise InvalidInput(
                Message(
                    "{lines}: {part} holds {size} of the cards in {game}, but its label is "
                    "followed by {number}.",
                    lines=line_range(cards),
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


def _name_of_part(part: int, variant: Variant) -> Message:
    if part + 1 < len(variant.part_sizes):
        return Message("row {row}", row=part + 1)
    return Message("the {deck}", deck=variant.deck_word)


def _split_at_labels(typed: list[TypedCard], variant: Variant) -> list[_Section]:
    deck = len(variant.part_sizes) - 1
    labels = [each.label for each in typed]
    if _numbers_are_rows(typed, variant):
        labels = [each.number or each.label for each in typed]
    if _deck_label_is_title(typed, labels, variant):
        labels[0] = None
    first = _first_row_number(
        label for label in labels if label and label.kind in ("row", "number")
    )
    sections = [_Section(None, [])]
    for each, label in zip(typed, labels, strict=True):
        part = sections[-1].part
        if label and label.kind == "waste":
            raise InvalidInput(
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


def _has_label(typed: TypedCard, kind: str) -> bool:
    return typed.label is not None and typed.label.kind == kind


def _first_row_number(labels: Iterable[Token]) -> int:
    """Returns the number of the top row: 0 if any label uses 0, else 1."""
    return min([1, *(label.number for label in labels)])


def _numbers_are_rows(typed: list[TypedCard], variant: Variant) -> bool:
    """Whether list numbers such as "1." and "2." label rows, rather than count lines or deals.

    True if most of them are followed by exactly as many cards as that row holds. Otherwise, raises
    `InvalidInput` if the numbers are out of order.
    """
    starts = [index for index, each in enumerate(typed) if each.number or each.label]
    numbered = [
        (number, typed[start:end])
        for start, end in pairwise([*starts, len(typed)])
        if (number := typed[start].number)
    ]
    first = _first_row_number(number for number, _ in numbered)
    sizes = dict(enumerate(variant.part_sizes, start=first))

    def fits(number: Token, cards: list[TypedCard]) -> bool:
        size = sizes.get(number.number)
        is_deck = number.number == max(sizes)
        return size == len(cards) or (is_deck and size == _line_lengths(cards)[0])

    if 2 * sum(fits(*each) for each in numbered) > len(numbered):
        return True
    for (before, _), (after, _) in pairwise(numbered):
        if first < after.number <= before.number:
            raise InvalidInput(
                Message(
                    "Line {line}: the numbers are not in order, and do not fit the rows of {game}. "
                    "Put Row 1 to Row {last} before the rows.",
                    line=after.line,
                    game=variant.title,
                    last=len(sizes) - 1,
                )
            )
    return False


def _deck_label_is_title(
    typed: list[TypedCard], labels: list[Token | None], variant: Variant
) -> bool:
    """Whether "Deck" before the first card is a title for all 52, rather than the deck's label.

    Raises `InvalidInput` if the rest of the text does not settle it.
    """
    if not (labels[0] and labels[0].text.lower() == "deck"):
        return False
    *rows, deck_size = variant.part_sizes
    starts = _row_offsets(tuple(rows), typed)
    if 0 in starts or _has_label(typed[sum(rows)], "deck"):
        return True
    if any(labels[1:]) or starts or _line_lengths(typed) == (deck_size, sum(rows)):
        return False
    raise InvalidInput(
        Message(
            "Line {line}: all {count} cards follow the word Deck, so it is not clear where "
            "the layout begins. Leave that word out if the layout comes first, or else put "
            "Layout before the layout.",
            line=typed[0].line,
            count=len(typed),
        )
    )


def _refuse_other_layouts(unlabelled: list[TypedCard], variant: Variant) -> None:
    """Rejects unlabelled rows that fit another game, are upside down, or follow other cards."""
    own = variant.part_sizes[:-1]
    layouts = [each.part_sizes[:-1] for each in VARIANTS.values()]
    for rows in (_TRI_PEAKS_ROWS, *layouts, *(layout[::-1] for layout in layouts)):
        offsets = _row_offsets(rows, unlabelled)
        if rows != own and offsets:
            raise InvalidInput(
                Message(
                    "{lines}: rows of {typed} cards are another game's layout, or one that is "
                    "upside down. {game} has rows of {sizes} from the top. To type them in another "
                    "order, put Row 1 and so on before each.",
                    lines=line_range(unlabelled),
                    typed=list(rows),
                    game=variant.title,
                    sizes=list(own),
                )
            )
        is_deck_first = _line_lengths(unlabelled) == (variant.part_sizes[-1], sum(own))
        if rows == own and (offsets - {0} or is_deck_first):
            raise InvalidInput(
                Message(
                    "{lines}: other cards seem to come before the layout. If they are the {deck}, "
                    "put {label} before them.",
                    lines=line_range(unlabelled),
                    deck=variant.deck_word,
                    label=variant.deck_word.capitalize(),
                )
            )


def _row_offsets(rows: tuple[int, ...], typed: list[TypedCard]) -> set[int]:
    """Returns each offset, in cards, at which the text has consecutive rows of these sizes.

    Rows may be split by line breaks or by an unusual separator. For example, rows (1, 2) are at
    offset 0 in "Ah / 2c 3c / 4d 5d 6d 7d".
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


def _line_lengths(typed: list[TypedCard]) -> tuple[int, ...]:
    """Returns the number of cards on each line that has any."""
    return tuple(len(list(cards)) for _, cards in groupby(typed, key=lambda each: each.line))
