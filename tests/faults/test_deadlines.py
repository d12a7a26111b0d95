"""A database that keeps the site waiting: frozen, locked, or with no connection to spare."""

import sqlite3
from contextlib import ExitStack, closing
from functools import partial

import psycopg
import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from tests.support.client import Client, at_once, refusal
from tests.support.engines import both_databases, only_postgres, only_sqlite
from tests.support.races import Room, hear_room
from tests.support.server import serving

ANSWER_SECONDS = 10
EXIT_SECONDS = 20


@pytest.fixture
def hasty_site(open_site):
    return open_site(database_timeout=0.5, database_pool_size=2)


def test_a_frozen_postgres_gives_503_and_does_not_hold_up_a_stop(tmp_path, postgres, postgres_url):
    with ExitStack() as stack:
        server = stack.enter_context(
            serving(tmp_path, database_url=postgres_url, database_timeout="1")
        )
        player = stack.enter_context(Client(server.url))
        game = player.start("heart")
        hear_room(stack.enter_context(Room(player).socket(player)))
        player.timeout = ANSWER_SECONDS
        step = partial(player.act, game, "steps", step="turn")
        with postgres.frozen():
            page, *answers = at_once(
                partial(player.page, "/"), *[step, partial(player.page, "/healthz")] * 20
            )
            assert page.status_code == 503
            for answer in answers:
                assert "not answering" in refusal(answer, 503, "unavailable")
            server.terminate()
            assert server.wait(timeout=EXIT_SECONDS) == 0


@only_postgres
def test_a_step_whose_commit_is_not_answered_is_in_doubt_and_the_next_does_not_wait(
    postgres, hasty_site, caplog
):
    player = hasty_site.visitor()
    game = player.start()
    with ExitStack() as ice:
        engine = hasty_site.services.database.engine
        event.listen(engine, "commit", lambda _: ice.enter_context(postgres.frozen()), once=True)
        answers = [player.act(game, "steps", step="turn") for _ in range(2)]
    assert [(each.status_code, each.json()["in_doubt"]) for each in answers] == [
        (503, True),
        (503, False),
    ]
    causes = [each.message for each in caplog.records if each.name == "app.web.problems"]
    assert causes == [
        "The database failed: no answer within 0.5 seconds",
        "The database failed: it has stopped answering",
    ]
    # After the thaw the site recovers by itself, and Postgres has read the commit after all.
    assert 1 in (player.get(f"/games/{game['id']}").json().get("version") for _ in range(5000))


@only_postgres
def test_a_step_gives_up_on_a_locked_game_and_so_does_postgres(hasty_site, database_url):
    player = hasty_site.visitor()
    game = player.start()
    with psycopg.connect(database_url) as holder:
        holder.execute("SELECT 1 FROM games FOR UPDATE")
        refusal(player.act(game, "steps", step="turn"), 503, "unavailable")
        assert holder.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall() == []
    assert player.play(game, "turn")["version"] == 1


@only_sqlite
def test_a_step_gives_up_on_sqlites_writer_in_this_process_or_another(hasty_site):
    player = hasty_site.visitor()
    game = player.start()
    player.timeout = ANSWER_SECONDS
    with hasty_site.services.database.write():
        refusal(player.act(game, "steps", step="turn"), 503, "unavailable")
    with closing(sqlite3.connect(hasty_site.settings.database_url.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        refusal(player.act(game, "steps", step="turn"), 503, "unavailable")
        assert player.reload(game)["version"] == 0
    assert player.play(game, "turn")["version"] == 1


@both_databases
def test_a_request_gives_up_on_a_pool_that_is_spent(hasty_site):
    database, monitor = hasty_site.services.database, hasty_site.visitor()
    with database.read(), database.read():
        refusal(monitor.page("/healthz", timeout=ANSWER_SECONDS), 503, "unavailable")
    assert monitor.page("/healthz").status_code == 200


@only_postgres
def test_a_slow_read_is_cancelled_and_holds_up_nobody_else(hasty_site):
    player = hasty_site.visitor()
    game = player.start()
    with hasty_site.services.database.read() as conn:
        with pytest.raises(OperationalError, match="canceling statement"):
            conn.exec_driver_sql("SELECT pg_sleep(60)")
        assert not conn.invalidated
    assert player.play(game, "turn")["version"] == 1
