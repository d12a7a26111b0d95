"""A deal and its steps, as text for a terminal."""

from itertools import groupby

from app.engine.cards import Card
from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply
from app.engine.steps import DECK, RECYCLE, TURN, Line, Place, Removal

_HALF_CARD = 2  # columns
_DECK_CARDS_A_LINE = 14


def draw(deal: Deal) -> list[str]:
    rows: dict[int, str] = {}
    for slot, card in zip(deal.variant.slots, deal.layout, strict=True):
        rows[slot.row] = rows.get(slot.row, "").ljust(slot.left * _HALF_CARD) + _face(card)
    faces = [_face(card) for card in deal.deck]
    return [
        *(f"row {row + 1}  {cards}" for row, cards in rows.items()),
        *(
            f"{'' if first else deal.variant.deck_word:<7}"
            + " ".join(faces[first : first + _DECK_CARDS_A_LINE])
            for first in range(0, len(faces), _DECK_CARDS_A_LINE)
        ),
    ]


def in_words(deal: Deal, line: Line) -> list[str]:
    """A sentence a step, numbered by its move. Turns in a row share one."""
    position = start(deal)
    moves = 0
    sentences = []
    for step, repeats in groupby(line):
        count = len(list(repeats))
        if step is TURN:
            numbers = f"{moves + 1}" if count == 1 else f"{moves + 1}-{moves + count}"
            sentences.append(f"{numbers:>5}  Turn {'a card' if count == 1 else f'{count} cards'}.")
        for _ in range(count):
            moves += step is not RECYCLE
            if isinstance(step, Removal):
                sentences.append(f"{moves:>5}  {_removal_in_words(position, step)}")
            elif step is RECYCLE:
                sentences.append(f"{'':>5}  Recycle the waste.")
            position = apply(position, step)
    return sentences


def _removal_in_words(position: Position, step: Removal) -> str:
    cards = dict(position.free_cards())
    named = [f"the {cards[place].name} ({_where(position, place)})" for place in step.places]
    return f"Take {named[0]}." if len(named) == 1 else f"Pair {named[0]} with {named[1]}."


def _where(position: Position, place: Place) -> str:
    if not isinstance(place, int):
        return "deck" if place == DECK else "waste"
    slots = position.deal.variant.slots
    row = slots[place].row
    # One rank can lie twice in a row of Heart, so the row alone would not do.
    return f"row {row + 1}, card {sum(slot.row == row for slot in slots[: place + 1])}"


def _face(card: Card) -> str:
    return str(card).replace("T", "10").rjust(3)
