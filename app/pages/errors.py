"""The page that people get in place of a JSON problem."""

from fastapi import Request, Response
from sqlalchemy.exc import SQLAlchemyError

from app.pages.rendering import Page
from app.players.visitor import Visitor


def error_page(request: Request, status: int, detail: str) -> Response:
    visitor = Visitor(request)
    # The database may be the very thing that failed; then the page has the default look.
    try:
        is_known = status < 500 and visitor.visit is not None
    except SQLAlchemyError:
        is_known = False
    if not is_known:
        visitor.visit = None
    signed_out = status == 404 and visitor.was_signed_out
    page = Page(request, visitor)
    response = page.render("error.html", status=status, detail=detail, was_signed_out=signed_out)
    response.status_code = status
    return response
