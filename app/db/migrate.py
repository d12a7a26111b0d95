"""Runs the Alembic migrations, under a lock so that several servers can start at once."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import URL, Connection, func, select
from sqlalchemy.exc import DBAPIError, OperationalError

from app import paths
from app.db.database import DEFAULT_WAIT_SECONDS, Database
from app.errors import StartupError

_ADVISORY_LOCK = 0x4865617274  # any number that no other program on the database uses


def migrate(url: URL, revision: str = "head") -> None:
    with as_startup_errors(url), closing(Database(url)) as database:
        if database.is_sqlite:
            _create_private_file(Path(describe(url)))
            with database.engine.begin() as conn:
                _migrate_sqlite(conn, revision)
        else:
            with database.write() as conn:
                _migrate_postgres(conn, revision)


@contextmanager
def as_startup_errors(url: URL, *, sqlite_url: URL | None = None) -> Iterator[None]:
    """Converts database errors in the block into a one-sentence `StartupError` naming `url`.

    If the block uses two databases, pass `sqlite_url` too, so that SQLite's errors name that one.
    """
    try:
        yield
    except (DBAPIError, OSError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        reason = str(cause).strip().partition("\n")[0].rstrip(".")
        failed = sqlite_url if sqlite_url and isinstance(cause, sqlite3.Error) else url
        raise StartupError(f"Cannot use the database at {describe(failed)}: {reason}.") from error
    except CommandError as error:
        raise StartupError(
            f"The database at {describe(url)} was written by a newer version or another program "
            f"({error})."
        ) from error


def revision_of(url: URL) -> str | None:
    with as_startup_errors(url), closing(Database(url)) as database, database.read() as conn:
        return MigrationContext.configure(conn).get_current_revision()


def is_missing(url: URL) -> bool:
    """Whether the URL names a SQLite file that does not exist, which connecting would create."""
    return url.get_backend_name() == "sqlite" and not Path(describe(url)).is_file()


def describe(url: URL) -> str:
    """Returns the SQLite file's path, or the Postgres URL without its password."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def alembic_config(conn: Connection) -> Config:
    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    return config


def _create_private_file(file: Path) -> None:
    """Creates the SQLite file with mode 0600 if it is missing, as it will hold password hashes.

    SQLite gives its -wal and -shm files the same mode.
    """
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)


def _migrate_postgres(conn: Connection, revision: str) -> None:
    """Migrates under a transaction-scoped advisory lock, which also works through PgBouncer."""
    conn.exec_driver_sql("SET LOCAL lock_timeout = 0")
    conn.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
    encoding = conn.scalar(select(func.current_setting("server_encoding")))
    # Only a new database is rejected, so that an existing site still starts.
    if encoding != "UTF8" and MigrationContext.configure(conn).get_current_revision() is None:
        raise StartupError(
            f"The database at {describe(conn.engine.url)} has the encoding {encoding}, and "
            "players' names need UTF8. Make it with createdb --encoding=UTF8 --template=template0."
        )
    command.upgrade(alembic_config(conn), revision)


def _migrate_sqlite(conn: Connection, revision: str) -> None:
    _turn_on_wal(conn)
    # With foreign keys on, rebuilding a table would cascade and delete its child rows.
    conn.exec_driver_sql("PRAGMA foreign_keys = OFF")
    conn.exec_driver_sql("BEGIN IMMEDIATE")
    before = MigrationContext.configure(conn).get_current_revision()
    command.upgrade(alembic_config(conn), revision)
    changed = MigrationContext.configure(conn).get_current_revision() != before
    if changed and conn.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StartupError("The upgrade would leave rows without their parents, so it was undone.")


def _turn_on_wal(conn: Connection) -> None:
    """Enables WAL mode, with retries: the pragma fails at once if another process is running it."""
    give_up = time.monotonic() + DEFAULT_WAIT_SECONDS
    while True:
        try:
            conn.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except OperationalError as error:
            if "locked" not in str(error.orig) or time.monotonic() >= give_up:
                raise
            time.sleep(0.05)
