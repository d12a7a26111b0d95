"""Brings a database up to date. Any number of servers may try at once."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import URL, Connection, func, select
from sqlalchemy.exc import DBAPIError

from app import paths
from app.db.database import Database
from app.errors import StartupError

_ADVISORY_LOCK = 0x4865617274  # any number that no other program on the database uses


def migrate(url: URL, revision: str = "head") -> None:
    with explaining(url), closing(Database(url)) as database:
        if database.is_sqlite:
            Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
        with database.engine.begin() as conn:
            if database.is_sqlite:
                _migrate_sqlite(conn, revision)
            else:
                conn.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
                command.upgrade(alembic_config(conn), revision)


@contextmanager
def explaining(url: URL) -> Iterator[None]:
    """Turns a database's failure into one sentence for the operator."""
    try:
        yield
    except (DBAPIError, OSError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        reason = str(cause).strip().partition("\n")[0].rstrip(".")
        raise StartupError(f"Cannot use the database at {describe(url)}: {reason}.") from error
    except CommandError as error:
        raise StartupError(
            f"The database at {describe(url)} was written by a newer version or another program "
            f"({error})."
        ) from error


def revision_of(url: URL) -> str | None:
    with explaining(url), closing(Database(url)) as database, database.read() as conn:
        return MigrationContext.configure(conn).get_current_revision()


def describe(url: URL) -> str:
    """The database's address, without its password."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def alembic_config(conn: Connection) -> Config:
    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    return config


def _migrate_sqlite(conn: Connection, revision: str) -> None:
    conn.exec_driver_sql("PRAGMA journal_mode = WAL")
    # With foreign keys on, rebuilding a table would silently delete its cascading children.
    conn.exec_driver_sql("PRAGMA foreign_keys = OFF")
    conn.exec_driver_sql("BEGIN IMMEDIATE")
    before = MigrationContext.configure(conn).get_current_revision()
    command.upgrade(alembic_config(conn), revision)
    changed = MigrationContext.configure(conn).get_current_revision() != before
    if changed and conn.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StartupError("The upgrade would leave rows without their parents, so it was undone.")
