"""Transactions. Open and close each one inside a single synchronous call: a connection that is
held across an `await` or a dependency starves the pool, and commits after the answer has gone."""

import selectors
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, cast

import psycopg
from sqlalchemy import URL, Connection, Engine, RowMapping, Select, Table, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, DisconnectionError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as WaitTimeout

from app.db.postgres import Connector, PostgresConnection
from app.errors import StartupError
from app.settings import USUAL_POOL_SIZE

COMMANDS_WAIT_SECONDS = 60  # for SQLite's one writer, when there is no deadline
_WAITS_IN_A_RUSH = 3
_TURNS_OF_A_RUSH = 20  # in the time of one wait
_OLDEST_SQLITE = (3, 35)  # the first with RETURNING
# The default one costs three more system calls, and `select` cannot take every file number.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)
_AFTER_COMMIT = "after_commit"
_LAST_LOCKED = "last_locked"
# Rows of these tables are locked in this order, against deadlocks. Any other row that players
# share, such as a leaderboard's counts, is updated only after its player's or game's lock.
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
    """`timeout` is the seconds after which any one wait fails: for a connection, a lock, a query
    or a commit. A command has none, as its work may be long."""

    def __init__(
        self, url: URL, *, timeout: float | None = None, pool_size: int = USUAL_POOL_SIZE
    ) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.timeout = timeout
        self._queue_seconds = timeout or COMMANDS_WAIT_SECONDS
        pooling = {"pool_size": pool_size, "max_overflow": 0, "pool_timeout": self._queue_seconds}
        if self.is_sqlite:
            self.engine = _sqlite_engine(url, self._queue_seconds, pooling)
        else:
            self.engine = _postgres_engine(url, Connector(timeout), pooling)
        # A lock is fairer and faster than SQLite's own polling for its one writer.
        self._writers_turn = threading.Lock()
        self._turns_ended = 0

    def read(self) -> Connection:
        """A connection for a `with` block that changes nothing."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that has committed by the time the block is left."""
        callbacks: list[Callable[[], None]] = []
        with self._begin_sqlite() if self.is_sqlite else self._begin_postgres() as conn:
            conn.info[_AFTER_COMMIT] = callbacks
            conn.info[_LAST_LOCKED] = 0
            yield conn
        for callback in callbacks:
            callback()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _begin_sqlite(self) -> Iterator[Connection]:
        self._wait_for_turn()
        try:
            with self.engine.begin() as conn:
                # A deferred BEGIN would fail when a read turns into a write, whatever the timeout.
                conn.exec_driver_sql("BEGIN IMMEDIATE")
                yield conn
        finally:
            self._turns_ended += 1
            self._writers_turn.release()

    def _wait_for_turn(self) -> None:
        """A queue that moves is a rush and no fault, so it is worth a longer wait."""
        for _ in range(_WAITS_IN_A_RUSH):
            before = self._turns_ended
            if self._writers_turn.acquire(timeout=self._queue_seconds):
                return
            if self._turns_ended - before < _TURNS_OF_A_RUSH:
                break
        raise WaitTimeout(f"no turn to write within {self._queue_seconds:g} seconds")

    @contextmanager
    def _begin_postgres(self) -> Iterator[Connection]:
        with self.engine.begin() as conn:
            connection = cast(PostgresConnection, conn.connection.dbapi_connection)
            if connection.is_pooled and connection.seconds:
                # Or a wait for a lock would go on in the server after we have given up.
                conn.exec_driver_sql(connection.statement_limit())
            yield conn


def after_commit(conn: Connection, callback: Callable[[], None]) -> None:
    """Runs the callback once this `write` transaction has committed, and never if it fails."""
    conn.info[_AFTER_COMMIT].append(callback)


def lock(
    conn: Connection, table: Table, query: Select[*tuple[Any, ...]], **parameters: object
) -> Sequence[RowMapping]:
    """Runs the query, and locks the rows that it reads from the table until the commit.

    A table out of `LOCK_ORDER` is a fault. It is raised on SQLite too, which has no row locks.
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
        url,
        pool_use_lifo=True,
        hide_parameters=True,
        connect_args=connector.options(url),
        **pooling,
    )

    @event.listens_for(engine, "do_connect")
    def connect(
        _dialect: object, _record: object, _arguments: object, options: dict[str, Any]
    ) -> PostgresConnection:
        connection = connector.connect(**options)
        connection.autocommit = False
        return connection

    @event.listens_for(engine, "checkout")
    def replace_if_closed(connection: psycopg.Connection, _record: object, _proxy: object) -> None:
        """An idle connection has nothing to read unless the server has said goodbye.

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
