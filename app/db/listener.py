"""Receives Postgres notifications (LISTEN/NOTIFY), and reconnects if the connection drops."""

import logging
import threading
import time
from collections.abc import Callable

import psycopg
from psycopg.sql import SQL, Identifier
from sqlalchemy import URL

from app.db.postgres import Connector

_RETRY_SECONDS = 0.5
_STOP_CHECK_SECONDS = 0.2
_JOIN_TIMEOUT_SECONDS = 1
_HEARTBEAT_SECONDS = 5

logger = logging.getLogger(__name__)


class Listener(threading.Thread):
    """Listens on one channel, in a thread because async psycopg fails on Windows' event loop.

    Notifications sent while disconnected are lost, so `on_connect` should reload any state.
    """

    def __init__(
        self,
        url: URL,
        timeout: float | None,
        channel: str,
        on_connect: Callable[[], None],
        on_payload: Callable[[str], None],
    ) -> None:
        super().__init__(name="listener", daemon=True)
        self._connector = Connector(url, timeout)
        self._channel = channel
        self._on_connect = on_connect
        self._on_payload = on_payload
        self._stopping = threading.Event()
        self._has_logged_outage = False

    def stop(self) -> None:
        self._stopping.set()
        # The thread may be blocked on an unresponsive server. It is a daemon, so can be abandoned.
        self.join(_JOIN_TIMEOUT_SECONDS)
        self._connector.close()

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                with self._connector.connect() as conn:
                    self._listen(conn)
            except psycopg.Error as error:
                if not self._has_logged_outage:
                    logger.warning(
                        "Live updates have stopped until the database answers: %s", error
                    )
                self._has_logged_outage = True
                self._stopping.wait(_RETRY_SECONDS)

    def _listen(self, conn: psycopg.Connection) -> None:
        listen = SQL("LISTEN {}").format(Identifier(self._channel))
        conn.execute(listen)
        self._has_logged_outage = False
        self._on_connect()
        next_heartbeat = time.monotonic() + _HEARTBEAT_SECONDS
        while not self._stopping.is_set():
            for notification in conn.notifies(timeout=_STOP_CHECK_SECONDS):
                self._on_payload(notification.payload)
            if time.monotonic() >= next_heartbeat:
                # Repeating LISTEN is a no-op that times out if the server has frozen.
                conn.execute(listen)
                next_heartbeat = time.monotonic() + _HEARTBEAT_SECONDS
