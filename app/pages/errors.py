"""The page that people get in place of a JSON problem."""

from contextlib import suppress

from fastapi import Request, Response
from sqlalchemy.exc import SQLAlchemyError

from app.errors import Problem
from app.pages.rendering import Page
from app.players.visitor import Visitor


def error_page(request: Request, status: int, problem: Problem) -> Response:
    visitor = Visitor(request)
    # The database may be the very thing that failed; then the page has the default look.
    visit = None
    was_signed_out = False
    if status < 500:
        with suppress(SQLAlchemyError):
            visit = visitor.browsers_visit
            was_signed_out = visitor.was_signed_out
    visitor.visit = visitor.browsers_visit = visit
    response = Page(request, visitor).render(
        "error.html",
        status=status,
        detail=problem.detail,
        guest_helps=problem.members.get("guest_helps"),
        was_signed_out=was_signed_out,
    )
    response.status_code = status
    return response
