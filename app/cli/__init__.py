"""The `solitaire` command."""

from pkgutil import resolve_name

import click

from app.errors import StartupError

_COMMANDS = ("serve", "solve", "deal", "players", "db")


class _LazyGroup(click.Group):
    """A command group that imports a subcommand only when it is needed.

    Each solver subprocess imports this package again, and should not load the web stack.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"app.cli.{cmd_name}:{cmd_name}") if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except StartupError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="heart-and-pyramid")
def main() -> None:
    """Heart & Pyramid: two solitaire games, with only winnable deals."""
