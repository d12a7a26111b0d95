"""`solitaire players`: the operator's commands for one player."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import click
from sqlalchemy import Connection

from app.accounts import operator
from app.cli.common import BadInput
from app.clock import system_clock
from app.db.database import Database
from app.db.migrate import describe, explaining, is_missing, migrate
from app.errors import Problem, StartupError
from app.settings import load_settings

_DEFAULT_ADDRESS = "http://127.0.0.1:8000"


class _PlayerId(click.IntRange):
    name = "id; `solitaire players find` gives a name's"


player_argument = click.argument("player", type=_PlayerId(1, 2**63 - 1))


@contextmanager
def _transaction() -> Iterator[Connection]:
    url = load_settings().database_url
    if is_missing(url):
        raise StartupError(f"There is no database at {describe(url)}. Set SOLITAIRE_DATABASE_URL.")
    migrate(url)
    try:
        with explaining(url), closing(Database(url)) as database, database.write() as conn:
            yield conn
    except Problem as problem:
        raise BadInput(problem.detail) from None


@click.group()
def players() -> None:
    """Find, rename, hide or help a player. PLAYER is the id that `find` prints."""


@players.command()
@click.argument("text")
def find(text: str) -> None:
    """List players by part of their name, or by their address."""
    with _transaction() as conn:
        found = operator.find(conn, text)
    if not found:
        raise click.ClickException("No player matches.")
    for player in found:
        kind = "account" if player.signed_up_at else "guest"
        listing = "hidden" if player.hidden else "listed"
        click.echo(f"{player.id}\t{player.name}\t{kind}\t{listing}\t{player.email or '-'}")
    if len(found) == operator.MOST_FOUND:
        click.echo(f"Only the first {operator.MOST_FOUND} are shown.", err=True)


@players.command()
@player_argument
@click.argument("name")
def rename(player: int, name: str) -> None:
    """Change a player's name, which is also what they sign in with."""
    with _transaction() as conn:
        name = operator.rename(conn, player, name)
    click.echo(f"Player {player} is now {name}.")


@players.command()
@player_argument
def hide(player: int) -> None:
    """Take a player off all leaderboards. Their games and streak go on."""
    with _transaction() as conn:
        name = operator.set_hidden(conn, player, is_hidden=True).name
    click.echo(f"{name} is hidden from the leaderboards.")


@players.command()
@player_argument
def show(player: int) -> None:
    """Put a hidden player back on the leaderboards."""
    with _transaction() as conn:
        name = operator.set_hidden(conn, player, is_hidden=False).name
    click.echo(f"{name} is on the leaderboards.")


@players.command("reset-link")
@player_argument
def reset_link(player: int) -> None:
    """Print a link that sets a new password, once, within 24 hours."""
    with _transaction() as conn:
        address = load_settings().public_url
        link = operator.reset_link(conn, player, system_clock(), address or _DEFAULT_ADDRESS)
    click.echo(link)
    if address is None:
        click.echo("If the site is at another address, set SOLITAIRE_PUBLIC_URL.", err=True)
