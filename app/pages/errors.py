"""The page that people get in place of a JSON problem."""

from contextlib import suppress

from fastapi import Request, Response
from sqlalchemy.exc import SQLAlchemyError

from app.pages.rendering import Page
from app.players.visitor import Visitor


def error_page(request: Request, status: int, detail: str) -> Response:
    visitor = Visitor(request)
    # The database may be the very thing that failed; then the page has the default look.
    visit = None
    if status < 500:
        with suppress(SQLAlchemyError):
            visit = visitor.visit
    visitor.visit = visit
    signed_out = status == 404 and visitor.was_signed_out
    page = Page(request, visitor)
    response = page.render("error.html", status=status, detail=detail, was_signed_out=signed_out)
    response.status_code = status
    return response
