"""Gives requests access to a solver pool, with per-player rate limits and 503s for timeouts."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from app.engine.messages import Message
from app.errors import Code, Problem
from app.search.pool import GIVE_UP_SECONDS, SolverPool
from app.search.worker import GaveUp
from app.solver.stopping import OutOfTime
from app.web.rate_limits import SOLVER_WORK, Rate, RateLimits
from app.web.waiting import KeyedLocks

_MAX_WAITING = 32  # in total: requests that wait for their own player's earlier search


class TimedOut(Problem):
    """The 503 for a search that ran out of time, as opposed to one that could not start."""


class Searches:
    """Shares a solver pool fairly among players."""

    def __init__(self, pool: SolverPool, limits: RateLimits) -> None:
        self._pool = pool
        self._limits = limits
        self._player_locks = KeyedLocks(_MAX_WAITING)

    @property
    def is_idle(self) -> bool:
        """Whether no search is running, so that an optional one would delay nobody."""
        return self._pool.is_idle

    @contextmanager
    def for_player(
        self, player_id: int | None, timeout_message: Message, rate: Rate = SOLVER_WORK
    ) -> Iterator[SolverPool]:
        """Yields the pool, after applying the player's rate limit and taking their lock.

        The lock gives each player one search at a time; both are skipped if `player_id` is None.
        `OutOfTime` inside the block becomes `TimedOut`, which begins with `timeout_message`.
        """
        with ExitStack() as stack:
            if player_id:
                self._limits.enforce(rate, player_id)
                stack.enter_context(self._player_locks.holding(player_id))
            try:
                yield self._pool
            except GaveUp:
                detail = timeout_message.then(Message("It is an unusually hard one."))
                raise TimedOut(Code.UNAVAILABLE, detail, retry_after=GIVE_UP_SECONDS) from None
            except OutOfTime:
                detail = timeout_message.then(Message("Try again in a moment."))
                raise TimedOut(Code.UNAVAILABLE, detail, retry_after=5) from None
