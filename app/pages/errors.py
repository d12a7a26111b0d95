"""The page that people get in place of a JSON problem."""

from fastapi import Request, Response
from sqlalchemy.exc import SQLAlchemyError

from app.pages.rendering import Page
from app.players.visitor import Visitor


def error_page(request: Request, status: int, detail: str) -> Response:
    visitor = Visitor(request)
    # The database may be the very thing that failed; then the page has the default look.
    try:
        visitor.visit = visitor.visit if status < 500 else None
    except SQLAlchemyError:
        visitor.visit = None
    response = Page(request, visitor).render("error.html", status=status, detail=detail)
    response.status_code = status
    return response
