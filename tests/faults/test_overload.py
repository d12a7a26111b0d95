"""More requests wait for slow work than the server has threads."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import date, timedelta
from itertools import islice

import psutil
import pytest

from app.search.pool import SolverPool
from app.web.waiting import REQUEST_THREADS
from tests.deals.toy_jobs import process_id
from tests.support.client import ok, refusal

CROWD = REQUEST_THREADS + 10
MOST_LEFT_WAITING = 80


def archive_day(player, number, _game):
    day = date(2026, 3, 1) - timedelta(days=number % 300)
    return player.post("/games", json={"variant": "heart", "mode": "daily", "date": str(day)})


def race_now(player, _number, _game):
    return player.post("/races/quick", json={"variant": "heart"})


def rewind(player, _number, game):
    return player.act(game, "rewind")


def review(player, _number, game):
    return player.ask_for_review(game)


@pytest.mark.parametrize("ask", [archive_day, race_now, rewind, review])
def test_the_surplus_is_refused_and_play_goes_on(open_site, player, ask):
    game, other = player.play(player.start("heart"), "turn"), player.start()
    pool = SolverPool(1, search_seconds=600)
    psutil.Process(pool.run(process_id)).suspend()
    site = open_site(pool, rate_limits=False, database_timeout=60)
    crowd = [site.visitor() for _ in range(CROWD + 1)]
    for each in crowd:
        each.cookies = player.cookies
    bystander = crowd.pop()
    with ThreadPoolExecutor(CROWD) as threads:
        try:
            asked = [threads.submit(ask, each, number, game) for number, each in enumerate(crowd)]
            for answer in islice(as_completed(asked), CROWD - MOST_LEFT_WAITING):
                assert "busy" in refusal(answer.result(), 503, "unavailable")
                assert answer.result().headers["Retry-After"]
            assert bystander.play(other, "turn")["version"] == 1
            assert bystander.page("/").is_success
            assert ok(bystander.page("/healthz"))
            assert not all(each.done() for each in asked)
        finally:
            pool.close()
