"""Helpers that the commands share: options, the error for bad input, and a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from app.deals.recipes import Recipe
from app.engine.errors import InvalidInput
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
    """An input error, which prints its message without usage text and exits with status 2."""

    exit_code = 2


def chosen_recipe(variant: str, passes: int | None, level: Level | None = None) -> Recipe:
    """Returns the kind of deal that the options ask for. Raises `BadInput` if they conflict."""
    try:
        return Recipe.practice(VARIANTS[variant], passes, level)
    except InvalidInput as error:
        raise BadInput(str(error)) from None


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Shows a progress bar if stderr is a terminal. Yields an `update(done, total)` function."""
    with Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        # On a terminal, output is printed above the bar. When piped, it must stay on stdout.
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    ) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
