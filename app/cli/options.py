"""The options and the refusal that the commands share."""

import click

from app.deals.recipes import Recipe
from app.engine.errors import Unreadable
from app.engine.variants import VARIANTS
from app.solver.levels import Level

variant_option = click.option(
    "--variant",
    type=click.Choice(list(VARIANTS), case_sensitive=False),
    default="pyramid",
    show_default=True,
    help="The game.",
)
passes_option = click.option(
    "--passes", type=click.Choice([1, 3]), help="Pyramid's passes through the deck.  [default: 3]"
)


class BadInput(click.ClickException):
    """One message and exit status 2, with no usage text around it."""

    exit_code = 2


def chosen_recipe(variant: str, passes: int | None, level: Level | None = None) -> Recipe:
    try:
        return Recipe.practice(VARIANTS[variant], passes, level)
    except Unreadable as error:
        raise BadInput(str(error)) from None
