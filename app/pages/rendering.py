"""Renders a page in its visitor's own look."""

from typing import Annotated

from fastapi import Depends, Request, Response

from app.players.visitor import CurrentVisitor, Visitor
from app.web.services import service_of
from app.web.templates import Templates


class Page:
    def __init__(self, request: Request, visitor: Visitor) -> None:
        self._request = request
        self.visitor = visitor

    def render(self, template: str, **context: object) -> Response:
        context |= {"player": self.visitor.player, "preferences": self.visitor.preferences}
        context.setdefault("was_signed_out", self.visitor.was_signed_out)
        return service_of(self._request, Templates).page(self._request, template, context)


async def _page(request: Request, visitor: CurrentVisitor) -> Page:
    return Page(request, visitor)


ThePage = Annotated[Page, Depends(_page)]
