"""Renders HTML pages, including error pages, with the template variables that all of them need."""

import hashlib
import re
from contextlib import suppress
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse
from sqlalchemy.exc import SQLAlchemyError

from app.deals.recipes import recipes_of
from app.engine.variants import VARIANTS
from app.errors import Problem
from app.languages import request_language
from app.pages.profile import Profile, load_profile
from app.players.visitor import CurrentVisitor, Visitor
from app.web.middleware import PUBLIC_PATHS
from app.web.services import services_of

# Guards against open redirects. Browsers treat //host and /\host as another site, even with a tab
# or newline after the first slash, so only printable ASCII is allowed.
_LOCAL_URL = re.compile(r"/(?![/\\])[!-~]{0,500}")
_RECIPES = {name: recipes_of(variant) for name, variant in VARIANTS.items()}
# Settings that do not affect the offline pages, so changing them need not invalidate that cache.
_NOT_IN_EDITION = {"passes", "level", "pyramid_level", "timezone", "sign_up_prompt", "name_prompt"}


class Page:
    """Renders templates for one request and its visitor. Routes get it as `page: ThePage`."""

    def __init__(self, request: Request, visitor: Visitor) -> None:
        self._request = request
        self._services = services_of(request)
        self.visitor = visitor

    @property
    def edition(self) -> str:
        """The service worker's cache key: a digest of all that the offline pages depend on."""
        player = self.visitor.player
        parts = (
            self._services.static_files.version,
            self.visitor.identity,
            player and player.name,
            request_language().code,
            self.visitor.preferences.model_dump_json(exclude=_NOT_IN_EDITION),
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]

    def load_profile(self) -> Profile:
        visitor = self.visitor
        player_id, settings, calendar = visitor.player_id, visitor.preferences, visitor.calendar
        with self._services.database.read() as conn:
            return load_profile(conn, player_id, settings, calendar)

    def render(self, template: str, **context: object) -> Response:
        path = self._request.scope["path"]
        html = self._html(template, path, self._after_sign_in(), {"is_stored": False} | context)
        return HTMLResponse(html, headers={"Content-Language": request_language().code})

    def render_stored(self, path: str, template: str, context: dict[str, object]) -> str:
        """Renders the offline version of a page, which the service worker caches under `path`."""
        return self._html(template, path, "/", {"is_stored": True} | context)

    def _after_sign_in(self) -> str:
        """Returns the URL to open after signing in: this page, or under /account its `?next=`."""
        path, query = self._request.scope["path"], self._request.query_params
        if path.startswith("/account"):
            wanted = query.get("next", "")
        else:
            wanted = f"{quote(path)}?{query}".removesuffix("?")
        return wanted if _LOCAL_URL.fullmatch(wanted) else "/"

    def _html(
        self, template: str, path: str, after_sign_in: str, context: dict[str, object]
    ) -> str:
        next_query = "" if after_sign_in == "/" else f"?next={quote(after_sign_in)}"
        # If the session ended on /account, signing in returns there.
        sign_in_query = next_query or ("?next=/account" if path == "/account" else "")
        language_prefix = self._request.scope.get("language_prefix")
        shared = {
            "path": path,
            # Search engines may index it. Only error pages have a `status`.
            "is_public": path in PUBLIC_PATHS and "status" not in context,
            "prefix": f"/{language_prefix}" if language_prefix else "",
            "chosen_language": self.visitor.preferences.language or language_prefix,
            "has_language_cookie": "language" in self._request.cookies,
            "player": self.visitor.player,
            "preferences": self.visitor.preferences,
            "zone": self.visitor.zone,
            "identity": self.visitor.identity,
            "edition": self.edition,
            "was_signed_out": self.visitor.was_signed_out,
            "after_sign_in": after_sign_in,
            "next_query": next_query,
            "sign_in_link": f"/account/sign-in{sign_in_query}",
            "recipes": _RECIPES,
        }
        return self._services.templates.render(self._request, template, shared | context)


async def _page(request: Request, visitor: CurrentVisitor) -> Page:
    return Page(request, visitor)


ThePage = Annotated[Page, Depends(_page)]


def error_page(request: Request, status: int, problem: Problem) -> Response:
    visitor = Visitor(request)
    # The database may be down, so for a 5xx, or if the lookup fails, render without a session.
    session = None
    was_signed_out = False
    if status < 500:
        with suppress(SQLAlchemyError):
            session = visitor.cookie_session
            was_signed_out = visitor.was_signed_out
    # Fill both cached properties, so that rendering cannot repeat the lookup and raise again.
    visitor.verified_session = visitor.cookie_session = session
    response = Page(request, visitor).render(
        "error.html",
        status=status,
        detail=problem.detail,
        guest_helps=problem.members.get("guest_helps"),
        was_signed_out=was_signed_out,
    )
    response.status_code = status
    return response
