"""Builds the long-lived objects: the one place where the features are joined together."""

from contextlib import ExitStack, closing
from functools import partial
from random import Random

from app import paths
from app.accounts.accounts import Accounts
from app.accounts.leftovers import forget_leftovers
from app.accounts.recovery import Recovery
from app.accounts.throttle import Throttle
from app.challenges.challenges import Challenges
from app.clock import Clock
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
from app.players.players import Players
from app.races.referee import Referee
from app.races.rooms import Rooms
from app.races.starter import Starter
from app.settings import Settings
from app.upkeep import Upkeep
from app.web.news import News
from app.web.rate_limits import RateLimits
from app.web.static_files import files_in
from app.web.templates import Templates

_SOLVER_PROCESSES = 2
_REVIEW_NICENESS = 5
_UPKEEP_NICENESS = 19
_LONG_SEARCH_SECONDS = 15


def build_services(
    settings: Settings, clock: Clock, rng: Random, pool: SolverPool | None, resources: ExitStack
) -> list[object]:
    """What has to be closed is put on `resources`. Nothing runs or connects yet."""

    def background_pool(niceness: int) -> SolverPool:
        slow = SolverPool(1, niceness=niceness, search_seconds=_LONG_SEARCH_SECONDS)
        return resources.enter_context(closing(slow))

    database = resources.enter_context(closing(Database(settings.database_url)))
    news = resources.enter_context(closing(News(database)))
    review_pool = pool or background_pool(_REVIEW_NICENESS)
    upkeep_pool = pool or background_pool(_UPKEEP_NICENESS)
    pool = pool or resources.enter_context(closing(SolverPool(_SOLVER_PROCESSES)))

    limits = RateLimits(database, clock, enabled=settings.rate_limits)
    throttle = Throttle(database, clock, limits)
    calendar = Calendar(settings.timezone, clock)
    store = DealStore(database, clock, rng)
    dailies = Dailies(database, calendar, pool, rng)
    attempts = Attempts(database, calendar)
    rooms = Rooms(database, clock, news, limits)
    referee = Referee(database, clock, rooms, news)
    leagues = Leagues(database, clock, limits)
    games = Games(database, clock, on_step=(attempts.record_win, referee.on_step))
    static_files = files_in(paths.STATIC)
    tidying = (
        limits.forget_old_counts,
        throttle.forget_old_guesses,
        partial(forget_leftovers, database, clock),
        rooms.forget_old_rooms,
        leagues.forget_empty_leagues,
    )
    return [
        settings,
        database,
        news,
        limits,
        calendar,
        dailies,
        attempts,
        rooms,
        referee,
        leagues,
        games,
        static_files,
        Templates(settings, static_files),
        Players(database, clock, rng),
        Accounts(database, clock, limits, throttle),
        Recovery(database, clock, settings, limits),
        Practice(database, clock, store, pool, limits),
        Hints(database, clock, pool, limits),
        Rewinder(database, clock, games, pool, limits),
        Reviewer(database, clock, review_pool, limits),
        Starter(database, clock, rooms, store, pool, limits),
        Challenges(database, clock, attempts),
        Upkeep(clock, upkeep_pool, dailies, store, Pars(database, clock), tidying),
    ]
