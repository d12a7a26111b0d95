"""The player behind a request, and the cookies that name them."""

from functools import cached_property
from typing import Annotated

from fastapi import Depends
from fastapi.requests import HTTPConnection
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.errors import Code, Problem
from app.players.players import Player, Players, Visit
from app.players.preferences import Preferences
from app.players.sessions import LIFETIME, device_of
from app.settings import Settings
from app.web.rate_limits import NEW_GUESTS, RateLimits, client_address
from app.web.services import service_of

_PLAYER = "player"
_WAITING_GUEST = "guest"  # the phone's owner, while someone else is signed in on it
_COOKIES_TO_SET = "solitaire.cookies"


class Visitor:
    """Reads the database on first use: do that in a synchronous route, and before opening a
    connection, since a request that holds one and waits for another can jam the pool."""

    def __init__(self, request: HTTPConnection) -> None:
        self._request = request
        self._players = service_of(request, Players)
        self._is_https = service_of(request, Settings).is_https
        self._prefix = "__Host-" if self._is_https else ""

    @cached_property
    def visit(self) -> Visit | None:
        if visit := self._recognise(_PLAYER):
            if visit.needs_cookie:
                self._set_cookie(_PLAYER, visit.token)
        elif visit := self._recognise(_WAITING_GUEST):
            self._set_cookie(_PLAYER, visit.token)
            self._set_cookie(_WAITING_GUEST, None)
        return visit

    @property
    def token(self) -> str:
        """As the browser sent it, and so not yet known to be anyone's."""
        return self._request.cookies.get(self._prefix + _PLAYER, "")

    @property
    def player(self) -> Player | None:
        return self.visit.player if self.visit else None

    @property
    def player_id(self) -> int | None:
        return self.player.id if self.player else None

    @property
    def preferences(self) -> Preferences:
        return self.player.preferences if self.player else Preferences()

    @property
    def was_signed_out(self) -> bool:
        """Whether the browser still holds a cookie that has been revoked."""
        return self.visit is None and self._prefix + _PLAYER in self._request.cookies

    @property
    def address(self) -> str:
        return client_address(self._request)

    @property
    def device(self) -> str:
        return device_of(self._request.headers.get("user-agent", ""))

    def ensure_player(self) -> Player:
        """The player, who is made as a guest if there is none. Never call this for a GET."""
        if self.player:
            return self.player
        service_of(self._request, RateLimits).count(NEW_GUESTS, self.address)
        visit = self._players.add_guest(self.device)
        self.become(visit)
        return visit.player

    def require_account(self) -> Visit:
        if self.visit is None or self.visit.player.is_guest:
            raise Problem(Code.NOT_SIGNED_IN, "Sign in first.")
        return self.visit

    def become(self, visit: Visit | None) -> None:
        self.visit = visit
        self._set_cookie(_PLAYER, visit.token if visit else None)

    def set_guest_aside(self) -> None:
        """Keeps this browser's guest, who comes back when the next sign-in ends."""
        if self.visit and self.visit.player.is_guest:
            self._set_cookie(_WAITING_GUEST, self.visit.token)

    def _recognise(self, cookie: str) -> Visit | None:
        token = self._request.cookies.get(self._prefix + cookie)
        return self._players.recognise(token) if token else None

    def _set_cookie(self, cookie: str, token: str | None) -> None:
        max_age = int(LIFETIME.total_seconds()) if token else 0
        self._request.scope.setdefault(_COOKIES_TO_SET, {})[cookie] = (
            f"{self._prefix}{cookie}={token or ''}; Max-Age={max_age}; Path=/; HttpOnly; "
            f"SameSite=Lax{'; Secure' if self._is_https else ''}"
        )


async def _visitor(request: HTTPConnection) -> Visitor:
    return Visitor(request)


CurrentVisitor = Annotated[Visitor, Depends(_visitor)]


class PlayerCookie:
    """Middleware that sets the cookies on whatever answer goes out, a refusal too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                for cookie in scope.get(_COOKIES_TO_SET, {}).values():
                    MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        await self._app(scope, receive, send_with_cookies)
