"""A progress bar for long work. It is drawn on standard error, and only on a terminal."""

import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

Item = TypeVar("Item")


def tracked(items: Sequence[Item], description: str) -> Iterator[Item]:
    with Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        # On a terminal, answers go above the bar. Piped, they must stay on standard output.
        redirect_stdout=sys.stdout.isatty(),
        disable=len(items) < 2 or not sys.stderr.isatty(),
    ) as progress:
        yield from progress.track(items, description=description)
