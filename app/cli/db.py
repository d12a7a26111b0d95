"""`solitaire db`: upgrades, backs up and copies the database."""

from contextlib import closing
from pathlib import Path

import click
from sqlalchemy import URL

import app.services  # noqa: F401 - importing the features declares their tables
from app.cli.common import BadInput, progress_bar
from app.db.backup import back_up, transfer
from app.db.database import Database
from app.db.migrate import as_startup_errors, describe, is_missing, migrate, revision_of
from app.db.schema import metadata
from app.errors import StartupError
from app.settings import POSTGRES_URL_FORMAT, load_settings, read_postgres_url


@click.group()
def db() -> None:
    """Upgrade, back up or move the database that SOLITAIRE_DATABASE_URL names."""


@db.command()
def upgrade() -> None:
    """Bring the database up to date. `serve` does this too."""
    url = load_settings().database_url
    is_new = is_missing(url) or revision_of(url) is None
    migrate(url)
    outcome = "is new and empty" if is_new else "is up to date"
    click.echo(f"The database at {describe(url)} {outcome}, at revision {revision_of(url)}.")


@db.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Copy the SQLite database to a new FILE. The server may keep running."""
    url = _sqlite_source("Back Postgres up with pg_dump.")
    back_up(Path(describe(url)), file)
    click.echo(f"{file} holds a checked copy of {describe(url)}.")


@db.command()
@click.argument("postgres_url")
def copy(postgres_url: str) -> None:
    """Copy everything from the SQLite database into an empty Postgres one.

    Stop the server first, or games played during the copy are left out. The copy is atomic.
    """
    target_url = _postgres_url(postgres_url)
    source_url = _sqlite_source("Set it to the SQLite file to copy from.")
    migrate(source_url)
    migrate(target_url)
    with (
        closing(Database(source_url)) as sqlite,
        closing(Database(target_url)) as postgres,
        as_startup_errors(target_url, sqlite_url=source_url),
        sqlite.read() as source,
        postgres.write() as target,
        progress_bar("Copying rows") as show_progress,
    ):
        rows = transfer(source, target, metadata.sorted_tables, show_progress)
    click.echo(f"Copied {rows:,} rows to {describe(target_url)}.")
    click.echo("To use it, set SOLITAIRE_DATABASE_URL to that database.")


def _sqlite_source(advice: str) -> URL:
    """Returns the configured SQLite database's URL. `advice` ends the error if it is Postgres."""
    url = load_settings().database_url
    if url.get_backend_name() != "sqlite":
        raise StartupError(f"SOLITAIRE_DATABASE_URL names a Postgres database. {advice}")
    if is_missing(url) or revision_of(url) is None:
        raise StartupError(f"There is no database of this site at {describe(url)}.")
    return url


def _postgres_url(typed: str) -> URL:
    try:
        return read_postgres_url(typed)
    except ValueError:
        raise BadInput(f"POSTGRES_URL must be like {POSTGRES_URL_FORMAT}.") from None
