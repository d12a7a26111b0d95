"""Publish and subscribe, from database transactions to the WebSockets of every worker.

On Postgres it uses NOTIFY and LISTEN. SQLite runs with one worker, so delivery is in-process.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from sqlalchemy import URL, Connection, bindparam, func, select

from app.db.database import Database, after_commit
from app.db.listener import Listener

CHANGED = ""  # the refresh message, which tells subscribers to reload the topic's state
_MAX_QUEUED_MESSAGES = 100

_CHANNEL = "news"
_NOTIFY = select(func.pg_notify(_CHANNEL, bindparam("payload")))


class Inbox:
    """One subscriber's message queue. When full, it drops new messages and sets `overflowed`."""

    def __init__(self) -> None:
        self._messages: asyncio.Queue[str] = asyncio.Queue(_MAX_QUEUED_MESSAGES)
        self._has_refresh = False
        self.overflowed = asyncio.Event()

    def put(self, message: str) -> None:
        """Queues the message without blocking. At most one `CHANGED` is queued at a time."""
        if message == CHANGED:
            if self._has_refresh:
                return
            self._has_refresh = True
        try:
            self._messages.put_nowait(message)
        except asyncio.QueueFull:
            self.overflowed.set()

    async def get(self) -> str:
        message = await self._messages.get()
        if message == CHANGED:
            self._has_refresh = False
        return message


class PubSub:
    """Delivers messages by topic. Any thread may publish, but only the event loop may subscribe.

    `direct_url` is a connection for LISTEN that bypasses a pooler such as PgBouncer.
    """

    def __init__(self, database: Database, direct_url: URL | None = None) -> None:
        self._database = database
        self._listening_url = direct_url or database.engine.url
        self._inboxes: dict[str, set[Inbox]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listener: Listener | None = None

    def publish(self, conn: Connection, topic: str, message: str = CHANGED) -> None:
        """Sends the message when `conn`'s transaction commits. The topic must have no spaces."""
        payload = f"{topic} {message}"
        if self._database.is_sqlite:
            after_commit(conn, partial(self._receive, payload))
        else:
            conn.execute(_NOTIFY, {"payload": payload})

    def count_subscribers(self, topic: str) -> int:
        return len(self._inboxes.get(topic, ()))

    @contextmanager
    def subscribe(self, topic: str) -> Iterator[Inbox]:
        """Yields an inbox for the topic. It starts with `CHANGED`, to trigger the first load."""
        self._ensure_listening()
        inbox = Inbox()
        inbox.put(CHANGED)
        inboxes = self._inboxes.setdefault(topic, set())
        inboxes.add(inbox)
        try:
            yield inbox
        finally:
            inboxes.remove(inbox)
            if not inboxes:
                del self._inboxes[topic]

    def close(self) -> None:
        self._loop = None
        if self._listener:
            self._listener.stop()

    def _ensure_listening(self) -> None:
        self._loop = asyncio.get_running_loop()
        if self._listener is None and not self._database.is_sqlite:
            self._listener = Listener(
                self._listening_url,
                self._database.timeout,
                _CHANNEL,
                on_connect=self._refresh_all,
                on_payload=self._receive,
            )
            self._listener.start()

    def _refresh_all(self) -> None:
        """Sends `CHANGED` on every topic, since notifications are lost while disconnected."""
        for topic in list(self._inboxes):
            self._receive(f"{topic} {CHANGED}")

    def _receive(self, payload: str) -> None:
        topic, _, message = payload.partition(" ")
        if topic in self._inboxes and (loop := self._loop):
            loop.call_soon_threadsafe(self._deliver, topic, message)

    def _deliver(self, topic: str, message: str) -> None:
        for inbox in self._inboxes.get(topic, ()):
            inbox.put(message)
