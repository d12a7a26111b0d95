"""Prometheus metrics. With several workers, each keeps its own in files that a scrape adds up."""

import os
import secrets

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
from app.settings import Settings
from app.web.services import service_of

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 15)

REQUESTS = Histogram(
    "solitaire_request_seconds",
    "Time to answer a request",
    ["method", "route", "status"],
    buckets=_SECONDS,
)
SEARCHES = Histogram(
    "solitaire_search_seconds",
    "Time for a search, with its wait in the queue",
    ["job", "outcome"],
    buckets=_SECONDS,
)
SOCKETS = Counter("solitaire_sockets", "Live sockets that have opened, or closed", ["event"])


def serve_metrics(request: Request) -> Response:
    token = service_of(request, Settings).metrics_token
    if token is None:
        raise Problem(Code.NOT_FOUND, Message("There is nothing at this address."))
    offered = request.headers.get("authorization", "")
    if not secrets.compare_digest(offered.encode(), f"Bearer {token}".encode()):
        raise Problem(Code.BAD_CREDENTIALS, Message("Send the metrics token as a bearer token."))
    registry = REGISTRY
    if FOLDER_VARIABLE in os.environ:
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
