"""`solitaire deal`: prints random winnable deals."""

from random import SystemRandom
from typing import get_args

import click

from app.cli.common import chosen_recipe, passes_option, variant_option
from app.deals.recipes import check
from app.engine.deal import Deal
from app.engine.variants import Level


@click.command()
@variant_option
@passes_option
@click.option(
    "--level",
    type=click.Choice(get_args(Level), case_sensitive=False),
    help="Not with one pass.  [default: any for Pyramid, easy for Heart]",
)
@click.option("--count", type=click.IntRange(min=1), default=1, help="How many.  [default: 1]")
def deal(variant: str, passes: int | None, level: Level | None, count: int) -> None:
    """Print random winnable deals, one per line."""
    recipe = chosen_recipe(variant, passes, level)
    rng = SystemRandom()
    while count:
        shuffle = Deal.shuffled(recipe.variant, recipe.passes, rng)
        if check(shuffle, recipe):
            click.echo(shuffle)
            count -= 1
