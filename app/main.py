"""Builds the application."""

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

# Below about a packet's size, compressing costs time and saves none.
_SMALLEST_TO_COMPRESS = 1400
_COMPRESSED_ALREADY = ("image/png", "font/woff2")


def production_app() -> FastAPI:
    """What each worker of `solitaire serve` runs."""
    app = create_app(load_settings(), system_clock, SystemRandom())
    stop_with_supervisor()
    # What is loaded by now lives for good, and collecting it would stall every request.
    gc.freeze()
    gc.set_threshold(20_000)
    # A thread that holds a lock in the database waits this long for the GIL after each query.
    sys.setswitchinterval(0.0005)
    return app


def create_app(
    settings: Settings, clock: Clock, rng: Random, pool: SolverPool | None = None
) -> FastAPI:
    """The site, on a database that is already migrated.

    Given a `pool`, it does all its searching there, leaves it open, and starts no background work.
    """
    resources = ExitStack()
    services = Services(settings, clock, rng, pool, resources)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = REQUEST_THREADS
        with resources:
            # A worker that is replaced during an outage must still start. The first has done this.
            with suppress(*DATABASE_FAILURES):
                services.dailies.set_closes()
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
        # The stock pages load their scripts from another host; ours is in `pages`.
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
