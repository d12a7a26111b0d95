"""Publish and subscribe: carries a change from its transaction to the sockets of any worker."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from sqlalchemy import URL, Connection, bindparam, func, select

from app.db.database import Database, after_commit
from app.db.listener import Listener

CHANGED = ""  # the refresh message: read the topic's state again
LONGEST_BACKLOG = 100

_CHANNEL = "news"
_NOTIFY = select(func.pg_notify(_CHANNEL, bindparam("payload")))


class Inbox:
    """The messages that wait for one reader. The sender never waits for it."""

    def __init__(self) -> None:
        self._messages: asyncio.Queue[str] = asyncio.Queue(LONGEST_BACKLOG)
        self._has_refresh = False
        self.overflowed = asyncio.Event()

    def put(self, message: str) -> None:
        """Merges duplicate refresh messages."""
        if message == CHANGED and self._has_refresh:
            return
        self._has_refresh |= message == CHANGED
        try:
            self._messages.put_nowait(message)
        except asyncio.QueueFull:
            self.overflowed.set()

    async def get(self) -> str:
        message = await self._messages.get()
        self._has_refresh &= message != CHANGED
        return message


class PubSub:
    """Topics and their subscribers. Any thread may publish; the rest is for the event loop.

    `direct_url` is where to listen, if the database's own address is that of a pooler.
    """

    def __init__(self, database: Database, direct_url: URL | None = None) -> None:
        self._database = database
        self._listening_url = direct_url or database.engine.url
        self._inboxes: dict[str, set[Inbox]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listener: Listener | None = None

    def publish(self, conn: Connection, topic: str, message: str = CHANGED) -> None:
        """Sent if and when the transaction commits. A topic has no space in it."""
        payload = f"{topic} {message}"
        if self._database.is_sqlite:
            after_commit(conn, partial(self._receive, payload))
        else:
            conn.execute(_NOTIFY, {"payload": payload})

    def count_readers(self, topic: str) -> int:
        return len(self._inboxes.get(topic, ()))

    @contextmanager
    def subscribe(self, topic: str) -> Iterator[Inbox]:
        """The first message is `CHANGED`."""
        self._start()
        inbox = Inbox()
        inbox.put(CHANGED)
        readers = self._inboxes.setdefault(topic, set())
        readers.add(inbox)
        try:
            yield inbox
        finally:
            readers.remove(inbox)
            if not readers:
                del self._inboxes[topic]

    def close(self) -> None:
        self._loop = None
        if self._listener:
            self._listener.stop()

    def _start(self) -> None:
        self._loop = asyncio.get_running_loop()
        if self._listener is None and not self._database.is_sqlite:
            self._listener = Listener(
                self._listening_url,
                self._database.timeout,
                _CHANNEL,
                self._refresh_all,
                self._receive,
            )
            self._listener.start()

    def _refresh_all(self) -> None:
        for topic in list(self._inboxes):
            self._receive(f"{topic} {CHANGED}")

    def _receive(self, payload: str) -> None:
        topic, _, message = payload.partition(" ")
        if topic in self._inboxes and (loop := self._loop):
            loop.call_soon_threadsafe(self._deliver, topic, message)

    def _deliver(self, topic: str, message: str) -> None:
        for inbox in self._inboxes.get(topic, ()):
            inbox.put(message)
