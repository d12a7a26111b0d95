"""The one way in which a request gets a search."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from app.engine.messages import Message
from app.errors import Code, Problem
from app.search.pool import GIVE_UP_SECONDS, SolverPool
from app.search.worker import GaveUp
from app.solver.stopping import OutOfTime
from app.web.rate_limits import SOLVER_WORK, Rate, RateLimits
from app.web.waiting import KeyedLocks

_MOST_WAITING = 32  # requests that wait for a search of their own player's


class TimedOut(Problem):
    """The 503 for a search that ran, but out of time."""


class Searches:
    """Shares a pool out among players."""

    def __init__(self, pool: SolverPool, limits: RateLimits) -> None:
        self._pool = pool
        self._limits = limits
        self._players = KeyedLocks(_MOST_WAITING)

    @property
    def is_idle(self) -> bool:
        """Whether there is room for a search that the request could do without."""
        return self._pool.is_idle

    @contextmanager
    def for_player(
        self, player_id: int | None, failure: Message, rate: Rate = SOLVER_WORK
    ) -> Iterator[SolverPool]:
        """Lends the pool, to one request of a player at a time and within their rate limit.

        A search that runs out of time in the block raises `TimedOut`, which begins with `failure`.
        Without a player, only the pool's own limits apply.
        """
        with ExitStack() as turn:
            if player_id:
                self._limits.enforce(rate, player_id)
                turn.enter_context(self._players.holding(player_id))
            try:
                yield self._pool
            except GaveUp:
                detail = failure.then(Message("It is an unusually hard one."))
                raise TimedOut(Code.UNAVAILABLE, detail, retry_after=GIVE_UP_SECONDS) from None
            except OutOfTime:
                detail = failure.then(Message("Try again in a moment."))
                raise TimedOut(Code.UNAVAILABLE, detail, retry_after=5) from None
