"""Copies every row from SQLite to Postgres."""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection, Table, func, insert, select, text

from app.errors import StartupError

_BATCH_ROWS = 2000

OnProgress = Callable[[int, int], None]  # rows copied, and rows in all


def transfer(
    source: Connection, target: Connection, tables: Sequence[Table], on_progress: OnProgress
) -> int:
    """The number of rows. Parents come before their children in `tables`; the caller commits."""
    names = ", ".join(f'"{table.name}"' for table in tables)
    # No server may slip a row in between the check that it is empty and the commit.
    target.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))
    if used := [table.name for table in tables if _count(target, table)]:
        raise StartupError(
            f"The Postgres database already has rows in {used[0]}. Copy into an empty one, "
            "before any server has used it."
        )
    # One snapshot, whatever a server writes meanwhile.
    source.exec_driver_sql("BEGIN")
    total = sum(_count(source, table) for table in tables)
    copied = 0
    for table in tables:
        for rows in source.execute(select(table)).mappings().partitions(_BATCH_ROWS):
            target.execute(insert(table), [dict(row) for row in rows])
            copied += len(rows)
            on_progress(copied, total)
    # SQLite remembers the highest id ever given, which may be that of a deleted row.
    for name, highest in source.exec_driver_sql("SELECT name, seq FROM sqlite_sequence WHERE seq"):
        target.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), highest)))
    return copied


def _count(conn: Connection, table: Table) -> int:
    return conn.execute(select(func.count()).select_from(table)).scalar_one()
