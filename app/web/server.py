"""Configures uvicorn and logging."""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

import structlog
import uvicorn
from starlette.types import ASGIApp
from structlog.stdlib import ProcessorFormatter
from structlog.typing import Processor

from app.settings import Settings
from app.web.live import MAX_MESSAGE_BYTES

_SHUTDOWN_SECONDS = 10
# Longer than the two minutes for which the Caddy proxy reuses an idle connection. If we closed it
# first, a request in flight could fail with a 502.
_KEEP_ALIVE_SECONDS = 130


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
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        ws_max_size=MAX_MESSAGE_BYTES,
        # Compression costs memory for each socket, and our messages are too small to benefit.
        ws_per_message_deflate=False,
    )


def stop_with_supervisor() -> None:
    """Makes a worker process exit when its supervisor does. An orphan would keep the port."""
    supervisor = multiprocessing.parent_process()
    if supervisor is None:
        return

    def watch() -> None:
        supervisor.join()
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=watch, name="supervisor", daemon=True).start()


def log_config(level: str) -> dict[str, Any]:
    """Returns the `logging.config.dictConfig` settings that uvicorn applies in each worker."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"structured": {"()": _formatter}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "structured"}},
        # Below WARNING, libraries log request paths, which may contain secret invitation codes.
        "root": {"handlers": ["stderr"], "level": "ERROR" if level == "error" else "WARNING"},
        "loggers": {"app": {"level": level.upper()}},
    }


def _formatter() -> ProcessorFormatter:
    renderer: Processor = structlog.processors.JSONRenderer()
    if sys.stderr.isatty():
        renderer = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
    return ProcessorFormatter(
        foreign_pre_chain=[
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.stdlib.add_log_level,
            structlog.stdlib.add_logger_name,
            structlog.contextvars.merge_contextvars,
            structlog.stdlib.ExtraAdder(),
            # Plain-text tracebacks only. Rich ones show local variables, which may hold passwords.
            structlog.processors.format_exc_info,
        ],
        processors=[ProcessorFormatter.remove_processors_meta, renderer],
    )
