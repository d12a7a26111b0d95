"""The connection pool, transactions and row locks, for SQLite and Postgres.

Open and close each transaction inside one synchronous call. A connection held across an `await` or
by a FastAPI dependency starves the pool, and may commit after the response has been sent.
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
from app.settings import DEFAULT_POOL_SIZE

DEFAULT_WAIT_SECONDS = 60  # for a connection or SQLite's write lock, if no timeout is given
_MAX_LOCK_ATTEMPTS = 3
_MIN_WRITES_TO_RETRY = 20
_OLDEST_SQLITE = (3, 35)  # the first with RETURNING
# Prefers poll: epoll costs three more system calls, and select fails on high file descriptors.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
# Keys in `Connection.info`, reset by each `write` transaction.
_AFTER_COMMIT = "after_commit"
_LAST_LOCKED = "last_locked"

# Rows of these tables are locked in this order, to prevent deadlocks. Any other shared row, such
# as a leaderboard's counts, is updated only after locking the player.
LOCK_ORDER = ("players", "games", "challenges", "leagues", "rooms", "puzzles")

# Errors that mean the database is unavailable. A read-only Postgres raises `InternalError`.
DATABASE_FAILURES = (OperationalError, InternalError, WaitTimeout)

# Keyed by Postgres's SQLSTATE, or by the prefix of SQLite's error name.
_UNWRITABLE_STATES = {
    "25006": "read-only",
    "53100": "full",
    "SQLITE_READONLY": "read-only",
    "SQLITE_FULL": "full",
}


class Database:
    """A pool of autocommit connections. Only `write` begins a transaction.

    Each wait for a connection, a lock, a query or a commit fails after `timeout` seconds.
    """

    def __init__(
        self, url: URL, *, timeout: float | None = None, pool_size: int = DEFAULT_POOL_SIZE
    ) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.timeout = timeout
        self._wait_seconds = timeout or DEFAULT_WAIT_SECONDS
        pooling = {"pool_size": pool_size, "max_overflow": 0, "pool_timeout": self._wait_seconds}
        self._resources = ExitStack()
        if self.is_sqlite:
            self.engine = _sqlite_engine(url, self._wait_seconds, pooling)
            # A deferred BEGIN ignores the busy timeout when a read is upgraded to a write.
            self._begin = "BEGIN IMMEDIATE"
        else:
            connector = self._resources.enter_context(closing(Connector(url, timeout)))
            self.engine = _postgres_engine(url, connector, pooling)
            # Set in each transaction, because PgBouncer does not keep session settings.
            self._begin = f"BEGIN; SET LOCAL {connector.timeout_setting}"
        self._resources.callback(self.engine.dispose)
        self._writer_lock = threading.Lock()
        self._writes_ended = 0

    def read(self) -> Connection:
        """Returns a connection for a read-only `with` block. No transaction is begun."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Runs the block in a transaction, which commits on exit or rolls back on an exception."""
        callbacks: list[Callable[[], None]] = []
        with self._sole_writer() if self.is_sqlite else nullcontext(), self.engine.begin() as conn:
            conn.exec_driver_sql(self._begin)
            conn.info[_AFTER_COMMIT] = callbacks
            conn.info[_LAST_LOCKED] = 0
            yield conn
        for callback in callbacks:
            callback()

    def close(self) -> None:
        self._resources.close()

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        """Serialises SQLite's writers with a lock, which is fairer and faster than its polling."""
        self._acquire_writer_lock()
        try:
            yield
        finally:
            self._writes_ended += 1
            self._writer_lock.release()

    def _acquire_writer_lock(self) -> None:
        """Acquires the lock. After a timeout it retries only if other writes are completing."""
        for _ in range(_MAX_LOCK_ATTEMPTS):
            before = self._writes_ended
            if self._writer_lock.acquire(timeout=self._wait_seconds):
                return
            if self._writes_ended - before < _MIN_WRITES_TO_RETRY:
                break
        raise WaitTimeout(f"no turn to write within {self._wait_seconds:g} seconds")


def after_commit(conn: Connection, callback: Callable[[], None]) -> None:
    """Runs the callback once this `write` transaction has committed, and never if it fails."""
    conn.info[_AFTER_COMMIT].append(callback)


def lock(
    conn: Connection, table: Table, query: Select[*tuple[Any, ...]], **parameters: object
) -> Sequence[RowMapping]:
    """Runs the query, and locks the rows that it selects from `table` until the commit.

    Raises if tables are locked out of `LOCK_ORDER`, even on SQLite, which has no row locks.
    """
    rank = LOCK_ORDER.index(table.name)
    if rank < conn.info[_LAST_LOCKED]:
        raise RuntimeError(f"Lock {table.name} before {LOCK_ORDER[conn.info[_LAST_LOCKED]]}")
    conn.info[_LAST_LOCKED] = rank
    return conn.execute(_for_update(table, query), parameters).mappings().all()


@lru_cache(maxsize=64)
def _for_update(table: Table, query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Adds FOR NO KEY UPDATE, which does not block inserts that refer to the locked rows."""
    return query.order_by(table.c.id).with_for_update(of=table, key_share=True)


def upsert(conn: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """Returns the dialect's own INSERT, which can take an ON CONFLICT clause."""
    return sqlite.insert(table) if conn.dialect.name == "sqlite" else postgresql.insert(table)


def _postgres_engine(url: URL, connector: Connector, pooling: dict[str, Any]) -> Engine:
    engine = create_engine(
        url, creator=connector.connect, pool_use_lifo=True, hide_parameters=True, **pooling
    )

    @event.listens_for(engine, "checkout")
    def replace_if_closed(connection: psycopg.Connection, _record: object, _proxy: object) -> None:
        """Discards a connection that the server has closed, without `pool_pre_ping`'s round trip.

        An idle connection's socket is readable only if the server has hung up.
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
    """Whether the connection was lost outside a statement, so a commit may have succeeded."""
    return isinstance(error, DBAPIError) and error.connection_invalidated and not error.statement


def unwritable_reason(error: Exception) -> str | None:
    """Returns "read-only" or "full" if that is why a write failed, or else None."""
    cause = getattr(error, "orig", None)
    code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
    return next(
        (state for prefix, state in _UNWRITABLE_STATES.items() if code.startswith(prefix)), None
    )
