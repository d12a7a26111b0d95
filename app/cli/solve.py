"""`solitaire solve`: reads deals from a file, and prints how each is won, as text or JSON.

A *line* is a sequence of steps, and *par* is the fewest moves that win. *Kindness* is the chance
that random play wins a Heart deal, as defined in docs/rules.md.
"""

import json
import math
import sys
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import get_args

import click
from charset_normalizer import from_bytes

from app.cli.common import BadInput, chosen_recipe, passes_option, progress_bar, variant_option
from app.deals.recipes import CheckedDeal, Recipe, check
from app.engine.cards import Card
from app.engine.deal import Deal
from app.engine.deal_text import DeckOrder, read_deals
from app.engine.errors import InvalidInput
from app.engine.position import Position, start
from app.engine.rules import apply
from app.engine.steps import DECK, RECYCLE, TURN, Line, Place, Removal, count_moves
from app.losses.wording import explain_unwinnable
from app.solver.solve import shortest_win
from app.solver.stopping import OutOfTime

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_COLUMNS_PER_HALF_CARD = 2
_DECK_CARDS_PER_ROW = 14


@click.command()
@variant_option
@passes_option
@click.option("--par", "wants_par", is_flag=True, help="Find a shortest line. Takes longer.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a deal.")
@click.option(
    "--deck-order",
    type=click.Choice(get_args(DeckOrder), case_sensitive=False),
    default="top-first",
    show_default=True,
    help="Which end of the deck is typed first.",
)
@click.argument("file")
def solve(
    variant: str,
    passes: int | None,
    deck_order: DeckOrder,
    wants_par: bool,
    as_json: bool,
    file: str,
) -> None:
    """Say whether each deal in FILE can be won, and how. FILE may be - for standard input.

    A deal is 52 cards such as 7h, 10d or A♠: the layout row by row, and then the deck.
    Labels such as "Row 3" and "Deck" let the parts come in any order.
    In a JSON line, a number is a slot of the layout counted from 0, d is the deck's face-up card,
    w is the top of the waste, and + joins a pair.
    """
    rules = chosen_recipe(variant, passes)
    try:
        deals = read_deals(_read_text(file), rules.variant, rules.passes, deck_order)
    except InvalidInput as error:
        raise BadInput(str(error)) from None
    with progress_bar("Solving") as show_progress:
        for number, deal in enumerate(deals, start=1):
            checked = check(deal, Recipe(deal.variant, deal.passes))
            if checked and wants_par:
                checked = _with_par(checked, number)
            answer = _as_json(deal, checked) if as_json else _as_text(deal, checked, number)
            print(answer, flush=True)
            show_progress(number, len(deals))


def _with_par(checked: CheckedDeal, number: int) -> CheckedDeal:
    """Adds a shortest winning line, or prints a warning if the search runs out of memory."""
    with suppress(OutOfTime):
        return checked._replace(par_line=shortest_win(start(checked.deal)))
    print(f"Deal {number}: par needs more memory than a search may use.", file=sys.stderr)
    return checked


def _read_text(file: str) -> str:
    try:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        if len(file.split()) >= 52:
            raise BadInput("That is a deal, not a file: pipe it to `solitaire solve -`.") from None
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None
    # The detector's noise threshold is disabled, as a list of cards does not look like prose.
    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf).best()
    if text is None:
        raise BadInput(f"Cannot read {file} as text. Save it as UTF-8.")
    return str(text)


def _as_json(deal: Deal, checked: CheckedDeal | None) -> str:
    line = checked.best_line if checked else None
    answer: dict[str, object] = {
        "winnable": line is not None,
        "moves": count_moves(line) if line else None,
        "line": [str(step) for step in line] if line else None,
    }
    if checked and checked.par_line:
        answer["par"] = answer["moves"]
    if deal.variant.has_kindness:
        answer["kindness"] = checked.kindness if checked else 0.0
    return json.dumps(answer)


def _as_text(deal: Deal, checked: CheckedDeal | None, number: int) -> str:
    if checked is None:
        heading = f"Deal {number}: cannot be won"
        return "\n".join([heading, "", *draw(deal), "", explain_unwinnable(deal), ""])
    line = checked.best_line
    heading = f"Deal {number}: won in {count_moves(line)} moves"
    if checked.par_line:
        heading += ", which is par"
    if checked.kindness is not None:
        heading += f" (kindness {checked.kindness:.3g})"
    return "\n".join([heading, "", *draw(deal), "", *_in_words(deal, line), ""])


def draw(deal: Deal) -> list[str]:
    """Returns the layout and the deck as rows of text."""
    rows: dict[int, str] = {}
    for slot, card in zip(deal.variant.slots, deal.layout, strict=True):
        column = slot.left * _COLUMNS_PER_HALF_CARD
        rows[slot.row] = rows.get(slot.row, "").ljust(column) + _face(card)
    drawing = [f"row {row + 1}  {cards}" for row, cards in rows.items()]
    faces = [_face(card) for card in deal.deck]
    for first in range(0, len(faces), _DECK_CARDS_PER_ROW):
        label = "" if first else deal.variant.deck_word
        drawing.append(f"{label:<7}" + " ".join(faces[first : first + _DECK_CARDS_PER_ROW]))
    return drawing


def _in_words(deal: Deal, line: Line) -> list[str]:
    """Returns a numbered sentence for each step. Consecutive turns share a sentence."""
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
    # In Heart a row can hold two identical cards, so the position in the row is given too.
    return f"row {row + 1}, card {sum(slot.row == row for slot in slots[: place + 1])}"


def _face(card: Card) -> str:
    return str(card).replace("T", "10").rjust(3)
