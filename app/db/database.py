"""The database's connections, transactions and row locks.

Open and close each transaction inside one synchronous call. A connection that is held across an
`await` or by a dependency starves the pool, and commits after the response has gone.
"""

import selectors
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import lru_cache
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, Engine, RowMapping, Select, Table, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, DisconnectionError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as WaitTimeout

from app.db.postgres import Connector
from app.errors import StartupError
from app.settings import USUAL_POOL_SIZE

COMMANDS_WAIT_SECONDS = 60  # for SQLite's one writer, when there is no deadline
_MOST_WAITS = 3
_LEAST_PROGRESS = 20  # writes that end during one wait
_OLDEST_SQLITE = (3, 35)  # the first with RETURNING
# The default one costs three more system calls, and `select` cannot take every file number.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_AFTER_COMMIT = "after_commit"
_LAST_LOCKED = "last_locked"
# Rows of these tables are locked in this order, against deadlocks. Any other row that players
# share, such as a leaderboard's counts, is updated only after its player's lock.
LOCK_ORDER = ("players", "games", "challenges", "leagues", "rooms", "puzzles")

# Postgres's refusal to write when it is read-only is an `InternalError`.
DATABASE_FAILURES = (OperationalError, InternalError, WaitTimeout)

_STATES = {
    "25006": "read-only",
    "53100": "full",
    "SQLITE_READONLY": "read-only",
    "SQLITE_FULL": "full",
}


class Database:
    """A pool of connections. They are in autocommit, so only `write` begins a transaction.

    Any one wait, for a connection, a lock, a query or a commit, fails after `timeout` seconds.
    """

    def __init__(
        self, url: URL, *, timeout: float | None = None, pool_size: int = USUAL_POOL_SIZE
    ) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.timeout = timeout
        self._queue_seconds = timeout or COMMANDS_WAIT_SECONDS
        pooling = {"pool_size": pool_size, "max_overflow": 0, "pool_timeout": self._queue_seconds}
        self._resources = ExitStack()
        if self.is_sqlite:
            self.engine = _sqlite_engine(url, self._queue_seconds, pooling)
            # A deferred BEGIN would fail when a read turns into a write, whatever the timeout.
            self._begin = "BEGIN IMMEDIATE"
        else:
            connector = self._resources.enter_context(closing(Connector(url, timeout)))
            self.engine = _postgres_engine(url, connector, pooling)
            # Behind a pooler a setting lasts only for a transaction.
            self._begin = f"BEGIN; SET LOCAL {connector.timeout_setting}"
        self._resources.callback(self.engine.dispose)
        self._writer = threading.Lock()
        self._writes_ended = 0

    def read(self) -> Connection:
        """A connection for a `with` block that changes nothing."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that has committed by the time the block is left."""
        callbacks: list[Callable[[], None]] = []
        with self._write_lock() if self.is_sqlite else nullcontext(), self.engine.begin() as conn:
            conn.exec_driver_sql(self._begin)
            conn.info[_AFTER_COMMIT] = callbacks
            conn.info[_LAST_LOCKED] = 0
            yield conn
        for callback in callbacks:
            callback()

    def close(self) -> None:
        self._resources.close()

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        """SQLite has one writer at a time. A lock is fairer and faster than its own polling."""
        self._acquire_writer()
        try:
            yield
        finally:
            self._writes_ended += 1
            self._writer.release()

    def _acquire_writer(self) -> None:
        """Waits longer while other writers make progress."""
        for _ in range(_MOST_WAITS):
            before = self._writes_ended
            if self._writer.acquire(timeout=self._queue_seconds):
                return
            if self._writes_ended - before < _LEAST_PROGRESS:
                break
        raise WaitTimeout(f"no turn to write within {self._queue_seconds:g} seconds")


def after_commit(conn: Connection, callback: Callable[[], None]) -> None:
    """Runs the callback once this `write` transaction has committed, and never if it fails."""
    conn.info[_AFTER_COMMIT].append(callback)


def lock(
    conn: Connection, table: Table, query: Select[*tuple[Any, ...]], **parameters: object
) -> Sequence[RowMapping]:
    """Runs the query, and locks the rows that it reads from the table until the commit.

    Locking out of `LOCK_ORDER` raises, on SQLite too, which has no row locks.
    """
    rank = LOCK_ORDER.index(table.name)
    if rank < conn.info[_LAST_LOCKED]:
        raise RuntimeError(f"Lock {table.name} before {LOCK_ORDER[conn.info[_LAST_LOCKED]]}")
    conn.info[_LAST_LOCKED] = rank
    return conn.execute(_locking(table, query), parameters).mappings().all()


@lru_cache(maxsize=64)
def _locking(table: Table, query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    return query.order_by(table.c.id).with_for_update(of=table, key_share=True)


def upsert(conn: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that can take an ON CONFLICT clause."""
    return sqlite.insert(table) if conn.dialect.name == "sqlite" else postgresql.insert(table)


def _postgres_engine(url: URL, connector: Connector, pooling: dict[str, Any]) -> Engine:
    engine = create_engine(
        url, creator=connector.connect, pool_use_lifo=True, hide_parameters=True, **pooling
    )

    @event.listens_for(engine, "checkout")
    def replace_if_closed(connection: psycopg.Connection, _record: object, _proxy: object) -> None:
        """Discards a connection that the server has closed, which is when an idle one is readable.

        This spares each request the round trip of `pool_pre_ping`.
        """
        with _Selector() as selector:
            selector.register(connection, selectors.EVENT_READ)
            if selector.select(timeout=0):
                raise DisconnectionError

    return engine


def _sqlite_engine(url: URL, busy_seconds: float, pooling: dict[str, Any]) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StartupError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the site needs 3.35 or newer. "
            "Use a newer Python build, or set SOLITAIRE_DATABASE_URL to a Postgres database."
        )
    engine = create_engine(
        url,
        hide_parameters=True,
        connect_args={"timeout": busy_seconds, "isolation_level": None},
        **pooling,
    )

    @event.listens_for(engine, "connect")
    def set_pragmas(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")

    return engine


def may_have_committed(error: Exception) -> bool:
    """Whether the connection was lost outside any statement, as it is during a commit."""
    return isinstance(error, DBAPIError) and error.connection_invalidated and not error.statement


def refusing_state(error: Exception) -> str | None:
    """In a word, why a database that answers will not write."""
    cause = getattr(error, "orig", None)
    code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
    return next((state for prefix, state in _STATES.items() if code.startswith(prefix)), None)
