import multiprocessing
from contextlib import closing

from app.deals import jobs
from app.deals.solver_pool import SolverPool
from app.engine.position import start
from app.engine.pyramid import PYRAMID
from app.solver.solve import solve
from tests.support.deals import seeded_deal


def test_the_pool_outlives_a_killed_process_and_leaves_none_behind():
    position = start(seeded_deal(PYRAMID))
    others = set(multiprocessing.active_children())
    with closing(SolverPool(1, search_seconds=60)) as pool:
        assert pool.run(jobs.way_on, position, 0).steps == solve(position)
        [worker] = set(multiprocessing.active_children()) - others
        worker.kill()
        assert pool.run(jobs.way_on, position, 0).steps == solve(position)
    assert set(multiprocessing.active_children()) <= others
