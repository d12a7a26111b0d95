"""Creates the application's long-lived services and wires their dependencies together."""

from contextlib import ExitStack, closing
from functools import partial
from random import Random

from app import paths
from app.accounts.expiry import delete_expired
from app.accounts.recovery import Recovery
from app.accounts.service import Accounts
from app.accounts.throttle import Throttle
from app.calendar import Calendar
from app.challenges.service import Challenges
from app.clock import Clock
from app.coach.report import WinReporter
from app.coach.review import Reviewer
from app.coach.service import Coach
from app.daily.attempts import Attempts
from app.daily.medals import award_medals
from app.daily.service import Dailies
from app.db.database import Database
from app.deals.service import DealStore, ParQueue
from app.drills.analysis import LossAnalysis
from app.drills.service import Drills
from app.languages import languages
from app.leagues.service import Leagues
from app.moderation.activity import Activity
from app.play.practice import Practice
from app.play.service import Play
from app.players.service import Players
from app.puzzles.service import Puzzles
from app.puzzles.stock import PuzzleStock
from app.races.referee import Referee
from app.races.service import Rooms
from app.races.starter import RaceStarter
from app.search.pool import SolverPool
from app.search.service import Searches
from app.settings import Settings
from app.upkeep import Upkeep
from app.web.pubsub import PubSub
from app.web.rate_limits import RateLimits
from app.web.static_files import load_static_files
from app.web.templates import Templates


class Services:
    """Holds one instance of each service. Creating it opens no connection and runs no search.

    Anything that needs closing is registered on `resources`. A given `pool` replaces both solver
    pools.
    """

    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        rng: Random,
        pool: SolverPool | None,
        resources: ExitStack,
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.database = database = Database(
            settings.database_url,
            timeout=settings.database_timeout,
            pool_size=settings.database_pool_size,
        )
        resources.callback(database.close)
        self.pubsub = PubSub(database, settings.direct_database_url)
        resources.callback(self.pubsub.close)
        # Solver processes run at a lower CPU priority, so that searches do not slow down requests.
        quick_pool = pool or resources.enter_context(
            closing(SolverPool(2, search_seconds=5, niceness=10))
        )
        long_pool = pool or resources.enter_context(
            closing(SolverPool(2, search_seconds=15, niceness=19))
        )

        self.static_files = load_static_files(paths.STATIC, *languages().values())
        self.templates = Templates(settings, self.static_files)
        self.limits = limits = RateLimits(
            database, clock, enabled=settings.rate_limits, scale=settings.rate_scale
        )
        searches = Searches(quick_pool, limits)
        forces_zone = "timezone" in settings.model_fields_set
        self.calendar = Calendar(settings.timezone, clock, forces_zone=forces_zone)

        throttle = Throttle(database, clock, limits)
        self.players = Players(database, clock, rng)
        self.accounts = Accounts(database, clock, limits, throttle)
        self.recovery = Recovery(database, clock, settings, limits)

        deal_store = DealStore(database, clock, rng)
        puzzle_stock = PuzzleStock(database, clock, rng, deal_store.needs_work)
        self.practice = Practice(database, clock, deal_store, searches, limits)
        self.puzzles = Puzzles(database, clock, puzzle_stock, searches, limits)
        self.dailies = Dailies(database, self.calendar, searches, rng)
        self.attempts = Attempts(database, self.calendar)
        self.drills = Drills(database, clock, limits)
        self.losses = LossAnalysis(database, self.calendar, self.attempts)

        self.activity = Activity(database, self.calendar)

        self.rooms = Rooms(database, clock, self.pubsub, limits)
        self.referee = Referee(clock, self.rooms, self.pubsub)
        self.starter = RaceStarter(database, clock, self.rooms, searches, limits, rng)
        self.leagues = Leagues(database, self.calendar, limits, self.rooms)
        self.challenges = Challenges(database, clock, self.attempts)

        self.play = Play(database, clock, self.attempts, self.referee, self.puzzles, limits)
        self.coach = Coach(database, clock, searches, limits, self.play, self.attempts)
        self.reviewer = Reviewer(database, clock, Searches(long_pool, limits))
        self.reporter = WinReporter(database, self.calendar, self.reviewer, searches)

        cleanup_jobs = (
            limits.delete_old_counts,
            throttle.delete_old_guesses,
            partial(delete_expired, database, clock),
            self.rooms.delete_old_rooms,
            self.leagues.delete_empty_leagues,
            self.leagues.store_winners,
            partial(award_medals, database, self.calendar),
            self.attempts.delete_old_dailies_in_hand,
            deal_store.delete_unused_deals,
        )
        pars = ParQueue(database, clock)
        self.upkeep = Upkeep(
            clock,
            long_pool,
            self.dailies,
            deal_store,
            puzzle_stock,
            pars,
            self.losses,
            cleanup_jobs,
        )
