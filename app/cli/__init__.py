"""The `solitaire` command.

Every solver process imports this package again, so the web stack is imported only to serve.
"""

import click

from app.cli.deal import deal
from app.cli.serve import serve
from app.cli.solve import solve


@click.group(
    commands=[serve, solve, deal], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="heart-and-pyramid")
def main() -> None:
    """Heart & Pyramid: two solitaire games, with only winnable deals."""
