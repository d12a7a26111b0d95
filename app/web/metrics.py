"""Records Prometheus metrics, and serves them at `/metrics`.

With several workers, each writes its metrics to files in a temporary folder, and a scrape sums
them. If that folder is deleted, recording errors are ignored and `/metrics` returns 503.
"""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal

from fastapi import Request, Response
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    Counter,
    Histogram,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

from app.engine.messages import Message
from app.errors import Code, Problem
from app.web.services import services_of

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_BUCKET_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 15)

_REQUESTS = Histogram(
    "solitaire_request_seconds",
    "Time to answer a request",
    ["method", "route", "status"],
    buckets=_BUCKET_SECONDS,
)
_SEARCHES = Histogram(
    "solitaire_search_seconds",
    "Time for a search, with its wait in the queue",
    ["job", "outcome"],
    buckets=_BUCKET_SECONDS,
)
_SOCKETS = Counter("solitaire_sockets", "Live sockets that have opened, or closed", ["event"])


def record_request(method: str, route: str, status: int, seconds: float) -> None:
    with suppress(OSError):
        _REQUESTS.labels(method, route, status).observe(seconds)


def record_search(job: str, outcome: str, seconds: float) -> None:
    with suppress(OSError):
        _SEARCHES.labels(job, outcome).observe(seconds)


def record_socket(event: Literal["opened", "closed"]) -> None:
    with suppress(OSError):
        _SOCKETS.labels(event).inc()


def serve_metrics(request: Request) -> Response:
    token = services_of(request).settings.metrics_token
    if token is None:
        raise Problem(Code.NOT_FOUND, Message("There is nothing at this address."))
    offered = request.headers.get("authorization", "")
    if not secrets.compare_digest(offered.encode(), f"Bearer {token}".encode()):
        raise Problem(Code.BAD_CREDENTIALS, Message("Send the metrics token as a bearer token."))
    registry = REGISTRY
    if FOLDER_VARIABLE in os.environ:
        if not Path(os.environ[FOLDER_VARIABLE]).is_dir():
            detail = Message("The folder of the metrics has been deleted. Restart the server.")
            raise Problem(Code.UNAVAILABLE, detail, retry_after=60)
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
