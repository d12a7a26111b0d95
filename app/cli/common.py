"""What the commands share: options, the error for bad input, and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from app.deals.recipes import Recipe
from app.engine.errors import Unreadable
from app.engine.variants import VARIANTS, Level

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


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with how much is done, and of how much."""
    with Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        # On a terminal, answers go above the bar. Piped, they must stay on standard output.
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    ) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
