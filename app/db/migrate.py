"""Brings a database up to date. Any number of servers may try at once."""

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
from app.db.database import COMMANDS_WAIT_SECONDS, Database
from app.errors import StartupError

_ADVISORY_LOCK = 0x4865617274  # any number that no other program on the database uses


def migrate(url: URL, revision: str = "head") -> None:
    with explaining(url), closing(Database(url)) as database:
        if database.is_sqlite:
            _create_private_file(Path(describe(url)))
            with database.engine.begin() as conn:
                _migrate_sqlite(conn, revision)
        else:
            with database.write() as conn:
                _migrate_postgres(conn, revision)


@contextmanager
def explaining(url: URL, *, sqlite_url: URL | None = None) -> Iterator[None]:
    """Turns a database's failure into one sentence. `sqlite_url` is for work on two at once."""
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
    with explaining(url), closing(Database(url)) as database, database.read() as conn:
        return MigrationContext.configure(conn).get_current_revision()


def is_missing(url: URL) -> bool:
    """Whether it names a SQLite file that is not there. Opening that would make an empty one."""
    return url.get_backend_name() == "sqlite" and not Path(describe(url)).is_file()


def describe(url: URL) -> str:
    """The database's address, without its password."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def alembic_config(conn: Connection) -> Config:
    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    return config


def _create_private_file(file: Path) -> None:
    """It will hold password hashes. SQLite gives its -wal and -shm files the same mode."""
    if not file.exists():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)


def _migrate_postgres(conn: Connection, revision: str) -> None:
    """The settings and the lock all end with the transaction, so a pooler may be in between."""
    conn.exec_driver_sql("SET LOCAL lock_timeout = 0")
    conn.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
    encoding = conn.scalar(select(func.current_setting("server_encoding")))
    # A database that is already in use must still open.
    if encoding != "UTF8" and MigrationContext.configure(conn).get_current_revision() is None:
        raise StartupError(
            f"The database at {describe(conn.engine.url)} has the encoding {encoding}, and "
            "players' names need UTF8. Make it with createdb --encoding=UTF8 --template=template0."
        )
    command.upgrade(alembic_config(conn), revision)


def _migrate_sqlite(conn: Connection, revision: str) -> None:
    _turn_on_wal(conn)
    # With foreign keys on, rebuilding a table would silently delete its cascading children.
    conn.exec_driver_sql("PRAGMA foreign_keys = OFF")
    conn.exec_driver_sql("BEGIN IMMEDIATE")
    before = MigrationContext.configure(conn).get_current_revision()
    command.upgrade(alembic_config(conn), revision)
    changed = MigrationContext.configure(conn).get_current_revision() != before
    if changed and conn.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StartupError("The upgrade would leave rows without their parents, so it was undone.")


def _turn_on_wal(conn: Connection) -> None:
    """Retries, because this pragma fails at once if another process is running it too."""
    give_up = time.monotonic() + COMMANDS_WAIT_SECONDS
    while True:
        try:
            conn.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except OperationalError as error:
            if "locked" not in str(error.orig) or time.monotonic() >= give_up:
                raise
            time.sleep(0.05)
