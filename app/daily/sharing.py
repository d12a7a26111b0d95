"""A result in words that spoil nothing: no card and no step."""

from datetime import date

from app.daily.attempts import Result
from app.engine.variant import Variant

_SIGNS = {"pyramid": "🔺", "heart": "❤️"}


def share_text(variant: Variant, day: date, par: int | None, result: Result) -> str:
    """The reader adds the link, from the address at which they see the site."""
    against_par = f" (par {par})" if par else ""
    help_taken = "with help" if result.assisted else "no help"
    return (
        f"{_SIGNS[variant.name]} Daily {variant.title}, {day.day} {day:%B %Y}\n"
        f"Won in {result.moves} moves{against_par}, {help_taken}. Can you beat that?"
    )
