"""The application's errors: `Problem` for a refused request, `StartupError` for the operator."""

from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

from app.engine.messages import Message

First = TypeVar("First")
Second = TypeVar("Second")


class StartupError(Exception):
    """Stops the server or a command, with a one-sentence message for the operator."""


class Code(StrEnum):
    """The stable `code` of an API error."""

    BAD_REQUEST = "bad_request"
    ILLEGAL_MOVE = "illegal_move"
    UNWINNABLE = "unwinnable"
    NOT_FOUND = "not_found"
    METHOD_NOT_ALLOWED = "method_not_allowed"
    STALE = "stale"
    LINE_TOO_LONG = "line_too_long"
    FINISHED = "finished"
    NOT_WON = "not_won"
    NOT_STARTED = "not_started"
    HELP_REFUSED = "help_refused"
    FULL = "full"
    EXPIRED = "expired"
    NOT_ALLOWED = "not_allowed"
    SEALED = "sealed"
    NAME_TAKEN = "name_taken"
    BAD_CREDENTIALS = "bad_credentials"
    BAD_TOKEN = "bad_token"
    NOT_SIGNED_IN = "not_signed_in"
    CROSS_SITE = "cross_site"
    TOO_LARGE = "too_large"
    RATE_LIMITED = "rate_limited"
    UNAVAILABLE = "unavailable"
    INTERNAL_ERROR = "internal_error"


class Problem(Exception):
    """A refused request. `detail` is shown to the player, and `members` are extra JSON fields."""

    def __init__(
        self, code: Code, detail: Message, *, retry_after: int | None = None, **members: object
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.retry_after = retry_after
        self.members = members


def check_both(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """Runs two form fields' checks and returns both results, or raises the first `Problem`.

    If both fail on different fields, that `Problem` gets a `fields` member with both messages, so
    that a form can show them together.
    """
    try:
        value = first()
    except Problem as problem:
        try:
            second()
        except Problem as other:
            faults = {each.members.get("field"): each.detail for each in (other, problem)}
            if len(faults) == 2 and None not in faults:
                problem.members["fields"] = faults
        raise
    return value, second()
