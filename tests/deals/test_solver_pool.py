"""The solver processes. The jobs here say what they do over a socket, so no test needs a clock."""

import multiprocessing.connection
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psutil
import pytest

from app.deals import jobs
from app.deals.solver_pool import SolverPool
from app.deals.solver_process import GaveUp
from app.deals.solvers import Solvers
from app.engine.position import start
from app.engine.variants import PYRAMID
from app.solver.solve import solve
from app.solver.stopping import OutOfTime
from tests.deals.toy_jobs import process_id, work
from tests.support.client import Client
from tests.support.deals import seeded_deal
from tests.support.server import serving


@pytest.fixture
def submit():
    """Starts a search in a pool of one process, and returns once it has begun there."""
    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(20))
        pool = stack.enter_context(closing(SolverPool(1, search_seconds=600)))
        signals = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        signals.settimeout(60)

        def begin(seconds, owner, *, waits=True):
            search = threads.submit(pool.run, work, seconds, signals.getsockname(), owner=owner)
            if waits:
                signals.accept()[0].close()
            return search

        begin.pool = pool
        yield begin


def process_of(pool):
    """The one process of this pool. Other tests' pools have children here too, and replace them."""
    pid = pool.run(process_id)
    return next(child for child in multiprocessing.active_children() if child.pid == pid)


def test_the_pool_outlives_a_killed_process_and_leaves_none_behind():
    position = start(seeded_deal(PYRAMID))
    with closing(SolverPool(1, search_seconds=60)) as pool:
        assert pool.run(jobs.way_on, position, 0).steps == solve(position)
        first = process_of(pool)
        first.kill()
        assert pool.run(jobs.way_on, position, 0).steps == solve(position)
        second = process_of(pool)
    assert not psutil.pid_exists(first.pid)
    assert not psutil.pid_exists(second.pid)


def test_a_short_search_passes_long_ones_which_keep_their_work_and_their_order(submit):
    first, second = submit(0.7, owner=1), submit(0.7, owner=2)
    endless = submit(600, owner=3)
    short = submit(0.03, owner=4).result()
    assert short < first.result() < second.result()
    assert not endless.done()
    submit.pool.close()
    with pytest.raises(OutOfTime):
        endless.result()


def test_a_short_search_passes_its_owners_long_one(submit):
    endless = submit(600, owner=1)
    submit(0.1, owner=2).result()
    submit(0.01, owner=1, waits=False).result(timeout=60)
    assert not endless.done()


def test_a_process_that_cannot_be_started_is_tried_again(monkeypatch):
    process = multiprocessing.get_context("spawn").Process
    start_process = process.start

    def fail_once(self):
        monkeypatch.setattr(process, "start", start_process)
        raise BlockingIOError

    monkeypatch.setattr(process, "start", fail_once)
    position = start(seeded_deal(PYRAMID))
    with closing(SolverPool(1)) as pool:
        assert pool.run(jobs.way_on, position, 0).steps == solve(position)


def test_workers_do_not_outlive_the_process_that_keeps_their_solvers(tmp_path, postgres_url):
    with serving(tmp_path, "--workers", "2", database_url=postgres_url) as server:
        with Client(server.url) as player:
            player.start_deal(seeded_deal(PYRAMID))
        supervisor = psutil.Process(server.pid)
        family = supervisor.children(recursive=True)
        supervisor.kill()
        assert psutil.wait_procs(family, timeout=60)[1] == []


def test_one_players_many_searches_do_not_hold_up_anothers(submit):
    submit(0.1, owner=1)
    flood = [submit(0.05, owner=1, waits=False) for _ in range(12)]
    submit.pool.run(work, 0, None, owner=3)
    other = submit.pool.run(work, 0.05, None, owner=2)
    assert sum(each.result() > other for each in flood) >= 6


def test_a_search_that_gave_up_is_not_run_again():
    with closing(SolverPool(1, search_seconds=0.05)) as pool:
        with socket.create_server(("127.0.0.1", 0)) as signals:
            arguments = (600, signals.getsockname())
            with pytest.raises(GaveUp):
                pool.run(work, *arguments)
        # If it ran now, it would be refused its signal.
        with pytest.raises(GaveUp):
            pool.run(work, *arguments)
        with pytest.raises(ConnectionRefusedError):
            pool.run(work, 601, arguments[1])


def test_an_idle_process_that_has_searched_hard_is_replaced_and_strangers_get_no_answer():
    with closing(Solvers(1, niceness=0, idle_seconds=0.05)) as solvers:
        pool = SolverPool(solvers.address)
        with socket.create_connection(("127.0.0.1", solvers.address.port), timeout=60) as stranger:
            stranger.sendall(bytes(32))
            assert stranger.recv(1) == b""
        first = process_of(pool)
        pool.run(work, 1.05, None)
        assert multiprocessing.connection.wait([first.sentinel], timeout=60)
        assert pool.run(work, 0, None) <= time.monotonic()


def test_three_workers_share_the_solver_processes_of_one(tmp_path, postgres_url):
    with serving(tmp_path, "--workers", "3", database_url=postgres_url) as server:
        for _ in range(6):
            with Client(server.url) as player:
                player.start_deal(seeded_deal(PYRAMID))
        family = psutil.Process(server.pid).children(recursive=True)
        solvers = [each for each in family if each.nice() > os.nice(0)]
        assert 1 <= len(solvers) <= max(2, min(os.cpu_count() // 2, 4)) + 1
        assert {each.ppid() for each in family} == {server.pid}
