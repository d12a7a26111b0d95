"""Transactions. Open and close each one inside a single synchronous call: a connection that is
held across an `await` or a dependency starves the pool, and commits after the answer has gone."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite

POOL_SIZE = 16
WAIT_SECONDS = 10
CONNECT_SECONDS = 5
_AFTER_COMMIT = "after_commit"


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgres_engine(url)
        # A lock is fairer and faster than SQLite's own polling for its one writer.
        self._writers_turn = threading.Lock() if self.is_sqlite else nullcontext()

    def read(self) -> Connection:
        """A connection for a `with` block that changes nothing."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that has committed by the time the block is left."""
        callbacks: list[Callable[[], None]] = []
        with self._writers_turn, self.engine.begin() as conn:
            conn.info[_AFTER_COMMIT] = callbacks
            if self.is_sqlite:
                # A deferred BEGIN would fail when a read turns into a write, whatever the timeout.
                conn.exec_driver_sql("BEGIN IMMEDIATE")
            yield conn
        for callback in callbacks:
            callback()

    def close(self) -> None:
        self.engine.dispose()


def after_commit(conn: Connection, callback: Callable[[], None]) -> None:
    """Runs the callback once this `write` transaction has committed, and never if it fails."""
    conn.info[_AFTER_COMMIT].append(callback)


def upsert(conn: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can take an ON CONFLICT clause."""
    return sqlite.insert(table) if conn.dialect.name == "sqlite" else postgresql.insert(table)


def _postgres_engine(url: URL) -> Engine:
    return create_engine(
        url,
        pool_size=POOL_SIZE,
        max_overflow=0,
        pool_timeout=WAIT_SECONDS,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={} if "connect_timeout" in url.query else {"connect_timeout": CONNECT_SECONDS},
    )


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url,
        pool_size=POOL_SIZE,
        max_overflow=0,
        pool_timeout=WAIT_SECONDS,
        hide_parameters=True,
        connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def set_pragmas(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")

    return engine
