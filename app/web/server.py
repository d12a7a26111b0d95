"""How uvicorn is set up to run the site."""

from collections.abc import Callable

import uvicorn
from starlette.types import ASGIApp

from app.settings import Settings
from app.web.live import MAX_MESSAGE_BYTES
from app.web.logs import log_config

_SHUTDOWN_SECONDS = 10


def server_config(
    factory: str | Callable[[], ASGIApp], settings: Settings, workers: int = 1
) -> uvicorn.Config:
    return uvicorn.Config(
        factory,
        factory=True,
        workers=workers,
        log_config=log_config(settings.log_level),
        access_log=False,
        server_header=False,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        ws_max_size=MAX_MESSAGE_BYTES,
        # The messages are tiny, and a compressor for each socket is not.
        ws_per_message_deflate=False,
    )
