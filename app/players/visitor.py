"""The player behind a request, and the cookies that name them.

A page sends the player that it was drawn for as `X-Meant-For`, such as "guest:5". That stops an old
tab from acting for someone who has signed in since.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from http.cookies import SimpleCookie
from typing import Annotated

from fastapi import Depends
from fastapi.requests import HTTPConnection
from sqlalchemy import Connection
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from app.calendar import Calendar
from app.clock import known_zones
from app.db.database import DATABASE_FAILURES
from app.engine.messages import Message
from app.errors import Code, Problem
from app.languages import choose_language
from app.players.schemas import Preferences
from app.players.service import Player, Session, lock_player
from app.players.sessions import LIFETIME, device_of
from app.web.plain_http import SECURE_PREFIX, seems_plain
from app.web.rate_limits import NEW_GUESTS, Client, client_address
from app.web.services import services_of

_PLAYER = "player"
_SAVED_GUEST = "guest"  # the device's guest, while someone else is signed in on it
_ZONE = "timezone"  # set by the page's script
_COOKIES_TO_SET = "solitaire.cookies"
_MEANT_FOR = re.compile("(account|guest)(?::([0-9]{1,18}))?")
_NOT_MEANT = {
    "signed_out": Message("This device was signed out. Sign in first."),
    "changed": Message("Who is signed in on this browser has changed since this page was opened."),
    "deleted": Message("This account has been deleted."),
    "gone": Message(
        "This guest’s games have been moved into an account, or deleted. Sign in first."
    ),
}


class Visitor:
    """Whoever sent a request.

    It reads the database on first use. Do that in a synchronous route, and before opening a
    connection: a request that holds one connection and waits for another can jam the pool.
    """

    def __init__(self, request: HTTPConnection) -> None:
        self._request = request
        self._services = services_of(request)
        self._players = self._services.players
        is_https_site = self._services.settings.is_https
        self._prefix = SECURE_PREFIX if is_https_site else ""
        self._is_secure = is_https_site or request.scope["scheme"] == "https"

    @cached_property
    def verified_session(self) -> Session | None:
        """The cookie's session, unless `X-Meant-For` names someone else, which is refused."""
        self.require_meant_for()
        return self.cookie_session

    @cached_property
    def cookie_session(self) -> Session | None:
        """Whoever the cookies name, whether or not the request is meant for them."""
        for cookie in (_PLAYER, _SAVED_GUEST):
            if session := self._session_in(self._prefix + cookie):
                self._revoke_plain_cookies(session.player)
                if cookie == _SAVED_GUEST and not self.token:
                    self._restore_guest(session)
                elif session.needs_cookie:
                    self._set_cookie(cookie, session.token)
                choose_language(session.player.preferences.language)
                return session
        return self._guest_from_before_https()

    @property
    def cookie_player_id(self) -> int | None:
        return self.cookie_session.player.id if self.cookie_session else None

    @property
    def token(self) -> str:
        """The session cookie as the browser sent it, unchecked."""
        return self._request.cookies.get(self._prefix + _PLAYER, "")

    @property
    def player(self) -> Player | None:
        return self.verified_session.player if self.verified_session else None

    @property
    def player_id(self) -> int | None:
        return self.player.id if self.player else None

    @property
    def preferences(self) -> Preferences:
        return self.player.preferences if self.player else Preferences()

    @property
    def was_signed_out(self) -> bool:
        """Whether the browser still holds a cookie that has been revoked."""
        session = self.cookie_session
        return bool(self.token) and (session is None or session.token != self.token)

    @property
    def identity(self) -> str:
        """What a page drawn for this visitor sends as `X-Meant-For`."""
        return "account" if self.was_signed_out else identity_of(self.player)

    @property
    def client(self) -> Client:
        return Client(client_address(self._request), self.cookie_player_id)

    @property
    def device(self) -> str:
        return device_of(self._request.headers.get("user-agent", ""))

    @property
    def zone(self) -> str | None:
        """The device's time zone, or else the one in the player's settings."""
        session = self.cookie_session
        saved = session.player.preferences.timezone if session else None
        named = (self._request.cookies.get(_ZONE), saved)
        return next((zone for zone in named if zone in known_zones()), None)

    @property
    def calendar(self) -> Calendar:
        return self._services.calendar.in_zone(self.zone)

    def follow_language(self) -> None:
        """Switches to the player's language. It changes no cookie and refuses nothing."""
        if player := self._players.find(self.token) if self.token else None:
            choose_language(player.preferences.language)

    def ensure_player(self) -> Player:
        """The player, who is made as a guest if there is none. Never call this for a GET."""
        if self.player:
            return self.player
        with self.locked_player() as (_, player):
            return player

    @contextmanager
    def locked_player(self) -> Iterator[tuple[Connection, Player]]:
        """A transaction in which the player is locked, or is made as by `ensure_player`."""
        player = self.player
        with self._services.database.write() as conn:
            if player:
                lock_player(conn, player.id)
                yield conn, player
                return
            guest = self._players.add_guest(conn, self.device, self.zone)
            yield conn, guest.player
            # Last, as everyone at one address waits for this row until the commit.
            self._services.limits.enforce_in(conn, NEW_GUESTS, self.client.address)
        self.become(guest)

    def require_account(self) -> Session:
        if self.verified_session is None or self.verified_session.player.is_guest:
            raise Problem(Code.NOT_SIGNED_IN, Message("Sign in first."))
        return self.verified_session

    def become(self, session: Session | None) -> None:
        """Switches this request, and the browser's cookie, to another session."""
        self.verified_session = self.cookie_session = session
        self._set_cookie(_PLAYER, session.token if session else None)

    def save_guest_cookie(self) -> None:
        """Keeps this browser's guest, who comes back when the next sign-in ends."""
        if (session := self.cookie_session) and session.player.is_guest:
            self._set_cookie(_SAVED_GUEST, session.token)

    def require_meant_for(self) -> None:
        """Refuses the request if its `X-Meant-For` header names another player than its cookie."""
        player = self.cookie_session.player if self.cookie_session else None
        meant = self._request.headers.get("x-meant-for")
        actual = identity_of(player)
        if meant in (None, actual, actual.partition(":")[0]):
            return
        match = _MEANT_FOR.fullmatch(str(meant))
        if match is None:
            raise Problem(
                Code.BAD_REQUEST, Message("X-Meant-For must be an identity, as GET /me gives it.")
            )
        kind, meant_id = match.groups()
        if player and not self.was_signed_out and (kind == "guest" or not player.is_guest):
            raise _not_meant("changed")
        if meant_id and not self._players.exists(int(meant_id)):
            raise _not_meant("gone" if kind == "guest" else "deleted")
        raise _not_meant("signed_out")

    def _restore_guest(self, session: Session) -> None:
        self._set_cookie(_PLAYER, session.token)
        self._set_cookie(_SAVED_GUEST, None)

    def _guest_from_before_https(self) -> Session | None:
        """Takes a guest's plain cookie, and issues a secure one. An account signs in again."""
        if not self._prefix or self.token:
            return None
        for name in (_PLAYER, _SAVED_GUEST):
            if (session := self._session_in(name)) and session.player.is_guest:
                if not seems_plain(self._request, self._services.settings):
                    self._set_cookie(
                        _PLAYER, self._players.new_token(session.player.id, self.device)
                    )
                choose_language(session.player.preferences.language)
                return session
        return None

    def _revoke_plain_cookies(self, player: Player) -> None:
        """Ends sessions from before https, now that the browser has sent the secure cookie."""
        for name in (_PLAYER, _SAVED_GUEST) if self._prefix else ():
            if (plain := self._session_in(name)) and plain.player.id == player.id:
                self._players.revoke(plain.token)
                self._write_cookie(name, None)

    def _session_in(self, name: str) -> Session | None:
        token = self._request.cookies.get(name)
        return self._players.find_session(token) if token else None

    def _set_cookie(self, cookie: str, token: str | None) -> None:
        self._write_cookie(self._prefix + cookie, token)

    def _write_cookie(self, name: str, token: str | None) -> None:
        jar: SimpleCookie = self._request.scope.setdefault(_COOKIES_TO_SET, SimpleCookie())
        jar[name] = token or ""
        jar[name].update({"path": "/", "samesite": "Lax"})
        jar[name]["max-age"] = int(LIFETIME.total_seconds()) if token else 0
        jar[name]["httponly"] = True
        jar[name]["secure"] = self._is_secure


def identity_of(player: Player | None) -> str:
    if player is None:
        return "guest"
    return f"{'guest' if player.is_guest else 'account'}:{player.id}"


def use_players_language(request: HTTPConnection) -> None:
    """Lets an error be in the language that the player has chosen, if the database can tell."""
    with suppress(*DATABASE_FAILURES):
        Visitor(request).follow_language()


def _not_meant(reason: str) -> Problem:
    return Problem(Code.NOT_SIGNED_IN, _NOT_MEANT[reason], reason=reason)


async def _visitor(request: HTTPConnection) -> Visitor:
    return Visitor(request)


CurrentVisitor = Annotated[Visitor, Depends(_visitor)]


class PlayerCookie:
    """Middleware that sets the cookies on whatever answer goes out, a refusal too."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookies(message: Event) -> None:
            if message["type"] == "http.response.start":
                for cookie in scope.get(_COOKIES_TO_SET, {}).values():
                    MutableHeaders(scope=message).append("Set-Cookie", cookie.OutputString())
            await send(message)

        await self._app(scope, receive, send_with_cookies)
