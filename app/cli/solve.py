"""`solitaire solve`"""

import json
import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import get_args

import click
from charset_normalizer import from_bytes

from app.cli.common import BadInput, chosen_recipe, passes_option, progress_bar, variant_option
from app.cli.drawing import draw, in_words
from app.deals.recipes import CheckedDeal, Recipe, check
from app.engine.deal import Deal
from app.engine.deal_text import DeckOrder, read_deals
from app.engine.errors import Unreadable
from app.engine.position import start
from app.engine.steps import count_moves
from app.solver.solve import shortest_win
from app.solver.stopping import OutOfTime

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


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
    except Unreadable as error:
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
    # The threshold is off, as a deal is no prose and would be rejected as noise.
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
        return "\n".join([f"Deal {number}: cannot be won", "", *draw(deal), ""])
    line = checked.best_line
    heading = f"Deal {number}: won in {count_moves(line)} moves"
    if checked.par_line:
        heading += ", which is par"
    if checked.kindness is not None:
        heading += f" (kindness {checked.kindness:.3g})"
    return "\n".join([heading, "", *draw(deal), "", *in_words(deal, line), ""])
