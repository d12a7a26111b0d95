"""Detects plain-http requests to a site configured for https, whose Secure cookie then fails.

The request's scheme is not enough: behind a TLS-terminating proxy it is also "http" if the proxy is
untrusted or sends no `X-Forwarded-Proto`.
"""

from fastapi.requests import HTTPConnection

from app.engine.messages import Message
from app.settings import Settings

SECURE_PREFIX = "__Host-"  # browsers send cookies with this prefix only over a secure connection

_HEADERS_WITH_SCHEME = ("x-forwarded-proto", "forwarded", "origin", "referer")


def https_required_message(settings: Settings) -> Message:
    return Message(
        "This site’s cookie needs https, and this visit came over plain http. Go to "
        "{address} instead.",
        address=settings.public_url,
    )


def looks_like_plain_http(request: HTTPConnection, settings: Settings) -> bool:
    """Whether the site is https but the request shows no sign of it.

    This is a heuristic, too weak to reject a request on.
    """
    return (
        settings.is_https
        and request.scope["scheme"] == "http"
        and not any("https" in request.headers.get(name, "") for name in _HEADERS_WITH_SCHEME)
        and not any(name.startswith(SECURE_PREFIX) for name in request.cookies)
    )


def has_plain_http_origin(request: HTTPConnection, settings: Settings) -> bool:
    """Whether the site is https but the request came from a page loaded over insecure http.

    Browsers send `Sec-Fetch-Site` only to origins that they treat as secure, such as localhost,
    where the cookie may still work. Such requests are exempt.
    """
    return (
        settings.is_https
        and request.headers.get("origin", "").startswith("http:")
        and "sec-fetch-site" not in request.headers
    )
