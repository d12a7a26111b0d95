"""Hears Postgres's notifications, and keeps its connection up."""

import logging
import threading
from collections.abc import Callable

import psycopg
from psycopg.sql import SQL, Identifier
from sqlalchemy import URL

from app.db.database import postgres_options

_RETRY_SECONDS = 0.5
_STOP_CHECK_SECONDS = 0.2

logger = logging.getLogger(__name__)


class Listener(threading.Thread):
    """A thread, as psycopg's async connection does not run on every event loop.

    What is sent while the connection is down is lost, so `on_connect` is the cue to read afresh.
    """

    def __init__(
        self,
        url: URL,
        channel: str,
        on_connect: Callable[[], None],
        on_payload: Callable[[str], None],
    ) -> None:
        super().__init__(name="listener", daemon=True)
        address = url.translate_connect_args(username="user", database="dbname")
        self._options = address | postgres_options(url)
        self._channel = channel
        self._on_connect = on_connect
        self._on_payload = on_payload
        self._stopping = threading.Event()

    def stop(self) -> None:
        self._stopping.set()
        self.join()

    def run(self) -> None:
        was_connected = True
        while not self._stopping.is_set():
            try:
                with psycopg.connect(autocommit=True, **self._options) as conn:
                    was_connected = True
                    self._listen(conn)
            except psycopg.Error as error:
                if was_connected:
                    logger.warning("Live news is cut off until the database answers: %s", error)
                was_connected = False
                self._stopping.wait(_RETRY_SECONDS)

    def _listen(self, conn: psycopg.Connection) -> None:
        conn.execute(SQL("LISTEN {}").format(Identifier(self._channel)))
        self._on_connect()
        while not self._stopping.is_set():
            for notification in conn.notifies(timeout=_STOP_CHECK_SECONDS):
                self._on_payload(notification.payload)
