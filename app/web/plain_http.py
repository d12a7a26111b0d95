"""Tells when an https site is visited over plain http, where a browser drops its cookie.

The request's scheme alone does not tell: a proxy that ends TLS may be untrusted, or say nothing.
"""

from fastapi.requests import HTTPConnection

from app.engine.messages import Message
from app.settings import Settings

SECURE_PREFIX = "__Host-"

_NAMING_THE_SCHEME = ("x-forwarded-proto", "forwarded", "origin", "referer")


def needs_https(settings: Settings) -> Message:
    return Message(
        "This site’s cookie needs https, and this visit came over plain http. Go to "
        "{address} instead.",
        address=settings.public_url,
    )


def seems_plain(request: HTTPConnection, settings: Settings) -> bool:
    """Whether nothing in the request speaks of https. That is too little to refuse it."""
    return (
        settings.is_https
        and request.scope["scheme"] == "http"
        and not any("https" in request.headers.get(name, "") for name in _NAMING_THE_SCHEME)
        and not any(name.startswith(SECURE_PREFIX) for name in request.cookies)
    )


def is_from_plain_page(request: HTTPConnection, settings: Settings) -> bool:
    """Whether a browser itself says so. It sends `Sec-Fetch-Site` to an address that it trusts
    without TLS, such as localhost, and there it may well keep the cookie."""
    return (
        settings.is_https
        and request.headers.get("origin", "").startswith("http:")
        and "sec-fetch-site" not in request.headers
    )
