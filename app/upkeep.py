"""Work done ahead of need: the coming dailies, the store of deals, and tidying."""

import logging
import threading

from app.daily.dailies import Dailies
from app.deals.solver_pool import SolverPool
from app.deals.store import DealStore
from app.web.rate_limits import RateLimits

_REST_SECONDS = 60
_RETRY_SECONDS = 10
_LOW_PRIORITY = 10

logger = logging.getLogger(__name__)


class Upkeep:
    """Searches in a low-priority process of its own, so that no waiting player queues behind it."""

    def __init__(self, dailies: Dailies, store: DealStore, limits: RateLimits) -> None:
        self._dailies = dailies
        self._store = store
        self._limits = limits
        self._pool = SolverPool(1, niceness=_LOW_PRIORITY)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="upkeep", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._store.running_low.set()
        self._pool.close()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                self._dailies.make_ahead(self._pool)
                self._store.take_stock()
                self._store.restock(self._pool)
                self._limits.forget_old_counts()
            except Exception:
                if not self._stopping.is_set():
                    logger.exception("Background work failed, and will be tried again")
                self._stopping.wait(_RETRY_SECONDS)
            else:
                if not self._stopping.is_set():
                    self._store.running_low.wait(_REST_SECONDS)
