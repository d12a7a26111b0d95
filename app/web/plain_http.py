"""Detects a visit to an https site over plain http, where a browser drops the site's cookie.

The request's scheme alone does not tell: a proxy that ends TLS may be untrusted, or send no header.
"""

from fastapi.requests import HTTPConnection

from app.engine.messages import Message
from app.settings import Settings

SECURE_PREFIX = "__Host-"

_HEADERS_WITH_SCHEME = ("x-forwarded-proto", "forwarded", "origin", "referer")


def needs_https(settings: Settings) -> Message:
    return Message(
        "This site’s cookie needs https, and this visit came over plain http. Go to "
        "{address} instead.",
        address=settings.public_url,
    )


def seems_plain(request: HTTPConnection, settings: Settings) -> bool:
    """Whether the request shows no sign of https: enough to explain an error, not to refuse it."""
    return (
        settings.is_https
        and request.scope["scheme"] == "http"
        and not any("https" in request.headers.get(name, "") for name in _HEADERS_WITH_SCHEME)
        and not any(name.startswith(SECURE_PREFIX) for name in request.cookies)
    )


def is_from_plain_page(request: HTTPConnection, settings: Settings) -> bool:
    """Whether a browser's `Origin` is plain http. One that also sends `Sec-Fetch-Site` trusts
    the address without TLS, as with localhost, and may well keep the cookie."""
    return (
        settings.is_https
        and request.headers.get("origin", "").startswith("http:")
        and "sec-fetch-site" not in request.headers
    )
