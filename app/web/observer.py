"""Gives each request an id, and records it in the log and the metrics."""

import logging
import random
import re
import time
from http import HTTPMethod

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from structlog.contextvars import bind_contextvars

from app.web.metrics import record_request
from app.web.problems import API_PREFIX

_HEADER = b"x-request-id"
_PLAIN_ID = re.compile(rb"[\w-]{8,64}")

logger = logging.getLogger(__name__)


class Observer:
    """It records a route's pattern and never its path, which may hold a game's id or a code."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began = time.perf_counter()
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        request_id = _request_id(scope)
        # Left bound, so that the server's own report of a crash carries it too.
        bind_contextvars(request_id=request_id.decode())

        async def send_and_record(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (_HEADER, request_id)]
                _record(method, _pattern(scope), message["status"], time.perf_counter() - began)
            await send(message)

        await self._app(scope, receive, send_and_record)


def _request_id(scope: Scope) -> bytes:
    """A proxy's id is kept, so that its log and ours can be matched."""
    offered: bytes = dict(scope["headers"]).get(_HEADER, b"")
    return offered if _PLAIN_ID.fullmatch(offered) else b"%016x" % random.getrandbits(64)


def _pattern(scope: Scope) -> str:
    path: str = scope["path"]
    route = getattr(scope.get("route"), "path", None)
    if route is None:
        return next(
            (known for known in ("/static/", "/metrics") if path.startswith(known)), "other"
        )
    # A route knows nothing of the prefix under which its router was included.
    return (
        API_PREFIX + route.removeprefix(API_PREFIX) if path.startswith(API_PREFIX) else str(route)
    )


def _record(method: str, route: str, status: int, seconds: float) -> None:
    record_request(method, route, status, seconds)
    facts = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
    logger.log(logging.WARNING if status >= 500 else logging.INFO, "request", extra=facts)
