"""Streams a pub/sub topic to a WebSocket. A client may send nothing but pings.

Each socket runs three tasks, and ends when the first one returns. A task returns the close code to
send, or None if the client has already disconnected.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

from fastapi import WebSocket, WebSocketDisconnect, status
from fastapi.concurrency import run_in_threadpool

from app.db.database import DATABASE_FAILURES
from app.errors import Problem
from app.web.metrics import record_socket
from app.web.pubsub import CHANGED, Inbox, PubSub

MAX_MESSAGE_BYTES = 4 * 1024
_MAX_SUBSCRIBERS = 128  # per topic, per worker

EXPECTED_FAILURES = (Problem, *DATABASE_FAILURES)

_CLOSE_TIMEOUT_SECONDS = 1
_PONG = json.dumps({"type": "pong"})


State = TypeVar("State")

# Loads that have not started yet. A running load is never shared, as it may predate a change.
_pending_loads: dict[tuple[object, str], asyncio.Task[Any]] = {}


async def feed(
    socket: WebSocket,
    pubsub: PubSub,
    topic: str,
    load: Callable[[str], State],
    show: Callable[[State], str],
) -> None:
    """Serves the socket until it closes.

    Sends `show(load(topic))` on connection and for each `CHANGED`, and other messages as they are.
    """

    async def read() -> str:
        return show(await _coalesced_load(load, topic))

    if pubsub.count_subscribers(topic) >= _MAX_SUBSCRIBERS:
        await socket.close()
        return
    with pubsub.subscribe(topic) as inbox:
        await socket.accept()
        record_socket("opened")
        tasks = [
            asyncio.create_task(_send_messages(socket, inbox, read)),
            asyncio.create_task(_answer_pings(socket, inbox)),
            asyncio.create_task(_watch_overflow(inbox)),
        ]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            record_socket("closed")
            for task in tasks:
                task.cancel()
    codes = {task.result() for task in ended}
    if None not in codes and (code := codes.pop()):
        # A client that has stopped reading would block the close frame too.
        with suppress(TimeoutError, WebSocketDisconnect):
            await asyncio.wait_for(socket.close(code), _CLOSE_TIMEOUT_SECONDS)


async def _coalesced_load(load: Callable[[str], State], topic: str) -> State:
    """Runs `load(topic)` in a thread. Sockets woken by the same change share one call."""

    async def begin() -> State:
        del _pending_loads[load, topic]
        return await run_in_threadpool(load, topic)

    if (load, topic) not in _pending_loads:
        _pending_loads[load, topic] = asyncio.create_task(begin())
    state: State = await asyncio.shield(_pending_loads[load, topic])
    return state


async def _send_messages(
    socket: WebSocket, inbox: Inbox, read: Callable[[], Awaitable[str]]
) -> int | None:
    try:
        while True:
            message = await inbox.get()
            await socket.send_text(await read() if message == CHANGED else message)
    except EXPECTED_FAILURES:
        return status.WS_1013_TRY_AGAIN_LATER
    except WebSocketDisconnect:
        return None


async def _answer_pings(socket: WebSocket, inbox: Inbox) -> int | None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        if not _is_ping(message.get("text") or ""):
            return status.WS_1008_POLICY_VIOLATION
        inbox.put(_PONG)
    return None


async def _watch_overflow(inbox: Inbox) -> int | None:
    await inbox.overflowed.wait()
    return status.WS_1013_TRY_AGAIN_LATER


def _is_ping(text: str) -> bool:
    try:
        return bool(json.loads(text) == {"type": "ping"})
    except (ValueError, RecursionError):
        return False
