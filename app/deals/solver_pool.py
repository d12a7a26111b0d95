"""Runs searches in other processes, away from the event loop and from any transaction."""

import pickle
import socket
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from random import Random
from typing import Self, TypeVar, TypeVarTuple, cast

from app.deals import jobs
from app.deals.recipes import CheckedDeal, Recipe
from app.deals.solver_process import GaveUp, Order
from app.deals.solvers import FOR_PLAYERS, FOR_UPKEEP, Address, Solvers, shared_addresses
from app.engine.deal import Deal
from app.engine.messages import Message
from app.errors import Code, Problem
from app.solver.stopping import OutOfTime, ShouldStop
from app.web.metrics import record_search
from app.web.waiting import WaitLimit

SEARCH_SECONDS = 5.0  # of CPU time
FIND_SECONDS = 30.0
_PATIENCE = 5  # a search may take this many times its CPU time, with its wait for turns
_LONG = 3  # times the CPU time, for a search that nobody sits and waits for
_MOST_SEARCHES = 80  # running or waiting
_SHUFFLES_A_JOB = 8
_GIVE_UPS_KEPT = 256
_GIVE_UP_SECONDS = 600

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")


class SolverPool:
    """Calls on solver processes: so many of its own, or those at an address."""

    def __init__(
        self, processes: int | Address, *, niceness: int = 0, search_seconds: float = SEARCH_SECONDS
    ) -> None:
        self._own: Solvers | None = None
        if isinstance(processes, int):
            self._own = Solvers(processes, niceness)
            processes = self._own.address
        self._address = processes
        self._search_seconds = search_seconds
        self._waiting = WaitLimit(_MOST_SEARCHES)
        self._lock = threading.Lock()
        self._calls: set[socket.socket] = set()
        self._given_up: dict[bytes, float] = {}  # until when, by search
        self.is_closed = False

    @classmethod
    def of_a_site(cls) -> tuple[Self, Self]:
        """The pool for players, and the one for background work."""
        long = _LONG * SEARCH_SECONDS
        if shared := shared_addresses():
            return cls(shared[0]), cls(shared[1], search_seconds=long)
        return cls(**FOR_PLAYERS), cls(**FOR_UPKEEP, search_seconds=long)

    def check(self, deal: Deal, owner: int) -> CheckedDeal | None:
        """The deal with its proof, or None if it cannot be won."""
        try:
            return self.run(jobs.first_fit, [deal], Recipe(deal.variant, deal.passes), owner=owner)
        except OutOfTime as error:
            raise busy(Message("That deal could not be checked in time."), error) from None

    def find(self, recipe: Recipe, rng: Random, owner: int | None = None) -> CheckedDeal:
        """Shuffles until a deal fits the recipe, and has its par proven in time."""
        give_up = time.monotonic() + FIND_SECONDS
        while not self.is_closed and time.monotonic() < give_up:
            shuffles = [
                Deal.shuffled(recipe.variant, recipe.passes, rng) for _ in range(_SHUFFLES_A_JOB)
            ]
            with suppress(OutOfTime):
                if checked := self.run(jobs.first_fit, shuffles, recipe, owner=owner):
                    line = checked.par_line or self.run(jobs.par_line, checked.deal, owner=owner)
                    return checked._replace(par_line=line)
        raise busy(Message("No deal could be found in time."))

    def close(self) -> None:
        """Its searches under way end with `OutOfTime`."""
        with self._lock:
            self.is_closed = True
            own, self._own = self._own, None
            for call in self._calls:
                with suppress(OSError):
                    call.shutdown(socket.SHUT_RDWR)
        if own:
            own.close()

    def run(
        self,
        job: Callable[[ShouldStop, *Arguments], Answer],
        *arguments: *Arguments,
        owner: int | None = None,
        within: float | None = None,
        is_long: bool = False,
    ) -> Answer:
        """The answer of one of `jobs`. Raises `OutOfTime` if the search cannot tell.

        The searches of one `owner`, a player, share that player's turns. Given seconds to answer
        `within`, it waits no longer, even if every process is busy.
        """
        began = time.monotonic()
        cpu_seconds = self._search_seconds * (_LONG if is_long else 1)
        deadline = began + (within or _PATIENCE * max(cpu_seconds, SEARCH_SECONDS))
        account: Hashable = owner or began  # one that has no owner stands alone
        outcome = "unknown"
        try:
            with self._waiting:
                answer = self._run_once(Order(job, arguments, account, cpu_seconds, deadline))
            outcome = "answered"
            return cast(Answer, answer)
        finally:
            record_search(job.__name__, outcome, time.monotonic() - began)

    def _run_once(self, order: Order) -> object:
        """A search that has given up is refused for a while, rather than run to the same end."""
        search = pickle.dumps((order.job, order.arguments))
        if time.monotonic() < self._given_up.get(search, 0):
            raise GaveUp
        answer = self._ask(order)
        if isinstance(answer, GaveUp):
            with self._lock:
                self._given_up[search] = time.monotonic() + _GIVE_UP_SECONDS
                if len(self._given_up) > _GIVE_UPS_KEPT:
                    del self._given_up[next(iter(self._given_up))]
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _ask(self, order: Order) -> object:
        # The second try is for a process that has died.
        for _ in range(2):
            with socket.socket() as call, suppress(OSError, EOFError, pickle.UnpicklingError):
                call.settimeout(max(order.deadline - time.monotonic(), 0))
                call.connect(("127.0.0.1", self._address.port))
                return self._send(call, order)
            if self.is_closed or time.monotonic() >= order.deadline:
                break
        raise OutOfTime

    def _send(self, call: socket.socket, order: Order) -> object:
        with self._lock:
            if self.is_closed:
                raise OutOfTime
            self._calls.add(call)
        try:
            call.sendall(self._address.key + pickle.dumps(order))
            with call.makefile("rb") as stream:
                return pickle.load(stream)
        finally:
            with self._lock:
                self._calls.remove(call)


def busy(what: Message, cause: OutOfTime | None = None) -> Problem:
    if isinstance(cause, GaveUp):
        detail = what.then(Message("It is an unusually hard one."))
        return Problem(Code.UNAVAILABLE, detail, retry_after=_GIVE_UP_SECONDS)
    return Problem(Code.UNAVAILABLE, what.then(Message("Try again in a moment.")), retry_after=5)
