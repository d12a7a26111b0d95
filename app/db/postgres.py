"""Opens Postgres connections whose queries, commits and rollbacks all have a timeout.

`statement_timeout` handles a slow server. A frozen server never fires it, yet still answers TCP
keepalives, so a watchdog thread here shuts down the socket of any overdue call. Behind PgBouncer
`statement_timeout` is set only in transactions, and reads use none, so the watchdog also ends
slow reads.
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

_CONNECT_SECONDS = 5  # used when no timeout is given
# Lets `statement_timeout` fire first, as it cancels a query without closing the connection.
_GRACE_SECONDS = 1
_FAIL_FAST_SECONDS = 2
_WATCH_SECONDS = 0.2
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    # Fixed, so that even a database with the wrong encoding can be queried and reported.
    "client_encoding": "utf8",
    # These detect a connection that a firewall has silently dropped.
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}


class _Connection(psycopg.Connection):
    """A connection that runs commits and rollbacks under the watchdog's deadline."""

    deadline: Callable[[], AbstractContextManager[None]]

    def commit(self) -> None:
        with self.deadline():
            super().commit()

    def rollback(self) -> None:
        with self.deadline():
            super().rollback()


class _Cursor(psycopg.Cursor):
    """A cursor that runs queries under the watchdog's deadline."""

    connection: _Connection

    def execute(self, *arguments: Any, **options: Any) -> Self:  # noqa: ANN401
        with self.connection.deadline():
            return super().execute(*arguments, **options)

    def executemany(self, *arguments: Any, **options: Any) -> None:  # noqa: ANN401
        with self.connection.deadline():
            super().executemany(*arguments, **options)


class Connector:
    """Opens connections whose calls time out after `seconds`, or never if that is None.

    After a timeout, new connections fail at once for a moment, like a circuit breaker. Otherwise
    the queued requests would each wait for a full timeout, one after another.
    """

    def __init__(self, url: URL, seconds: float | None) -> None:
        _, in_url = url.get_dialect()().create_connect_args(url)
        connect_timeout = math.ceil(seconds or _CONNECT_SECONDS)
        self._options: dict[str, Any] = (
            _OPTIONS | {"connect_timeout": connect_timeout} | dict(in_url)
        )
        self._seconds = seconds
        self._fail_fast_until = 0.0
        self._deadlines: dict[psycopg.Connection, float] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="watchdog", daemon=True).start()

    @property
    def timeout_setting(self) -> str:
        """The SQL setting that makes the server cancel an overdue query too."""
        return f"statement_timeout = {int((self._seconds or 0) * 1000)}"

    def connect(self) -> _Connection:
        """Opens an autocommit connection. Behind a pooler, prepared statements are disabled."""
        if time.monotonic() < self._fail_fast_until:
            raise psycopg.OperationalError("it has stopped answering")
        try:
            conn = _Connection.connect(cursor_factory=_Cursor, **self._options)
        except ConnectionTimeout:
            self._fail_fast_until = time.monotonic() + _FAIL_FAST_SECONDS
            raise
        conn.deadline = partial(self._deadline, conn)
        with ExitStack() as on_failure:
            on_failure.callback(conn.close)
            if _is_direct(conn):
                conn.execute(f"SET {self.timeout_setting}")
            else:
                conn.prepare_threshold = None
            on_failure.pop_all()
        return conn

    def close(self) -> None:
        self._closed.set()

    @contextmanager
    def _deadline(self, conn: psycopg.Connection) -> Iterator[None]:
        """Registers one query, commit or rollback with the watchdog while it runs."""
        deadline = time.monotonic() + (self._seconds or math.inf) + _GRACE_SECONDS
        self._deadlines[conn] = deadline
        try:
            yield
        except psycopg.OperationalError:
            if not (conn.broken and time.monotonic() >= deadline):
                raise
            self._fail_fast_until = time.monotonic() + _FAIL_FAST_SECONDS
            raise psycopg.OperationalError(f"no answer within {self._seconds:g} seconds") from None
        finally:
            del self._deadlines[conn]

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            for conn, deadline in self._deadlines.copy().items():
                if time.monotonic() >= deadline:
                    _shut_down_socket(conn)


def _is_direct(conn: psycopg.Connection) -> bool:
    """Whether the connection goes straight to Postgres, and not through a pooler like PgBouncer.

    A pooler reports a made-up process id on connecting, which differs from the real backend's.
    """
    return conn.execute("SELECT pg_backend_pid()").fetchone() == (conn.info.backend_pid,)


def _shut_down_socket(conn: psycopg.Connection) -> None:
    """Shuts down the connection's socket, so that the thread blocked on it gets an error."""
    with suppress(OSError, psycopg.Error), socket.socket(fileno=socket.dup(conn.fileno())) as sock:
        sock.shutdown(socket.SHUT_RDWR)
