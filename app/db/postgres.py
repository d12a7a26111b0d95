"""Connections to Postgres on which no wait is endless.

A frozen server still answers TCP's keepalives, and fires none of its own timeouts. So a watchdog
thread on this side cancels an overdue query, and shuts the socket if that is not answered either.

Nothing is kept in a session, neither a setting nor a prepared statement, so a pooler such as
PgBouncer may be in between.
"""

import math
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import Any, Self

import psycopg
from psycopg.errors import ConnectionTimeout
from sqlalchemy import URL

_CONNECT_SECONDS = 5  # for work that has no deadline of its own
# A server that is merely slow gets this long to cancel the query, which keeps the connection.
_GRACE_SECONDS = 1
_FAIL_FAST_SECONDS = 2
_WATCH_SECONDS = 0.2
_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "prepare_threshold": None,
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
        self._lock = threading.Lock()
        self._deadlines: dict[psycopg.Connection, float] = {}
        self._cancels: dict[psycopg.Connection, threading.Thread] = {}
        self._watchdog: threading.Thread | None = None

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
        return conn

    @contextmanager
    def _deadline(self, conn: psycopg.Connection) -> Iterator[None]:
        """Surrounds one wait for the server: a query, a commit or a rollback."""
        if self._seconds is None:
            yield
            return
        deadline = time.monotonic() + self._seconds
        with self._lock:
            self._deadlines[conn] = deadline
            if self._watchdog is None:
                self._watchdog = threading.Thread(target=self._watch, name="watchdog", daemon=True)
                self._watchdog.start()
        try:
            yield
        except psycopg.OperationalError:
            if not (conn.broken and time.monotonic() >= deadline + _GRACE_SECONDS):
                raise
            self._refuses_until = time.monotonic() + _FAIL_FAST_SECONDS
            raise psycopg.OperationalError(f"no answer within {self._seconds:g} seconds") from None
        finally:
            with self._lock:
                del self._deadlines[conn]
                cancel = self._cancels.pop(conn, None)
            if cancel:
                # Or it could arrive late, and hit the connection's next query.
                cancel.join()

    def _watch(self) -> None:
        """Runs for as long as any connection is waiting."""
        while True:
            time.sleep(_WATCH_SECONDS)
            with self._lock:
                if not self._deadlines:
                    self._watchdog = None
                    return
                for conn, deadline in self._deadlines.items():
                    if time.monotonic() >= deadline + _GRACE_SECONDS:
                        _shut_down(conn)
                    elif time.monotonic() >= deadline and conn not in self._cancels:
                        self._cancels[conn] = threading.Thread(target=_cancel, args=[conn])
                        self._cancels[conn].start()


def _cancel(conn: psycopg.Connection) -> None:
    with suppress(psycopg.Error):
        conn.cancel_safe(timeout=_GRACE_SECONDS)


def _shut_down(conn: psycopg.Connection) -> None:
    """Wakes the thread that waits on the connection, with an error."""
    with suppress(OSError, psycopg.Error), socket.socket(fileno=socket.dup(conn.fileno())) as line:
        line.shutdown(socket.SHUT_RDWR)
