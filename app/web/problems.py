"""Exception handlers. Every error becomes RFC 9457 JSON for the API, or an HTML error page."""

import logging
from collections.abc import Callable
from http import HTTPMethod, HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException
from starlette.routing import Match

from app.db.database import DATABASE_FAILURES, may_have_committed, unwritable_reason
from app.engine.errors import IllegalMove, InvalidInput
from app.engine.messages import Message
from app.errors import Code, Problem
from app.languages import say
from app.web.plain_http import https_required_message, looks_like_plain_http
from app.web.services import services_of
from app.web.validation import validation_message

API_PREFIX = "/api/v1"
MEDIA_TYPE = "application/problem+json"
MAX_BODY_BYTES = 16 * 1024
NOTHING_HERE = Message("There is nothing at this address.")
TOO_LARGE = Problem(
    Code.TOO_LARGE, Message("The request is larger than {size} KB.", size=MAX_BODY_BYTES // 1024)
)

_STATUS = {
    Code.BAD_REQUEST: 422,
    Code.ILLEGAL_MOVE: 422,
    Code.UNWINNABLE: 422,
    Code.NOT_FOUND: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.STALE: 409,
    Code.LINE_TOO_LONG: 409,
    Code.FINISHED: 409,
    Code.NOT_WON: 409,
    Code.NOT_STARTED: 409,
    Code.HELP_REFUSED: 409,
    Code.FULL: 409,
    Code.EXPIRED: 410,
    Code.NOT_ALLOWED: 403,
    Code.SEALED: 409,
    Code.NAME_TAKEN: 409,
    Code.BAD_CREDENTIALS: 401,
    Code.BAD_TOKEN: 422,
    Code.NOT_SIGNED_IN: 401,
    Code.CROSS_SITE: 403,
    Code.TOO_LARGE: 413,
    Code.RATE_LIMITED: 429,
    Code.UNAVAILABLE: 503,
    Code.INTERNAL_ERROR: 500,
}
_FRAMEWORK_PROBLEMS = {
    404: Problem(Code.NOT_FOUND, NOTHING_HERE),
    405: Problem(Code.METHOD_NOT_ALLOWED, Message("This address does not take that HTTP method.")),
    413: TOO_LARGE,
}
_NOT_SAVED = {
    "full": Message("The site's database is full, so this was not saved. Try again later."),
    "read-only": Message(
        "The site's database is read-only, so this was not saved. Try again later."
    ),
}
_CAUSED_BY_MISSING_COOKIE = (Code.NOT_FOUND, Code.NOT_SIGNED_IN, Code.NOT_ALLOWED)
_PATHS_WITHOUT_COOKIES = ("/healthz", "/metrics", "/static/")
_JSON_PATHS = ("/api/", *_PATHS_WITHOUT_COOKIES)

logger = logging.getLogger(__name__)


class ProblemView(BaseModel):
    model_config = ConfigDict(extra="allow")

    title: str
    status: int
    code: str
    detail: str


def handle_problems(
    app: FastAPI,
    error_page: Callable[[Request, int, Problem], Response],
    use_players_language: Callable[[Request], object],
) -> None:
    """Installs the exception handlers on the app.

    `error_page` renders an HTML error. `use_players_language` switches the request to the language
    in the player's settings. It reads the database, so it is skipped for a 5xx.
    """

    async def handle(request: Request, error: Exception) -> Response:
        problem = _as_problem(request, error)
        status = _STATUS[problem.code]
        path = request.scope["path"]
        if path.startswith(_JSON_PATHS):
            if status < 500 and path.startswith("/api/"):
                await run_in_threadpool(use_players_language, request)
            response = problem_response(problem)
        else:
            response = await run_in_threadpool(error_page, request, status, problem)
            response.headers.update(_retry_header(problem))
        if isinstance(error, HTTPException):
            response.headers.update(error.headers or {})
        if problem.code is Code.METHOD_NOT_ALLOWED:
            response.headers["Allow"] = ", ".join(_allowed_methods(request))
        return response

    expected = (Problem, InvalidInput, IllegalMove, RequestValidationError, HTTPException)
    for kind in (*expected, *DATABASE_FAILURES, Exception):
        app.add_exception_handler(kind, handle)


def problem_response(problem: Problem) -> Response:
    status = _STATUS[problem.code]
    members = dict(problem.members)
    if isinstance(fields := members.get("fields"), dict):
        members["fields"] = {field: say(detail) for field, detail in fields.items()}
    view = ProblemView(
        title=HTTPStatus(status).phrase,
        status=status,
        code=problem.code.value,
        detail=say(problem.detail),
        **members,
    )
    return JSONResponse(view.model_dump(mode="json"), status, _retry_header(problem), MEDIA_TYPE)


def _retry_header(problem: Problem) -> dict[str, str]:
    return {} if problem.retry_after is None else {"Retry-After": str(problem.retry_after)}


def _allowed_methods(request: Request) -> list[str]:
    """Returns every method that the path accepts. Starlette lists only the first route's."""

    def has_route(method: str) -> bool:
        # The middleware turns a HEAD into a GET.
        scope = {**request.scope, "method": "GET" if method == "HEAD" else method}
        return any(route.matches(scope)[0] is Match.FULL for route in request.app.routes)

    return sorted(filter(has_route, HTTPMethod))


def _explain_missing_cookie(request: Request, problem: Problem) -> Problem:
    """Rewords a 401, 403 or 404 as "use https" if plain http probably dropped the cookie."""
    settings = services_of(request).settings
    uses_cookie = not request.scope["path"].startswith(_PATHS_WITHOUT_COOKIES)
    if (
        uses_cookie
        and problem.code in _CAUSED_BY_MISSING_COOKIE
        and looks_like_plain_http(request, settings)
    ):
        return Problem(
            problem.code, https_required_message(settings), retry_after=None, **problem.members
        )
    return problem


def _as_problem(request: Request, error: Exception) -> Problem:
    match error:
        case Problem():
            return _explain_missing_cookie(request, error)
        case InvalidInput():
            return Problem(Code.BAD_REQUEST, error.message)
        case IllegalMove():
            return Problem(Code.ILLEGAL_MOVE, error.message)
        case RequestValidationError():
            # For an error inside a list, such as at ("body", "changes", 3), report the index.
            indexes = [part for part in error.errors()[0]["loc"][2:] if isinstance(part, int)]
            where = {"index": indexes[0]} if indexes else {}
            return Problem(
                Code.BAD_REQUEST, validation_message(request, error), retry_after=None, **where
            )
        case HTTPException():
            unreadable = Problem(Code.BAD_REQUEST, Message("The body cannot be read as JSON."))
            return _FRAMEWORK_PROBLEMS.get(error.status_code, unreadable)
        case _ if isinstance(error, DATABASE_FAILURES):
            logger.warning("The database failed: %s", getattr(error, "orig", error))
            if state := unwritable_reason(error):
                return Problem(Code.UNAVAILABLE, _NOT_SAVED[state], retry_after=30)
            detail = Message("The database is not answering. Try again in a moment.")
            return Problem(
                Code.UNAVAILABLE, detail, retry_after=2, in_doubt=may_have_committed(error)
            )
    return Problem(
        Code.INTERNAL_ERROR, Message("Something went wrong on our side. Your games are safe.")
    )
