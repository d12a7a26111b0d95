"""`solitaire solve`"""

import codecs
import json
import sys
from pathlib import Path

import click

from app.cli.options import BadInput, chosen_recipe, passes_option, variant_option
from app.deals.recipes import CheckedDeal, Recipe, check, has_levels
from app.engine.deal_text import read_deals
from app.engine.errors import Unreadable
from app.engine.steps import count_moves, format_line
from app.engine.variant import Variant


@click.command()
@variant_option
@passes_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a deal.")
@click.argument("file")
def solve(variant: str, passes: int | None, as_json: bool, file: str) -> None:
    """Say whether each deal in FILE can be won, and how. FILE may be - for standard input.

    A deal is 52 cards such as 7h, 10d or A♠: the layout row by row, and then the deck.
    In an answer, a number is a slot of the layout counted from 0, d is the deck's face-up card,
    w is the top of the waste, and + joins a pair.
    """
    rules = chosen_recipe(variant, passes)
    try:
        deals = read_deals(_read_text(file), rules.variant, rules.passes)
    except Unreadable as error:
        raise BadInput(str(error)) from None
    for number, deal in enumerate(deals, start=1):
        checked = check(deal, Recipe(deal.variant, deal.passes))
        click.echo(_as_json(checked, deal.variant) if as_json else _in_words(checked, number))


def _read_text(file: str) -> str:
    try:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        if len(file.split()) >= 52:
            raise Unreadable(
                "That is a deal, not a file: pipe it to `solitaire solve -`."
            ) from None
        raise Unreadable(f"Cannot read {file}: {error.strerror}.") from None
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return content.decode()
    except UnicodeDecodeError:
        # Older Windows programs save no-break spaces and accented comments this way.
        return content.decode("cp1252", errors="replace")


def _as_json(checked: CheckedDeal | None, variant: Variant) -> str:
    answer: dict[str, object] = {
        "winnable": checked is not None,
        "moves": count_moves(checked.winning_line) if checked else None,
        "line": [str(step) for step in checked.winning_line] if checked else None,
    }
    if has_levels(variant):
        answer["kindness"] = checked.kindness if checked else 0.0
    return json.dumps(answer)


def _in_words(checked: CheckedDeal | None, number: int) -> str:
    if checked is None:
        return f"Deal {number}: cannot be won"
    kindness = "" if checked.kindness is None else f" (kindness {checked.kindness:.3g})"
    line = checked.winning_line
    return f"Deal {number}: won in {count_moves(line)} moves{kindness}\n  {format_line(line)}"
