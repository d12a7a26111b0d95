"""Renders a page in its visitor's own look."""

import re
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response

from app.players.visitor import CurrentVisitor, Visitor
from app.web.services import service_of
from app.web.templates import Templates

# A browser would read //host and /\host as another site, and drops tabs and line ends first.
_ON_THIS_SITE = re.compile(r"/(?![/\\])[!-~]{0,500}")


class Page:
    def __init__(self, request: Request, visitor: Visitor) -> None:
        self._request = request
        self.visitor = visitor

    @property
    def way_back(self) -> str:
        """Where signing in leads: to this page, or from an account's pages to the one before."""
        path, query = self._request.scope["path"], self._request.query_params
        if path.startswith("/account"):
            wanted = query.get("next", "")
        else:
            wanted = f"{quote(path)}?{query}".removesuffix("?")
        return wanted if _ON_THIS_SITE.fullmatch(wanted) else "/"

    def render(self, template: str, **context: object) -> Response:
        and_back = "" if self.way_back == "/" else f"?next={quote(self.way_back)}"
        is_account_page = self._request.scope["path"] == "/account"
        surroundings = {
            "player": self.visitor.player,
            "preferences": self.visitor.preferences,
            "identity": self.visitor.identity,
            "was_signed_out": self.visitor.was_signed_out,
            "after_sign_in": self.way_back,
            "and_back": and_back,
            # After an ended sign-in, even the account's own page is the place to come back to.
            "sign_in_link": f"/account/sign-in{and_back or '?next=/account' * is_account_page}",
        }
        templates = service_of(self._request, Templates)
        return templates.page(self._request, template, surroundings | context)


async def _page(request: Request, visitor: CurrentVisitor) -> Page:
    return Page(request, visitor)


ThePage = Annotated[Page, Depends(_page)]
