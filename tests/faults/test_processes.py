"""Real server processes, killed, stopped and started together."""

import os
import signal
import socket
from contextlib import ExitStack
from datetime import UTC, datetime
from random import Random
from urllib.parse import urlsplit

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from app.engine.variants import HEART
from tests.support.client import Client, at_once, refusal
from tests.support.crowd import Crowd
from tests.support.deals import seeded_deal
from tests.support.engines import both_databases
from tests.support.races import Room, hear, hear_room
from tests.support.server import address_of, launch, servers_in_turn, serving


@both_databases
def test_ten_kills_under_load_lose_no_answered_step_or_result(site, player, database_url):
    site.clock.now = datetime.now(UTC)
    daily = player.daily()
    crowd = Crowd(daily["date"], site.winning_line(daily["id"]))
    rng = Random(9)
    settings = {"database_url": database_url, "rate_limits": "off"}
    for pid, url in servers_in_turn(10, **settings):
        with crowd.playing(url):
            crowd.wait_for(200, rng.randint(20, 80))
            os.kill(pid, signal.SIGKILL)

    crowd.assert_nothing_is_lost(site.url)


@pytest.mark.parametrize(
    ("engine", "ending", "status"),
    [("postgres", signal.SIGTERM, 0), ("sqlite", signal.SIGKILL, -signal.SIGKILL)],
)
def test_after_its_solvers_are_killed_a_hint_works_and_no_process_outlives_the_server(
    tmp_path, request, engine, ending, status
):
    url = request.getfixturevalue(f"{engine}_url")
    with serving(tmp_path, database_url=url) as server, Client(server.url) as player:
        game = player.start_deal(seeded_deal(HEART), *["turn"] * 20)
        family = psutil.Process(server.pid).children
        solvers = [child for child in family() if "spawn_main" in " ".join(child.cmdline())]
        assert solvers
        for solver in solvers:
            solver.kill()
        # Each dead process may fail one search, as the pool finds it out.
        answers = [player.act(game, "hint") for _ in range(3)]
        assert {answer.status_code for answer in answers} <= {200, 503}
        assert answers[-1].json()["status"] == "step"
        children = family()
        server.send_signal(ending)
        server.wait(timeout=60)
    assert server.returncode == status
    assert [child for child in children if is_alive(child)] == []


def is_alive(process):
    try:
        process.wait(timeout=2)
    except psutil.TimeoutExpired:
        # Where nothing reaps orphans, a process that has ended stays listed.
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_three_servers_start_at_once_on_an_empty_database(tmp_path, empty_database_url):
    url = empty_database_url
    with ExitStack() as stack:
        # On a busy machine one server's migration can outlast another's usual wait.
        settings = {"database_url": url, "database_timeout": "60"}
        servers = [stack.enter_context(launch(tmp_path, **settings)) for _ in range(3)]
        for server in servers:
            stack.callback(server.terminate)
        players = [stack.enter_context(Client(address_of(server))) for server in servers]
        games = at_once(*(player.daily for player in players))
        assert games[0]["layout"] == games[1]["layout"] == games[2]["layout"]
        for server in servers:
            server.terminate()
        assert [server.communicate(timeout=60)[1] for server in servers] == [""] * 3


def test_a_worker_whose_metrics_folder_is_gone_serves_requests_searches_and_sockets(
    tmp_path, sqlite_url, monkeypatch
):
    # What a worker inherits if it replaces another after the folder has been deleted.
    monkeypatch.setenv("PROMETHEUS_MULTIPROC_DIR", str(tmp_path / "deleted"))
    token = "a-token-for-the-scraper"
    settings = {"database_url": sqlite_url, "metrics_token": token}
    with serving(tmp_path, **settings) as server, Client(server.url) as player:
        assert player.page("/healthz").status_code == 200
        assert player.start_deal(seeded_deal(HEART), "turn")["version"] == 1
        with Room(player).socket(player) as live:
            hear_room(live)
        scrape = player.page("/metrics", headers={"Authorization": f"Bearer {token}"})
        assert "Restart the server" in refusal(scrape, 503, "unavailable")
    assert server.returncode == 0
    assert "Traceback" not in server.errors


def test_a_stop_answers_the_request_under_way_and_tells_the_sockets(tmp_path):
    with serving(tmp_path) as server, Client(server.url) as player:
        game = player.start()
        body = b'{"step": "turn", "version": 0}'
        head = (
            f"POST /api/v1/games/{game['id']}/steps HTTP/1.1\r\nHost: cards\r\n"
            f"Cookie: player={player.cookies['player']}\r\nExpect: 100-continue\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        address = ("127.0.0.1", urlsplit(server.url).port)
        with Room(player).socket(player) as live, socket.create_connection(address) as slow:
            slow.sendall(head.encode())
            assert b"100 Continue" in slow.recv(1024)
            server.terminate()
            with pytest.raises(ConnectionClosed) as closed:
                hear(live, lambda _: False)
            slow.sendall(body)
            assert b"200 OK" in slow.recv(1024)
        server.wait(timeout=60)
    assert (closed.value.rcvd.code, server.returncode, server.errors) == (1012, 0, "")
