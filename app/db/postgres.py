"""Opens connections to Postgres on which no wait is endless.

A frozen server still answers TCP's keepalives, and fires none of its own timeouts. So the deadline
is kept on this side.
"""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout, _WaitTimeout
from sqlalchemy import URL

_CONNECT_SECONDS = 5  # for work that has no deadline of its own
# A server that is merely slow gets time to give up first, which drops the work and keeps the
# connection.
_GRACE_SECONDS = 0.5
_OPTIONS = {
    # Whatever the database's encoding, so that a wrong one can be named.
    "client_encoding": "utf8",
    # Without these, a connection that a firewall has dropped would look merely quiet.
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}

Result = TypeVar("Result")


class _Silence(psycopg.OperationalError):
    """The server has not answered in time."""


class PostgresConnection(psycopg.Connection):
    """A connection that closes itself when an answer is overdue."""

    seconds: float | None = None
    on_silence: Callable[[], None]
    is_pooled = False  # by PgBouncer or its like: each transaction may be in another session

    def wait(
        self, gen: PQGen[Result], interval: float = 0.1, timeout: float | None = None
    ) -> Result:
        """psycopg does all its waiting here: for a query, a commit or a rollback."""
        if timeout is not None or self.seconds is None:
            return super().wait(gen, interval, timeout)
        try:
            return super().wait(gen, interval, self.seconds + _GRACE_SECONDS)
        except _WaitTimeout:
            self.on_silence()
            self.close()
            raise _Silence(f"no answer within {self.seconds:g} seconds") from None

    def statement_limit(self) -> str:
        """The SQL that has the server keep the deadline too: if pooled, for one transaction."""
        scope = "LOCAL" if self.is_pooled else "SESSION"
        return f"SET {scope} statement_timeout = {int((self.seconds or 0) * 1000)}"


class Connector:
    """Opens connections whose every wait ends after `seconds`; with None, they wait for good.

    Once a wait has run out, it refuses at once until a probe of its own is answered. Otherwise
    each request in every queue would, in its turn, wait out a deadline of its own.
    """

    def __init__(self, seconds: float | None) -> None:
        self._seconds = seconds
        self._probing = threading.Lock()

    def options(self, url: URL) -> dict[str, Any]:
        """For `connect`: the URL's address and options, and ours where it has none."""
        connect_timeout = math.ceil(self._seconds or _CONNECT_SECONDS)
        _, in_url = url.get_dialect()().create_connect_args(url)
        return _OPTIONS | {"connect_timeout": connect_timeout} | dict(in_url)

    def connect(self, **options: Any) -> PostgresConnection:  # noqa: ANN401
        """The connection is in autocommit."""
        if self._probing.locked():
            raise psycopg.OperationalError("it has stopped answering")
        return self._open(options)

    def _open(self, options: dict[str, Any]) -> PostgresConnection:
        on_silence = partial(self._start_probing, dict(options))
        try:
            conn = PostgresConnection.connect(autocommit=True, **options)
        except ConnectionTimeout:
            on_silence()
            raise
        conn.seconds = self._seconds
        conn.on_silence = on_silence
        try:
            _adapt_to_pooler(conn)
        except psycopg.Error:
            conn.close()
            raise
        return conn

    def _start_probing(self, options: dict[str, Any]) -> None:
        if self._probing.acquire(blocking=False):
            threading.Thread(target=self._probe, args=[options], name="probe", daemon=True).start()

    def _probe(self, options: dict[str, Any]) -> None:
        try:
            while self._is_silent(options):
                pass
        finally:
            self._probing.release()

    def _is_silent(self, options: dict[str, Any]) -> bool:
        try:
            self._open(options).close()
        except psycopg.Error as error:
            # A refusal is an answer: it keeps nobody waiting.
            return isinstance(error, ConnectionTimeout | _Silence)
        return False


def _adapt_to_pooler(conn: PostgresConnection) -> None:
    """Behind a pooler nothing may be kept in the session: no setting, no prepared statement."""
    # A pooler greets its client with a process id of its own making.
    greeted_as = (conn.info.backend_pid,)
    conn.is_pooled = conn.execute("SELECT pg_backend_pid()").fetchone() != greeted_as
    if conn.is_pooled:
        conn.prepare_threshold = None
    elif conn.seconds:
        conn.execute(conn.statement_limit())
