"""Renders a page in its visitor's own look, and the page for an error."""

import re
from contextlib import suppress
from typing import Annotated, NamedTuple
from urllib.parse import quote

from fastapi import Depends, Request, Response
from sqlalchemy.exc import SQLAlchemyError

from app.deals.recipes import Recipe, recipes_of
from app.engine.variants import VARIANTS
from app.errors import Problem
from app.games.usual import offered_recipe
from app.players.visitor import CurrentVisitor, Visitor
from app.web.services import TheServices, services_of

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
            "zone": self.visitor.zone,
            "identity": self.visitor.identity,
            "was_signed_out": self.visitor.was_signed_out,
            "after_sign_in": self.way_back,
            "and_back": and_back,
            # After an ended sign-in, even the account's own page is the place to come back to.
            "sign_in_link": f"/account/sign-in{and_back or '?next=/account' * is_account_page}",
        }
        templates = services_of(self._request).templates
        return templates.page(self._request, template, surroundings | context)


async def _page(request: Request, visitor: CurrentVisitor) -> Page:
    return Page(request, visitor)


ThePage = Annotated[Page, Depends(_page)]


class Offer(NamedTuple):
    """The kinds of practice deal that a page offers, and the one to start with, by variant."""

    choices: dict[str, list[Recipe]]
    usual: dict[str, Recipe]


def offer_for(visitor: CurrentVisitor, services: TheServices) -> Offer:
    player_id, settings = visitor.player_id, visitor.preferences
    with services.database.read() as conn:
        usual = {
            name: offered_recipe(conn, player_id, settings, variant)
            for name, variant in VARIANTS.items()
        }
    return Offer({name: recipes_of(variant) for name, variant in VARIANTS.items()}, usual)


TheOffer = Annotated[Offer, Depends(offer_for)]


def error_page(request: Request, status: int, problem: Problem) -> Response:
    visitor = Visitor(request)
    # The database may be the very thing that failed; then the page has the default look.
    session = None
    was_signed_out = False
    if status < 500:
        with suppress(SQLAlchemyError):
            session = visitor.cookie_session
            was_signed_out = visitor.was_signed_out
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
