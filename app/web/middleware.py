"""Middleware for request logging, language selection and security checks.

It is written as plain ASGI, because `BaseHTTPMiddleware` would cost two thirds of the throughput.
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
from app.languages import language_context, languages
from app.settings import Settings
from app.web.metrics import record_request
from app.web.plain_http import has_plain_http_origin, https_required_message
from app.web.problems import API_PREFIX, MAX_BODY_BYTES, TOO_LARGE, problem_response

# Pages that search engines may index. Each is also served under a language prefix, such as /de/.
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
    """A FastAPI app with this module's middleware wrapped around the whole stack.

    `add_middleware` would put it inside the framework's body limit and 500 handler, whose responses
    would then lack our error format and headers.
    """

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
        # Never unbound, so that uvicorn's log of an unhandled exception has the id too.
        bind_contextvars(request_id=request_id.decode())

        async def send_and_record(message: Event) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (_REQUEST_ID_HEADER, request_id)]
                seconds = time.perf_counter() - began
                _record(method, _route_pattern(scope), message["status"], seconds)
            await send(message)

        await self._app(scope, receive, send_and_record)


def _request_id(scope: Scope) -> bytes:
    """Returns the proxy's `X-Request-ID` if valid, so that the logs match, or else a random id."""
    offered: bytes = dict(scope["headers"]).get(_REQUEST_ID_HEADER, b"")
    return offered if _VALID_REQUEST_ID.fullmatch(offered) else b"%016x" % random.getrandbits(64)


def _route_pattern(scope: Scope) -> str:
    """Returns the route's pattern, such as `/race/{room_code}`. The real path may hold a secret."""
    path: str = scope["path"]
    route: str | None = getattr(scope.get("route"), "path", None)
    if route is None:
        for prefix in ("/static/", "/metrics"):
            if path.startswith(prefix):
                return prefix
        return "other"
    if path.startswith(API_PREFIX):
        # `route.path` omits the prefix that was passed to `include_router`.
        return API_PREFIX + route.removeprefix(API_PREFIX)
    return route


def _record(method: str, route: str, status: int, seconds: float) -> None:
    record_request(method, route, status, seconds)
    fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
    logger.log(logging.WARNING if status >= 500 else logging.INFO, "request", extra=fields)


class LanguageMiddleware:
    """Selects the request's language. It runs early, so that error responses are translated too.

    It also strips the language prefix from a public page's path: `/de/` is routed as `/`.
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
        # Pages copy the player's chosen language to this cookie, which needs no database lookup.
        cookie = request.cookies.get("language")
        with language_context(accepted, scope.get("language_prefix"), cookie):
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
            # Lets the service worker distinguish our responses from a proxy's error pages.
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
                already_set = dict(message["headers"])
                defaults = [header for header in self._headers if header[0] not in already_set]
                message["headers"] = [*message["headers"], *defaults]
            await send(message)

        if scope["method"] == "HEAD":
            # FastAPI's GET routes reject HEAD, so route a copy of the scope as a GET.
            # Uvicorn still sees HEAD in the original, and omits the body.
            scope = {**scope, "method": "GET"}
        problem = self._reason_to_reject(Request(scope))
        app = self._app if problem is None else problem_response(problem)
        await app(scope, receive, send_with_headers)

    def _reason_to_reject(self, request: Request) -> Problem | None:
        if request.method not in _SAFE_METHODS:
            if self._is_cross_site(request):
                return _CROSS_SITE
            # Over plain http the browser would discard our Secure cookie, and so lose access to
            # whatever this request created.
            if has_plain_http_origin(request, self._settings):
                return Problem(Code.NOT_ALLOWED, https_required_message(self._settings))
        # FastAPI limits the body too, but rejects a large Content-Length in plain text, not JSON.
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
