from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from sqlalchemy import select

from app.db.database import lock
from app.players.service import lock_player
from app.races.tables import rooms
from tests.support.engines import both_databases, only_postgres


@both_databases
def test_a_lock_out_of_order_is_a_fault(site, player):
    player.start()
    with site.services.database.write() as conn:
        lock(conn, rooms, select(rooms))
        with pytest.raises(RuntimeError, match="Lock players before rooms"):
            lock_player(conn, 1)


@only_postgres
def test_a_step_that_waits_for_its_games_lock_holds_up_no_other(site, player, database_url):
    other = site.visitor()
    held, free = player.start(), other.start()
    with ThreadPoolExecutor() as threads, psycopg.connect(database_url) as holder:
        holder.execute("SELECT 1 FROM games WHERE public_id = %s FOR UPDATE", [held["id"]])
        delayed = threads.submit(player.play, held, "turn")
        site.wait_for_blocked_queries(1)
        assert other.play(free, "turn")["version"] == 1
        assert not delayed.done()
    assert delayed.result()["version"] == 1


@only_postgres
def test_a_win_that_waits_for_the_leaderboard_holds_up_no_other_step(site, player, database_url):
    other = site.visitor()
    game, last = site.almost_win(player, player.daily())
    free = other.play(other.start(), "turn")
    with ThreadPoolExecutor() as threads, psycopg.connect(database_url) as holder:
        holder.execute("LOCK TABLE score_counts")
        delayed = threads.submit(player.play, game, last)
        site.wait_for_blocked_queries(1)
        assert other.play(free, "turn")["version"] == 2
        assert not delayed.done()
    assert delayed.result()["status"] == "won"
