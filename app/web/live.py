"""Feeds one WebSocket with a topic's messages. A socket changes nothing: steps use the API."""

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
MOST_READERS = 128  # of one topic, in one worker

EXPECTED_FAILURES = (Problem, *DATABASE_FAILURES)

_CLOSING_SECONDS = 1
_PONG = json.dumps({"type": "pong"})


State = TypeVar("State")

# The reads that have not begun, by function and topic. Any reader who comes now can share one.
_planned: dict[tuple[object, str], asyncio.Task[Any]] = {}


async def feed(
    socket: WebSocket,
    pubsub: PubSub,
    topic: str,
    load: Callable[[str], State],
    show: Callable[[State], str],
) -> None:
    """Shows the topic's state at the start and on every change, and passes other messages on."""

    async def read() -> str:
        return show(await _load_together(load, topic))

    if pubsub.count_readers(topic) >= MOST_READERS:
        await socket.close()
        return
    with pubsub.subscribe(topic) as inbox:
        await socket.accept()
        record_socket("opened")
        tasks = [
            asyncio.create_task(ending)
            for ending in (_send(socket, inbox, read), _listen(socket, inbox), _fall_behind(inbox))
        ]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            record_socket("closed")
            for task in tasks:
                task.cancel()
    codes = {task.result() for task in ended}
    if None not in codes and (code := codes.pop()):
        # A reader who takes nothing in would not take the goodbye either.
        with suppress(TimeoutError, WebSocketDisconnect):
            await asyncio.wait_for(socket.close(code), _CLOSING_SECONDS)


async def _load_together(load: Callable[[str], State], topic: str) -> State:
    """One change wakes all of a topic's readers, and they need only one look at the database."""

    async def begin() -> State:
        del _planned[load, topic]
        return await run_in_threadpool(load, topic)

    if (load, topic) not in _planned:
        _planned[load, topic] = asyncio.create_task(begin())
    state: State = await asyncio.shield(_planned[load, topic])
    return state


async def _send(socket: WebSocket, inbox: Inbox, read: Callable[[], Awaitable[str]]) -> int | None:
    """Like the next two, it ends with a close code, or with None if the reader has gone."""
    try:
        while True:
            message = await inbox.get()
            await socket.send_text(await read() if message == CHANGED else message)
    except EXPECTED_FAILURES:
        return status.WS_1013_TRY_AGAIN_LATER
    except WebSocketDisconnect:
        return None


async def _listen(socket: WebSocket, inbox: Inbox) -> int | None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        if not _is_ping(message.get("text") or ""):
            return status.WS_1008_POLICY_VIOLATION
        inbox.put(_PONG)
    return None


async def _fall_behind(inbox: Inbox) -> int | None:
    await inbox.overflowed.wait()
    return status.WS_1013_TRY_AGAIN_LATER


def _is_ping(text: str) -> bool:
    try:
        return bool(json.loads(text) == {"type": "ping"})
    except (ValueError, RecursionError):
        return False
