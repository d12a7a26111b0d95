"""`solitaire players`: commands to find and moderate players, and to appoint hosts (moderators)."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from app.accounts.operator import MAX_MATCHES, Operator, find, recent_results
from app.cli.common import BadInput
from app.clock import system_clock
from app.db.database import Database
from app.db.migrate import as_startup_errors, describe, is_missing, migrate
from app.errors import Problem, StartupError
from app.moderation.service import reported_players
from app.settings import load_settings

_DEFAULT_ADDRESS = "http://127.0.0.1:8000"


class _PlayerId(click.IntRange):
    # click shows this in its error: "'Ann' is not a valid id; ...".
    name = "id; `solitaire players find` gives a name's"


player_argument = click.argument("player", type=_PlayerId(1, 2**63 - 1))
result_argument = click.argument("result", type=click.IntRange(1, 2**63 - 1))


@contextmanager
def _operator() -> Iterator[Operator]:
    """Migrates the database, and yields an `Operator` inside one write transaction."""
    url = load_settings().database_url
    if is_missing(url):
        raise StartupError(f"There is no database at {describe(url)}. Set SOLITAIRE_DATABASE_URL.")
    migrate(url)
    try:
        with as_startup_errors(url), closing(Database(url)) as database, database.write() as conn:
            yield Operator(conn, system_clock())
    except Problem as problem:
        raise BadInput(problem.detail) from None


@click.group()
def players() -> None:
    """Manage players and hosts (moderators). PLAYER is the id that `find` prints."""


@players.command("find")
@click.argument("text")
def find_players(text: str) -> None:
    """List players by part of their name, or by their email address."""
    with _operator() as operator:
        found = find(operator.conn, text, by_email=True)
    if not found:
        raise click.ClickException("No player matches.")
    for player in found:
        kind = "account" if player.signed_up_at else "guest"
        listing = "hidden" if player.hidden else "listed"
        click.echo(f"{player.id}\t{player.name}\t{kind}\t{listing}\t{player.email or '-'}")
    if len(found) == MAX_MATCHES:
        click.echo(f"Only the first {MAX_MATCHES} are shown.", err=True)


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
    """Take a player off all leaderboards. Their games and streak are unaffected."""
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
    """Print a single-use password reset link, valid for 24 hours."""
    with _operator() as operator:
        address = load_settings().public_url
        link = operator.reset_link(player, address or _DEFAULT_ADDRESS)
    click.echo(link)
    if address is None:
        click.echo("If the site is at another address, set SOLITAIRE_PUBLIC_URL.", err=True)


@players.command()
@player_argument
def promote(player: int) -> None:
    """Make an account a host, who can moderate at /host. This revokes its unused links."""
    with _operator() as operator:
        name = operator.set_host(player, is_host=True).name
    click.echo(f"{name} is a host.")


@players.command()
@player_argument
def demote(player: int) -> None:
    """Remove an account's host role."""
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
    """List a player's recent daily results: id, date, game, moves, seconds, and whether void."""
    with _operator() as operator:
        for each in recent_results(operator.conn, player):
            figures = f"{each.moves}\t{each.played_ms // 1000}\t{'void' if each.void else '-'}"
            click.echo(f"{each.id}\t{each.day}\t{each.variant}\t{figures}")


@players.command()
@player_argument
@result_argument
def void(player: int, result: int) -> None:
    """Take one of a player's results off the leaderboards. It still counts for their streak."""
    with _operator() as operator:
        operator.set_void(player, result, is_void=True)
    click.echo(f"Result {result} is void.")


@players.command()
@player_argument
@result_argument
def restore(player: int, result: int) -> None:
    """Put a void result back on the leaderboards."""
    with _operator() as operator:
        operator.set_void(player, result, is_void=False)
    click.echo(f"Result {result} is restored.")
