"""Identifies the player behind a request, and manages their session cookies.

Pages send an `X-Meant-For` header with the identity that they were rendered for, such as "guest:5".
A mismatch with the cookie is refused, so a stale tab cannot act as someone who has signed in since.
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
from app.languages import apply_language_setting
from app.players.schemas import Preferences
from app.players.service import Player, Session, lock_player
from app.players.sessions import LIFETIME, device_of
from app.web.plain_http import SECURE_PREFIX, looks_like_plain_http
from app.web.rate_limits import NEW_GUESTS, Client, client_address
from app.web.services import services_of

_PLAYER_COOKIE = "player"
_SAVED_GUEST_COOKIE = "guest"  # holds the guest's token while an account is signed in
_ZONE_COOKIE = "timezone"  # set by the page's script
_COOKIES_TO_SET = "solitaire.cookies"  # an ASGI scope key, which `PlayerCookie` reads
_MEANT_FOR = re.compile("(account|guest)(?::([0-9]{1,18}))?")
_MISMATCH_MESSAGES = {
    "signed_out": Message("This device was signed out. Sign in first."),
    "changed": Message("Who is signed in on this browser has changed since this page was opened."),
    "deleted": Message("This account has been deleted."),
    "gone": Message(
        "This guest’s games have been moved into an account, or deleted. Sign in first."
    ),
}


class Visitor:
    """The sender of a request: an account, a guest, or someone with no session yet.

    The session is loaded from the database on first use. Do that in a synchronous route, before
    opening a connection: holding one connection while waiting for another can deadlock the pool.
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
        """The cookie's session. Raises if `X-Meant-For` names a different player."""
        self.require_meant_for()
        return self.cookie_session

    @cached_property
    def cookie_session(self) -> Session | None:
        """The session from the player cookie, or else the saved guest's. Ignores `X-Meant-For`.

        Loading it also renews the cookie if due, and switches to the player's language.
        """
        for cookie in (_PLAYER_COOKIE, _SAVED_GUEST_COOKIE):
            if session := self._session_from_cookie(self._prefix + cookie):
                self._revoke_unprefixed_cookies(session.player)
                if cookie == _SAVED_GUEST_COOKIE and not self.token:
                    self._restore_guest(session)
                elif session.needs_cookie:
                    self._set_cookie(cookie, session.token)
                apply_language_setting(session.player.preferences.language)
                return session
        return self._upgrade_guest_cookie()

    @property
    def cookie_player_id(self) -> int | None:
        return self.cookie_session.player.id if self.cookie_session else None

    @property
    def token(self) -> str:
        """The session cookie as the browser sent it, unchecked."""
        return self._request.cookies.get(self._prefix + _PLAYER_COOKIE, "")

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
        """The `X-Meant-For` value for pages that are rendered for this visitor."""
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
        named = (self._request.cookies.get(_ZONE_COOKIE), saved)
        return next((zone for zone in named if zone in known_zones()), None)

    @property
    def calendar(self) -> Calendar:
        return self._services.calendar.in_zone(self.zone)

    def use_saved_language(self) -> None:
        """Switches to the player's language, without changing cookies or checking identity."""
        if self.token and (player := self._players.find(self.token)):
            apply_language_setting(player.preferences.language)

    def ensure_player(self) -> Player:
        """Returns the player, creating a guest if there is none. Never call this in a GET."""
        if self.player:
            return self.player
        with self.locked_player() as (_, player):
            return player

    @contextmanager
    def locked_player(self) -> Iterator[tuple[Connection, Player]]:
        """Opens a write transaction with the player locked, creating a guest if there is none."""
        player = self.player
        with self._services.database.write() as conn:
            if player:
                lock_player(conn, player.id)
                yield conn, player
                return
            guest = self._players.add_guest(conn, self.device, self.zone)
            yield conn, guest.player
            # Done last, because it locks a counter that the whole IP address shares.
            self._services.limits.enforce_in(conn, NEW_GUESTS, self.client.address)
        self.switch_session(guest)

    def require_account(self) -> Session:
        if self.verified_session is None or self.verified_session.player.is_guest:
            raise Problem(Code.NOT_SIGNED_IN, Message("Sign in first."))
        return self.verified_session

    def switch_session(self, session: Session | None) -> None:
        """Switches this request, and the browser's cookie, to another session."""
        self.verified_session = self.cookie_session = session
        self._set_cookie(_PLAYER_COOKIE, session.token if session else None)

    def save_guest_cookie(self) -> None:
        """Saves the guest's token in a second cookie, to be restored after the next sign-out."""
        if (session := self.cookie_session) and session.player.is_guest:
            self._set_cookie(_SAVED_GUEST_COOKIE, session.token)

    def require_meant_for(self) -> None:
        """Raises unless `X-Meant-For` is absent or matches the cookie's player.

        The header is an identity such as "account:7", or only its kind: "account" or "guest".
        """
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
        # The request is refused in any case. The rest picks the reason to give.
        kind, meant_id = match.groups()
        if player and not self.was_signed_out and (kind == "guest" or not player.is_guest):
            raise _identity_mismatch("changed")
        if meant_id and not self._players.exists(int(meant_id)):
            raise _identity_mismatch("gone" if kind == "guest" else "deleted")
        raise _identity_mismatch("signed_out")

    def _restore_guest(self, session: Session) -> None:
        self._set_cookie(_PLAYER_COOKIE, session.token)
        self._set_cookie(_SAVED_GUEST_COOKIE, None)

    def _upgrade_guest_cookie(self) -> Session | None:
        """Accepts a guest's unprefixed cookie from before the site moved to https.

        On an https request it also issues a `__Host-` cookie. Accounts must sign in again instead.
        """
        if not self._prefix or self.token:
            return None
        for name in (_PLAYER_COOKIE, _SAVED_GUEST_COOKIE):
            if (session := self._session_from_cookie(name)) and session.player.is_guest:
                if not looks_like_plain_http(self._request, self._services.settings):
                    self._set_cookie(
                        _PLAYER_COOKIE, self._players.new_token(session.player.id, self.device)
                    )
                apply_language_setting(session.player.preferences.language)
                return session
        return None

    def _revoke_unprefixed_cookies(self, player: Player) -> None:
        """Ends the player's sessions from before https, once their `__Host-` cookie has arrived."""
        if not self._prefix:
            return
        for name in (_PLAYER_COOKIE, _SAVED_GUEST_COOKIE):
            if (plain := self._session_from_cookie(name)) and plain.player.id == player.id:
                self._players.revoke(plain.token)
                self._write_cookie(name, None)

    def _session_from_cookie(self, name: str) -> Session | None:
        token = self._request.cookies.get(name)
        return self._players.find_session(token) if token else None

    def _set_cookie(self, cookie: str, token: str | None) -> None:
        self._write_cookie(self._prefix + cookie, token)

    def _write_cookie(self, name: str, token: str | None) -> None:
        """Queues a cookie for `PlayerCookie` to send. A token of None deletes the cookie."""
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
    """Switches to the player's language for an error response, unless the database is down."""
    with suppress(*DATABASE_FAILURES):
        Visitor(request).use_saved_language()


def _identity_mismatch(reason: str) -> Problem:
    return Problem(Code.NOT_SIGNED_IN, _MISMATCH_MESSAGES[reason], reason=reason)


async def _visitor(request: HTTPConnection) -> Visitor:
    return Visitor(request)


CurrentVisitor = Annotated[Visitor, Depends(_visitor)]


class PlayerCookie:
    """Middleware that adds the cookies queued by `Visitor` to the response, even to an error."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookies(message: Event) -> None:
            if message["type"] == "http.response.start":
                for cookie in scope.get(_COOKIES_TO_SET, {}).values():
                    MutableHeaders(scope=message).append("Set-Cookie", cookie.OutputString())
            await send(message)

        await self._app(scope, receive, send_with_cookies)
