"""`solitaire players`: the operator's commands for one player."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from app.accounts.operator import MOST_FOUND, Operator, find, recent_results
from app.cli.common import BadInput
from app.clock import system_clock
from app.db.database import Database
from app.db.migrate import describe, explaining, is_missing, migrate
from app.errors import Problem, StartupError
from app.moderation.service import reported_players
from app.settings import load_settings

_DEFAULT_ADDRESS = "http://127.0.0.1:8000"


class _PlayerId(click.IntRange):
    name = "id; `solitaire players find` gives a name's"


player_argument = click.argument("player", type=_PlayerId(1, 2**63 - 1))
result_argument = click.argument("result", type=click.IntRange(1, 2**63 - 1))


@contextmanager
def _operator() -> Iterator[Operator]:
    url = load_settings().database_url
    if is_missing(url):
        raise StartupError(f"There is no database at {describe(url)}. Set SOLITAIRE_DATABASE_URL.")
    migrate(url)
    try:
        with explaining(url), closing(Database(url)) as database, database.write() as conn:
            yield Operator(conn, system_clock())
    except Problem as problem:
        raise BadInput(problem.detail) from None


@click.group()
def players() -> None:
    """Look after players and hosts. PLAYER is the id that `find` prints."""


@players.command("find")
@click.argument("text")
def find_players(text: str) -> None:
    """List players by part of their name, or by their address."""
    with _operator() as operator:
        found = find(operator.conn, text, by_address=True)
    if not found:
        raise click.ClickException("No player matches.")
    for player in found:
        kind = "account" if player.signed_up_at else "guest"
        listing = "hidden" if player.hidden else "listed"
        click.echo(f"{player.id}\t{player.name}\t{kind}\t{listing}\t{player.email or '-'}")
    if len(found) == MOST_FOUND:
        click.echo(f"Only the first {MOST_FOUND} are shown.", err=True)


@players.command()
@player_argument
@click.argument("name")
def rename(player: int, name: str) -> None:
    """Change a player's name, which is also what they sign in with."""
    with _operator() as operator:
        name = operator.rename(player, name)
    click.echo(f"Player {player} is now {name}.")


@players.command()
@player_argument
def hide(player: int) -> None:
    """Take a player off all leaderboards. Their games and streak go on."""
    with _operator() as operator:
        name = operator.set_hidden(player, is_hidden=True).name
    click.echo(f"{name} is hidden from the leaderboards.")


@players.command()
@player_argument
def show(player: int) -> None:
    """Put a hidden player back on the leaderboards."""
    with _operator() as operator:
        name = operator.set_hidden(player, is_hidden=False).name
    click.echo(f"{name} is on the leaderboards.")


@players.command("reset-link")
@player_argument
def reset_link(player: int) -> None:
    """Print a link that sets a new password, once, within 24 hours."""
    with _operator() as operator:
        address = load_settings().public_url
        link = operator.reset_link(player, address or _DEFAULT_ADDRESS)
    click.echo(link)
    if address is None:
        click.echo("If the site is at another address, set SOLITAIRE_PUBLIC_URL.", err=True)


@players.command()
@player_argument
def promote(player: int) -> None:
    """Give an account the host's page, at /host. This cancels its outstanding links."""
    with _operator() as operator:
        name = operator.set_host(player, is_host=True).name
    click.echo(f"{name} is a host.")


@players.command()
@player_argument
def demote(player: int) -> None:
    """Take the host's page away from an account."""
    with _operator() as operator:
        name = operator.set_host(player, is_host=False).name
    click.echo(f"{name} is not a host.")


@players.command()
def reports() -> None:
    """List the players whose names are reported, with the number of reports."""
    with _operator() as operator:
        for each in reported_players(operator.conn):
            click.echo(f"{each.player_id}\t{each.name}\t{each.reports}")


@players.command()
@player_argument
def dismiss(player: int) -> None:
    """Delete the reports of a player's name."""
    with _operator() as operator:
        name = operator.dismiss_reports(player).name
    click.echo(f"The reports of {name} are dismissed.")


@players.command()
@player_argument
def results(player: int) -> None:
    """List a player's recent daily results: id, date, game, moves, seconds, and any void."""
    with _operator() as operator:
        for each in recent_results(operator.conn, player):
            figures = f"{each.moves}\t{each.played_ms // 1000}\t{'void' if each.void else '-'}"
            click.echo(f"{each.id}\t{each.day}\t{each.variant}\t{figures}")


@players.command()
@player_argument
@result_argument
def void(player: int, result: int) -> None:
    """Take one of a player's results off the boards. It still counts for their streak."""
    with _operator() as operator:
        operator.set_void(player, result, is_void=True)
    click.echo(f"Result {result} is void.")


@players.command()
@player_argument
@result_argument
def restore(player: int, result: int) -> None:
    """Put a void result back."""
    with _operator() as operator:
        operator.set_void(player, result, is_void=False)
    click.echo(f"Result {result} is restored.")
