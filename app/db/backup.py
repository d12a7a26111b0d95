"""Backs up a live SQLite database, and copies a SQLite database into Postgres."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, func, insert, select, text

from app.errors import StartupError

_BATCH_ROWS = 2000

OnProgress = Callable[[int, int], None]  # called with the rows copied so far, and the total


def back_up(source: Path, target: Path) -> None:
    """Copies a live SQLite database to a new file.

    The copy is written to a temporary folder, checked, and then renamed to `target`.
    """
    if target.exists():
        raise StartupError(f"{target} exists already, and is left as it is. Name a new file.")
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            draft = Path(folder, target.name)
            with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
                # Copied in a single step, as an incremental backup restarts after every write.
                live.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                [verdict] = copy.execute("PRAGMA quick_check").fetchone()
            if verdict != "ok":
                raise StartupError(f"The database at {source} is damaged: {verdict}.")
            draft.chmod(0o600)  # the file holds password hashes
            draft.rename(target)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise StartupError(f"Cannot back {source} up to {target}: {reason}.") from error


def transfer(
    source: Connection, target: Connection, tables: Sequence[Table], on_progress: OnProgress
) -> int:
    """Copies every row from SQLite to Postgres, and returns the count. The caller commits.

    `tables` must be in foreign key order, parents first.
    """
    names = ", ".join(f'"{table.name}"' for table in tables)
    # Blocks other writers from the check that the tables are empty until the commit.
    target.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))
    if used := [table.name for table in tables if _count(target, table)]:
        raise StartupError(
            f"The Postgres database already has rows in {used[0]}. Copy into an empty one, "
            "before any server has used it."
        )
    # Reads one consistent snapshot, even if a server is still writing.
    source.exec_driver_sql("BEGIN")
    total = sum(_count(source, table) for table in tables)
    copied = 0
    for table in tables:
        for rows in source.execute(select(table)).mappings().partitions(_BATCH_ROWS):
            target.execute(insert(table), [dict(row) for row in rows])
            copied += len(rows)
            on_progress(copied, total)
    # Sets Postgres's sequences from SQLite's counters, so that deleted rows' ids are not reused.
    for name, highest in source.exec_driver_sql("SELECT name, seq FROM sqlite_sequence WHERE seq"):
        target.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), highest)))
    return copied


def _count(conn: Connection, table: Table) -> int:
    return conn.execute(select(func.count()).select_from(table)).scalar_one()
