"""The solver's processes, and each player's share of them."""

import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from itertools import islice

import psutil
import pytest

from app.engine.messages import Message
from app.engine.variants import PYRAMID
from app.errors import Problem
from app.search.pool import SolverPool
from app.search.service import Searches
from app.solver.stopping import OutOfTime
from tests.deals.toy_jobs import process_id, run_out_of_memory, wait_for_word, work
from tests.support.client import Client, refusal
from tests.support.deals import seeded_deal
from tests.support.server import serving

FAILED = Message("The review could not be worked out in time.")


def have_ended(*processes):
    return psutil.wait_procs(processes, timeout=60)[1] == []


@pytest.mark.parametrize(("fault", "logged"), [("kill", "died"), ("suspend", "stopped answering")])
def test_a_dead_or_stopped_process_gives_a_503_and_is_replaced(
    open_site, player, caplog, fault, logged
):
    game = player.play(player.start(), *["turn"] * 20)
    with closing(SolverPool(1, search_seconds=1, grace_seconds=2)) as pool:
        elsewhere = open_site(pool=pool).visitor()
        elsewhere.cookies = player.cookies
        first = psutil.Process(pool.run(process_id))
        getattr(first, fault)()
        answer = elsewhere.act(game, "hint")
        refusal(answer, 503, "unavailable")
        assert answer.headers["Retry-After"]
        assert logged in caplog.text
        assert not elsewhere.reload(game)["assisted"]
        second = psutil.Process(pool.run(process_id))
        assert have_ended(first)
    assert have_ended(second)


def test_a_process_that_has_searched_hard_is_replaced_to_give_its_memory_back():
    with closing(SolverPool(1, search_seconds=60)) as pool:
        first = psutil.Process(pool.run(process_id))
        pool.run(work, 0.01)
        assert pool.run(process_id) == first.pid
        pool.run(work, 0.3)
        assert have_ended(first)


def test_a_search_that_hit_the_memory_limit_is_refused_for_a_while(site, solver_pool, tmp_path):
    searches = Searches(solver_pool, site.services.limits)
    for _ in range(2):
        with pytest.raises(Problem) as refused, searches.for_player(1, FAILED) as pool:
            pool.run(run_out_of_memory, tmp_path / "log")
        assert refused.value.retry_after == 600
    assert (tmp_path / "log").read_text() == "ran "


def test_a_player_has_one_search_at_a_time_and_cannot_fill_the_queue(site):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        ThreadPoolExecutor(100) as threads,
        closing(SolverPool(2, search_seconds=60)) as two_processes,
    ):
        searches = Searches(two_processes, site.services.limits)

        def search(player_id, *job):
            with searches.for_player(player_id, FAILED) as pool:
                return pool.run(*job)

        flood = [
            threads.submit(search, 1, wait_for_word, listener.getsockname()) for _ in range(100)
        ]
        for surplus in islice(as_completed(flood), 60):
            assert surplus.exception().retry_after
        assert search(2, process_id)


def test_closing_the_pool_ends_a_search_under_way():
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        with closing(SolverPool(1, search_seconds=600)) as pool:
            search = threads.submit(pool.run, wait_for_word, listener.getsockname())
            line, _ = listener.accept()
        with line, pytest.raises(OutOfTime):
            search.result()


def test_no_worker_or_solver_outlives_a_killed_server(tmp_path, postgres_url):
    with serving(tmp_path, "--workers", "2", database_url=postgres_url) as server:
        with Client(server.url) as player:
            player.start_deal(seeded_deal(PYRAMID))
        supervisor = psutil.Process(server.pid)
        family = supervisor.children(recursive=True)
        supervisor.kill()
        assert have_ended(*family)
