"""The middleware around every request: its id, log line and language; and the security checks.

It is plain ASGI, as `BaseHTTPMiddleware` would cost two thirds of the throughput.
"""

import logging
import random
import re
import time
from http import HTTPMethod
from typing import Any

from fastapi import FastAPI, Request
from fastapi.requests import HTTPConnection
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event
from starlette.websockets import WebSocketClose
from structlog.contextvars import bind_contextvars

from app.engine.messages import Message
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.languages import languages, request_language
from app.settings import Settings
from app.web.metrics import record_request
from app.web.plain_http import is_from_plain_page, needs_https
from app.web.problems import API_PREFIX, MAX_BODY_BYTES, TOO_LARGE, problem_response

# The pages that have an address in every language, and that search engines may list.
PUBLIC_PATHS = ("/", *(f"/how-to-play/{name}" for name in VARIANTS))

_SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}
_CROSS_SITE = Problem(
    Code.CROSS_SITE, Message("This request came from another site, so it was refused.")
)
_CONTENT_SECURITY_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "img-src 'self' data:; object-src 'none'"
)
_REQUEST_ID_HEADER = b"x-request-id"
_VALID_REQUEST_ID = re.compile(rb"[\w-]{8,64}")

logger = logging.getLogger(__name__)


class SiteApp(FastAPI):
    """FastAPI with this middleware outermost. `add_middleware` would put it inside the body limit
    and the handler of crashes, whose responses would then lack our format and our headers."""

    def __init__(self, settings: Settings, **options: Any) -> None:  # noqa: ANN401
        super().__init__(**options)
        self._settings = settings

    def build_middleware_stack(self) -> ASGIApp:
        secured = SecurityMiddleware(super().build_middleware_stack(), self._settings)
        return RequestLogMiddleware(LanguageMiddleware(secured))


class RequestLogMiddleware:
    """Gives each request an id, and records it in the log and the metrics."""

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

        async def send_and_record(message: Event) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (_REQUEST_ID_HEADER, request_id)]
                _record(method, _route_of(scope), message["status"], time.perf_counter() - began)
            await send(message)

        await self._app(scope, receive, send_and_record)


def _request_id(scope: Scope) -> bytes:
    """The proxy's id if it sent one, so that its log and ours can be matched; else a new one."""
    offered: bytes = dict(scope["headers"]).get(_REQUEST_ID_HEADER, b"")
    return offered if _VALID_REQUEST_ID.fullmatch(offered) else b"%016x" % random.getrandbits(64)


def _route_of(scope: Scope) -> str:
    """The route's pattern. The path itself is never logged, as it may hold a secret code."""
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


class LanguageMiddleware:
    """Sets the request's language before anything can refuse it.

    It takes the language's prefix off a public page's path: `/de/` is routed as `/`.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        code, _, rest = scope["path"].removeprefix("/").partition("/")
        if code in languages() and f"/{rest}" in PUBLIC_PATHS:
            scope.update(path=f"/{rest}", language_prefix=code)
        request = HTTPConnection(scope)
        accepted = ",".join(request.headers.getlist("accept-language"))
        # The pages set this cookie, for answers that cannot look the player's setting up.
        cookie = request.cookies.get("language")
        with request_language(accepted, scope.get("language_prefix"), cookie):
            await self._app(scope, receive, send)


class SecurityMiddleware:
    """Adds security headers, and refuses requests that are cross-site, too large or need https."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        headers = {
            "Cache-Control": "no-store",
            "Content-Security-Policy": _CONTENT_SECURITY_POLICY,
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            # The service worker tells the site's responses from a proxy's by this.
            "X-App": "solitaire",
        }
        if settings.is_https:
            headers["Strict-Transport-Security"] = "max-age=31536000"
        self._headers = Headers(headers).raw

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and self._is_cross_site(HTTPConnection(scope)):
            await WebSocketClose()(scope, receive, send)
            return
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Event) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                defaults = [header for header in self._headers if header[0] not in own]
                message["headers"] = [*message["headers"], *defaults]
            await send(message)

        if scope["method"] == "HEAD":
            # FastAPI's GET routes refuse HEAD. The server keeps its own scope, and drops the body.
            scope = {**scope, "method": "GET"}
        request = Request(scope)
        refusal = self._refusal(request)
        answer = self._app if refusal is None else problem_response(refusal)
        await answer(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Problem | None:
        if request.method not in _SAFE_METHODS:
            if self._is_cross_site(request):
                return _CROSS_SITE
            # The browser would drop the cookie, and with it whatever this request created.
            if is_from_plain_page(request, self._settings):
                return Problem(Code.NOT_ALLOWED, needs_https(self._settings))
        # FastAPI's own limit catches chunked bodies, but answers a declared length in plain text.
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return TOO_LARGE
        return None

    def _is_cross_site(self, request: HTTPConnection) -> bool:
        site = request.headers.get("sec-fetch-site")
        if site is not None:
            return site not in ("same-origin", "none")
        origin = request.headers.get("origin")
        if origin is None or origin == self._settings.public_url:
            return False
        return origin.partition("://")[2] != request.headers.get("host")
