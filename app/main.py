"""Builds the FastAPI application: its services, middleware and routes."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from importlib.metadata import version
from random import Random, SystemRandom

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from app.api.router import add_api
from app.clock import Clock, system_clock
from app.db.database import DATABASE_FAILURES
from app.pages.rendering import error_page
from app.pages.router import router as pages_router
from app.players.visitor import PlayerCookie, use_players_language
from app.search.pool import SolverPool
from app.services import Services
from app.settings import Settings, load_settings
from app.web.metrics import serve_metrics
from app.web.middleware import SiteApp
from app.web.problems import MAX_BODY_BYTES, handle_problems
from app.web.server import stop_with_supervisor
from app.web.waiting import REQUEST_THREADS

# A response that fits in one packet arrives no sooner when compressed.
_SMALLEST_TO_COMPRESS = 1400
_COMPRESSED_ALREADY = ("image/png", "font/woff2")


def production_app() -> FastAPI:
    """Creates the app for one worker of `solitaire serve`, and tunes the interpreter for it."""
    app = create_app(load_settings(), system_clock, SystemRandom())
    stop_with_supervisor()
    # Objects loaded so far are never freed, so the garbage collector need not pause to scan them.
    gc.freeze()
    gc.set_threshold(20_000)
    # Shortens the wait for the GIL after each query, during which a thread may hold row locks.
    sys.setswitchinterval(0.0005)
    return app


def create_app(
    settings: Settings, clock: Clock, rng: Random, pool: SolverPool | None = None
) -> FastAPI:
    """Creates the app. The database must already be migrated.

    Tests pass a shared solver `pool`. The app then runs all searches in it, does not close it, and
    starts no background jobs.
    """
    resources = ExitStack()
    services = Services(settings, clock, rng, pool, resources)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = REQUEST_THREADS
        with resources:
            # Updates the daily deals' deadlines, in case the time zone setting has changed.
            # Failure is ignored, so that a worker can restart during a database outage.
            with suppress(*DATABASE_FAILURES):
                services.dailies.update_deadlines()
            if pool is None:
                services.upkeep.start()
                resources.callback(services.upkeep.stop)
            yield

    app = SiteApp(
        settings,
        title="Heart & Pyramid",
        summary="Fields and enum values may be added; none is renamed or removed.",
        version=version("heart-and-pyramid"),
        lifespan=lifespan,
        max_body_size=MAX_BODY_BYTES,
        # FastAPI's own docs pages load scripts from a CDN, so `app.pages` serves a replacement.
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = services
    handle_problems(app, error_page, use_players_language)
    app.add_middleware(PlayerCookie)
    app.add_middleware(
        GZipMiddleware,
        minimum_size=_SMALLEST_TO_COMPRESS,
        compresslevel=6,
        exclude_content_types=_COMPRESSED_ALREADY,
    )
    app.add_route("/static/{path:path}", services.static_files.serve, include_in_schema=False)
    add_api(app)
    app.add_route("/metrics", serve_metrics, include_in_schema=False)
    app.include_router(pages_router)
    return app
