"""Connections to Postgres on which no wait is endless.

A slow server ends an overdue query itself. A frozen one fires none of its timeouts and still
answers TCP's keepalives, so a watchdog thread on this side shuts the socket. Behind a pooler only
transactions have the server's timeout, so there the watchdog also ends the wait for a slow read.
"""

import math
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, Self

import psycopg
from psycopg.errors import ConnectionTimeout
from sqlalchemy import URL

_CONNECT_SECONDS = 5  # for work that has no deadline of its own
# A server that is merely slow gets this long to end the query, which keeps the connection.
_GRACE_SECONDS = 1
_FAIL_FAST_SECONDS = 2
_WATCH_SECONDS = 0.2
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    # Whatever the database's encoding, so that a wrong one can be named.
    "client_encoding": "utf8",
    # Without these, a connection that a firewall has dropped would look merely quiet.
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}


class _Connection(psycopg.Connection):
    deadline: Callable[[], AbstractContextManager[None]]

    def commit(self) -> None:
        with self.deadline():
            super().commit()

    def rollback(self) -> None:
        with self.deadline():
            super().rollback()


class _Cursor(psycopg.Cursor):
    connection: _Connection

    def execute(self, *arguments: Any, **options: Any) -> Self:  # noqa: ANN401
        with self.connection.deadline():
            return super().execute(*arguments, **options)

    def executemany(self, *arguments: Any, **options: Any) -> None:  # noqa: ANN401
        with self.connection.deadline():
            super().executemany(*arguments, **options)


class Connector:
    """Opens connections, and ends their waits after `seconds`. With None, they wait for good.

    After a timeout it refuses to connect for a moment, like a circuit breaker. Otherwise each
    queued request would wait out a deadline of its own, one after the other.
    """

    def __init__(self, url: URL, seconds: float | None) -> None:
        _, in_url = url.get_dialect()().create_connect_args(url)
        connect_timeout = math.ceil(seconds or _CONNECT_SECONDS)
        self._options: dict[str, Any] = (
            _OPTIONS | {"connect_timeout": connect_timeout} | dict(in_url)
        )
        self._seconds = seconds
        self._refuses_until = 0.0
        self._deadlines: dict[psycopg.Connection, float] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    @property
    def timeout_setting(self) -> str:
        """Has the server keep the deadline too, or a query would go on after we have given up."""
        return f"statement_timeout = {int((self._seconds or 0) * 1000)}"

    def connect(self) -> _Connection:
        """The connection is in autocommit."""
        if time.monotonic() < self._refuses_until:
            raise psycopg.OperationalError("it has stopped answering")
        try:
            conn = _Connection.connect(cursor_factory=_Cursor, **self._options)
        except ConnectionTimeout:
            self._refuses_until = time.monotonic() + _FAIL_FAST_SECONDS
            raise
        conn.deadline = partial(self._deadline, conn)
        with ExitStack() as on_failure:
            on_failure.callback(conn.close)
            if _has_own_session(conn):
                conn.execute(f"SET {self.timeout_setting}")
            else:
                conn.prepare_threshold = None
            on_failure.pop_all()
        return conn

    def close(self) -> None:
        self._closed.set()

    @contextmanager
    def _deadline(self, conn: psycopg.Connection) -> Iterator[None]:
        """Surrounds one wait for the server: a query, a commit or a rollback."""
        deadline = time.monotonic() + (self._seconds or math.inf) + _GRACE_SECONDS
        self._deadlines[conn] = deadline
        try:
            yield
        except psycopg.OperationalError:
            if not (conn.broken and time.monotonic() >= deadline):
                raise
            self._refuses_until = time.monotonic() + _FAIL_FAST_SECONDS
            raise psycopg.OperationalError(f"no answer within {self._seconds:g} seconds") from None
        finally:
            del self._deadlines[conn]

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            for conn, deadline in self._deadlines.copy().items():
                if time.monotonic() >= deadline:
                    _shut_down(conn)


def _has_own_session(conn: psycopg.Connection) -> bool:
    """False behind a pooler such as PgBouncer, which greets a client with a made-up process id.

    Only then must we do without prepared statements, which halve Postgres's work for a move.
    """
    return conn.execute("SELECT pg_backend_pid()").fetchone() == (conn.info.backend_pid,)


def _shut_down(conn: psycopg.Connection) -> None:
    """Wakes the thread that waits on the connection, with an error."""
    with suppress(OSError, psycopg.Error), socket.socket(fileno=socket.dup(conn.fileno())) as line:
        line.shutdown(socket.SHUT_RDWR)
