"""The errors that mean the database is away or cannot write, as opposed to a fault of ours."""

from sqlalchemy.exc import InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

# Postgres's refusal to write when it is read-only is an `InternalError`.
DATABASE_FAILURES = (OperationalError, InternalError, PoolTimeout)

_STATES = {
    "25006": "read-only",
    "53100": "full",
    "SQLITE_READONLY": "read-only",
    "SQLITE_FULL": "full",
}


def refusing_state(error: Exception) -> str | None:
    """In a word, why a database that answers will not write."""
    cause = getattr(error, "orig", None)
    code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
    return next((state for prefix, state in _STATES.items() if code.startswith(prefix)), None)
