"""Refuses requests that are cross-site, too large or in need of https; sets security headers.

This is plain ASGI middleware, as `BaseHTTPMiddleware` would cost two thirds of the throughput.
"""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.requests import HTTPConnection
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event
from starlette.websockets import WebSocketClose

from app.engine.messages import Message
from app.errors import Code, Problem
from app.languages import request_language
from app.settings import Settings
from app.web.observer import Observer
from app.web.plain_http import is_from_plain_page, needs_https
from app.web.problems import MAX_BODY_BYTES, TOO_LARGE, problem_response

_SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}
_CROSS_SITE = Problem(
    Code.CROSS_SITE, Message("This request came from another site, so it was refused.")
)
_CONTENT_SECURITY_POLICY = (
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "img-src 'self' data:; object-src 'none'"
)


class GuardedApp(FastAPI):
    """`add_middleware` would put the guard inside FastAPI's body limit and its last-resort handler,
    whose answers would then lack our format and our headers."""

    def __init__(self, settings: Settings, **options: Any) -> None:  # noqa: ANN401
        super().__init__(**options)
        self._settings = settings

    def build_middleware_stack(self) -> ASGIApp:
        return Observer(_Negotiator(_Guard(super().build_middleware_stack(), self._settings)))


class _Negotiator:
    """Notes the languages that a request asks for, before anything can refuse it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        wishes = (value for name, value in scope.get("headers", ()) if name == b"accept-language")
        with request_language(b",".join(wishes).decode("latin-1")):
            await self._app(scope, receive, send)


class _Guard:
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
            # Whatever it made would belong to a guest whom nobody can be.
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
