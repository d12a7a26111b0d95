"""Builds the application: the one place where the features are wired together."""

from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from importlib.metadata import version
from random import Random, SystemRandom

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI

from app import paths
from app.accounts.accounts import Accounts
from app.accounts.recovery import Recovery
from app.accounts.throttle import Throttle
from app.api.router import router as api_router
from app.challenges.challenges import Challenges
from app.clock import Clock, system_clock
from app.coach.hints import Hints
from app.coach.reviewer import Reviewer
from app.coach.rewind import Rewinder
from app.daily.attempts import Attempts
from app.daily.calendar import Calendar
from app.daily.dailies import Dailies
from app.db.database import Database
from app.deals.pars import Pars
from app.deals.solver_pool import SolverPool
from app.deals.store import DealStore
from app.games.play import Games
from app.games.practice import Practice
from app.leagues.leagues import Leagues
from app.pages.errors import error_page
from app.pages.router import router as pages_router
from app.players.players import Players
from app.players.visitor import PlayerCookie
from app.races.referee import Referee
from app.races.rooms import Rooms
from app.races.starter import Starter
from app.settings import Settings, load_settings
from app.upkeep import Upkeep
from app.web.guard import GuardedApp
from app.web.news import News
from app.web.problems import MAX_BODY_BYTES, handle_problems
from app.web.rate_limits import RateLimits
from app.web.services import register
from app.web.static_files import StaticFiles
from app.web.templates import Templates

_SOLVER_PROCESSES = 2
_REVIEW_NICENESS = 5
_UPKEEP_NICENESS = 10
_LONG_SEARCH_SECONDS = 15
# A request that waits for a search holds a thread, and steps must still find one.
_REQUEST_THREADS = 200


def production_app() -> FastAPI:
    """What each worker of `solitaire serve` runs."""
    return create_app(load_settings(), system_clock, SystemRandom())


def create_app(
    settings: Settings,
    clock: Clock,
    rng: Random,
    *,
    pool: SolverPool | None = None,
    with_upkeep: bool = True,
) -> FastAPI:
    """The site, on a database that is already migrated.

    A `pool` that is handed in does all the searching for requests, and is left open.
    """
    resources = ExitStack()
    database = resources.enter_context(closing(Database(settings.database_url)))

    def background_pool(niceness: int) -> SolverPool:
        slow = SolverPool(1, niceness=niceness, search_seconds=_LONG_SEARCH_SECONDS)
        return resources.enter_context(closing(slow))

    review_pool = pool or background_pool(_REVIEW_NICENESS)
    pool = pool or resources.enter_context(closing(SolverPool(_SOLVER_PROCESSES)))
    limits = RateLimits(database, clock, enabled=settings.rate_limits)
    throttle = Throttle(database, clock, limits)
    calendar = Calendar(settings.timezone, clock)
    store = DealStore(database, clock, rng)
    dailies = Dailies(database, calendar, pool, rng)
    attempts = Attempts(database, calendar)
    news = resources.enter_context(closing(News(database)))
    rooms = Rooms(database, clock, news, limits)
    referee = Referee(database, clock, rooms, news)
    leagues = Leagues(database, clock, limits)
    games = Games(database, clock, on_step=(attempts.record_win, referee.on_step))
    static_files = StaticFiles(paths.STATIC)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = _REQUEST_THREADS
        with resources:
            if with_upkeep:
                tidying = [
                    limits.forget_old_counts,
                    throttle.forget_old_guesses,
                    rooms.forget_old_rooms,
                    leagues.forget_empty_leagues,
                ]
                pars = Pars(database, clock)
                upkeep = Upkeep(background_pool(_UPKEEP_NICENESS), dailies, store, pars, tidying)
                upkeep.start()
                resources.callback(upkeep.stop)
            yield

    app = GuardedApp(
        settings,
        title="Heart & Pyramid",
        summary="Fields and enum values may be added; none is renamed or removed.",
        version=version("heart-and-pyramid"),
        lifespan=lifespan,
        max_body_size=MAX_BODY_BYTES,
        # The stock pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    register(
        app,
        settings,
        database,
        limits,
        calendar,
        dailies,
        attempts,
        static_files,
        Templates(settings, static_files),
        Players(database, clock, rng),
        Accounts(database, clock, limits, throttle),
        Recovery(database, clock, settings, limits),
        Practice(database, clock, store, pool, limits),
        games,
        Hints(database, clock, pool, limits),
        Rewinder(database, clock, games, pool, limits),
        Reviewer(database, clock, review_pool, limits),
        news,
        rooms,
        referee,
        Starter(database, clock, rooms, store, pool, limits),
        Challenges(database, clock, attempts),
        leagues,
    )
    handle_problems(app, error_page)
    app.add_middleware(PlayerCookie)
    app.add_route("/static/{path:path}", static_files.serve, include_in_schema=False)
    app.include_router(api_router)
    app.include_router(pages_router)
    return app
