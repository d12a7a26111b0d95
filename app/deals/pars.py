"""Proves par for the stored deals that lack it. The queue is a column, so it outlasts a restart."""

from datetime import timedelta

from sqlalchemy import RowMapping, select, update

from app.clock import Clock
from app.db.database import Database
from app.deals import jobs
from app.deals.solver_pool import SolverPool
from app.deals.stored import deal_in, store_par
from app.deals.tables import deals
from app.solver.stopping import OutOfTime

_CLAIM = timedelta(minutes=2)  # longer than a search, so another worker takes over only if we die


class Pars:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    def prove_next(self, pool: SolverPool) -> bool:
        """Searches the newest deal that waits, as it is likeliest to be in play. False if none."""
        row = self._claim()
        if row is None:
            return False
        try:
            par_line = pool.run(jobs.par_line, deal_in(row))
        except OutOfTime:
            # The waits double: a busy moment costs little, and a hard deal is seldom tried.
            wait = max(_CLAIM, self._clock() - row["created_at"])
            self._put_off(row["id"], timedelta() if pool.is_closed else wait)
            return True
        with self._database.write() as conn:
            store_par(conn, row["id"], par_line)
        return True

    def _claim(self) -> RowMapping | None:
        now = self._clock()
        waiting = select(deals).where(deals.c.par_due_at <= now).order_by(deals.c.par_due_at.desc())
        with self._database.write() as conn:
            query = waiting.limit(1).with_for_update(skip_locked=True, key_share=True)
            row = conn.execute(query).mappings().first()
            if row:
                conn.execute(update(deals).filter_by(id=row["id"]).values(par_due_at=now + _CLAIM))
        return row

    def _put_off(self, deal_id: int, wait: timedelta) -> None:
        unproven = update(deals).filter_by(id=deal_id, par=None)
        with self._database.write() as conn:
            conn.execute(unproven.values(par_due_at=self._clock() + wait))
