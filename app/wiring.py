"""Builds the long-lived objects: the one place where the features are joined together."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from random import Random

from app import paths
from app.accounts.expiry import delete_expired
from app.accounts.recovery import Recovery
from app.accounts.service import Accounts
from app.accounts.throttle import Throttle
from app.challenges.service import Challenges
from app.clock import Clock
from app.coach.report import Reporter
from app.coach.review import Reviewer
from app.coach.service import Coach
from app.daily.calendar import Calendar
from app.daily.service import Attempts, Dailies
from app.db.database import Database
from app.deals.service import DealStore, Pars
from app.deals.solver_pool import SolverPool
from app.languages import languages
from app.leagues.service import Leagues
from app.play.practice import Practice
from app.play.service import Play
from app.players.service import Players
from app.puzzles.service import Puzzles
from app.puzzles.stock import PuzzleStock
from app.races.referee import Referee
from app.races.service import Rooms
from app.races.starter import Starter
from app.settings import Settings
from app.upkeep import Upkeep
from app.web.pubsub import PubSub
from app.web.rate_limits import RateLimits
from app.web.static_files import files_in
from app.web.templates import Templates

_REVIEWS_AT_ONCE = 32  # more wait their turn in order


def build_services(
    settings: Settings, clock: Clock, rng: Random, pool: SolverPool | None, resources: ExitStack
) -> list[object]:
    """What has to be closed is put on `resources`. No search or connection is made yet."""
    database = Database(
        settings.database_url,
        timeout=settings.database_timeout,
        pool_size=settings.database_pool_size,
    )
    resources.callback(database.close)
    pubsub = resources.enter_context(closing(PubSub(database, settings.direct_database_url)))
    # Closed after the pools, which ends the searches that it waits for.
    reviewing = resources.enter_context(ThreadPoolExecutor(_REVIEWS_AT_ONCE))
    pool, upkeep_pool = (pool, pool) if pool else _own_pools(resources)

    limits = RateLimits(database, clock, enabled=settings.rate_limits, scale=settings.rate_scale)
    throttle = Throttle(database, clock, limits)
    calendar = Calendar(settings.timezone, clock, is_fixed="timezone" in settings.model_fields_set)
    store = DealStore(database, clock, rng)
    dailies = Dailies(database, calendar, pool, rng)
    attempts = Attempts(database, calendar)
    rooms = Rooms(database, clock, pubsub, limits)
    referee = Referee(database, clock, rooms, pubsub)
    leagues = Leagues(database, calendar, limits, rooms)
    stock = PuzzleStock(database, clock, rng, store.needs_work)
    puzzles = Puzzles(database, clock, stock, pool, limits)
    play = Play(database, clock, attempts, referee, puzzles, limits)
    reviewer = Reviewer(database, clock, pool, limits, reviewing)
    static_files = files_in(paths.STATIC, *languages().values())
    tidying = (
        limits.forget_old_counts,
        throttle.forget_old_guesses,
        partial(delete_expired, database, clock),
        rooms.forget_old_rooms,
        leagues.forget_empty_leagues,
        leagues.settle_weeks,
        attempts.forget_old_dailies_in_hand,
        store.forget_unused_deals,
    )
    return [
        settings,
        database,
        pubsub,
        limits,
        calendar,
        dailies,
        attempts,
        rooms,
        referee,
        leagues,
        play,
        puzzles,
        static_files,
        Templates(settings, static_files),
        Players(database, clock, rng),
        Accounts(database, clock, limits, throttle),
        Recovery(database, clock, settings, limits),
        Practice(database, clock, store, pool, limits),
        Coach(database, clock, pool, limits, play, attempts),
        reviewer,
        Reporter(database, calendar, reviewer, pool, limits),
        Starter(database, clock, rooms, pool, limits, rng),
        Challenges(database, clock, attempts),
        Upkeep(clock, upkeep_pool, dailies, store, stock, Pars(database, clock), tidying),
    ]


def _own_pools(resources: ExitStack) -> tuple[SolverPool, SolverPool]:
    pools = SolverPool.of_a_site()
    for pool in pools:
        resources.callback(pool.close)
    return pools
