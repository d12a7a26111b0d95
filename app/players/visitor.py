"""The player behind a request, and the cookie that names them."""

from functools import cached_property
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.players.players import SESSION_LIFETIME, Player, Players, Visit
from app.players.preferences import Preferences
from app.settings import Settings
from app.web.rate_limits import NEW_GUESTS, RateLimits, client_address
from app.web.services import service_of

_COOKIE_TO_SET = "solitaire.cookie"


class Visitor:
    """Reads the database on first use: do that in a synchronous route, and before opening a
    connection, since a request that holds one and waits for another can jam the pool."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._players = service_of(request, Players)
        self._is_https = service_of(request, Settings).is_https
        self._cookie_name = "__Host-player" if self._is_https else "player"

    @cached_property
    def player(self) -> Player | None:
        token = self._request.cookies.get(self._cookie_name)
        visit = self._players.recognise(token) if token else None
        return self._admit(visit) if visit else None

    @property
    def player_id(self) -> int | None:
        return self.player.id if self.player else None

    @property
    def preferences(self) -> Preferences:
        return self.player.preferences if self.player else Preferences()

    def ensure_player(self) -> Player:
        """The player, who is made as a guest if there is none. Never call this for a GET."""
        if self.player is None:
            service_of(self._request, RateLimits).count(NEW_GUESTS, client_address(self._request))
            self.player = self._admit(self._players.add_guest())
        return self.player

    def _admit(self, visit: Visit) -> Player:
        if visit.token_to_set:
            max_age = int(SESSION_LIFETIME.total_seconds())
            self._request.scope[_COOKIE_TO_SET] = (
                f"{self._cookie_name}={visit.token_to_set}; Max-Age={max_age}; Path=/; HttpOnly; "
                f"SameSite=Lax{'; Secure' if self._is_https else ''}"
            )
        return visit.player


async def _visitor(request: Request) -> Visitor:
    return Visitor(request)


CurrentVisitor = Annotated[Visitor, Depends(_visitor)]


class PlayerCookie:
    """Middleware that sets the cookie on whatever answer goes out, a refusal too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and _COOKIE_TO_SET in scope:
                MutableHeaders(scope=message).append("Set-Cookie", scope[_COOKIE_TO_SET])
            await send(message)

        await self._app(scope, receive, send_with_cookie)
