"""Work done ahead of need: the coming dailies, the store of deals, par, and tidying."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from app.daily.dailies import Dailies
from app.deals.pars import Pars
from app.deals.solver_pool import SolverPool
from app.deals.store import DealStore

_REST_SECONDS = 60
_RETRY_SECONDS = 10
_PARS_A_ROUND = 5  # then the shelves have their turn

logger = logging.getLogger(__name__)


class Upkeep:
    """Its pool is its own, so that no waiting player queues behind it."""

    def __init__(
        self,
        pool: SolverPool,
        dailies: Dailies,
        store: DealStore,
        pars: Pars,
        tidying: list[Callable[[], None]],
    ) -> None:
        self._dailies = dailies
        self._store = store
        self._pars = pars
        self._tidying = tidying
        self._pool = pool
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="upkeep", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._store.needs_work.set()
        self._pool.close()
        self._thread.join()

    def run_once(self) -> bool:
        """Whether every chore succeeded. One that fails does not hold up the others."""
        chores: tuple[Callable[[], None], ...] = (
            partial(self._dailies.make_ahead, self._pool),
            self._prove_pars,
            self._store.take_stock,
            partial(self._store.restock, self._pool),
            *self._tidying,
        )
        succeeded = True
        for chore in chores:
            try:
                chore()
            except Exception:
                succeeded = False
                if not self._stopping.is_set():
                    logger.exception("Background work failed, and will be tried again")
        return succeeded

    def _prove_pars(self) -> None:
        if all(self._pars.prove_next(self._pool) for _ in range(_PARS_A_ROUND)):
            self._store.needs_work.set()

    def _work(self) -> None:
        while not self._stopping.is_set():
            self._store.needs_work.clear()
            if not self.run_once():
                self._stopping.wait(_RETRY_SECONDS)
            elif not self._stopping.is_set():
                self._store.needs_work.wait(_REST_SECONDS)
