from contextlib import ExitStack
from functools import partial
from urllib.parse import urlsplit

import psycopg

from app.engine.deal import Deal
from app.engine.position import start
from app.engine.variants import PYRAMID
from app.solver.solve import solve
from tests.support.client import Client, at_once, ok
from tests.support.races import Room, hear, hear_room
from tests.support.server import serving

LISTENERS = "FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'"


def moves_heard(socket, seat, moves):
    """Waits for word of that many moves, in a message of either kind."""

    def tells(news):
        racers = news["room"]["racers"] if news["type"] == "room" else [news]
        return any((racer["seat"], racer["moves"]) == (seat, moves) for racer in racers)

    return hear(socket, tells)


def test_racers_on_two_servers_agree_through_a_cut_listener_and_a_restart(tmp_path, postgres_url):
    with ExitStack() as stack:
        sql = stack.enter_context(psycopg.connect(postgres_url, autocommit=True)).execute
        first, second = (
            stack.enter_context(serving(tmp_path, database_url=postgres_url)) for _ in range(2)
        )
        ann, bob = (stack.enter_context(Client(server.url)) for server in (first, second))
        room = Room(ann, bob)
        ok(room.post(ann, "start"))
        sql("UPDATE races SET starts_at = now()")
        anns, bobs = room.seat_everyone()
        [(cards,)] = sql("SELECT cards FROM deals JOIN races ON deal_id = deals.id")
        *lead_up, last = map(str, solve(start(Deal.from_notation(PYRAMID, cards, 3))))

        anns_socket = stack.enter_context(room.socket(ann))
        bobs_socket = stack.enter_context(room.socket(bob))
        # After its first message, a socket hears only what comes through its server's listener.
        hear_room(anns_socket)
        hear_room(bobs_socket)
        anns, bobs = ann.play(anns, lead_up[0]), bob.play(bobs, lead_up[0])
        moves_heard(anns_socket, 1, 1)
        moves_heard(bobs_socket, 0, 1)

        assert sql(f"SELECT pg_terminate_backend(pid) {LISTENERS}").fetchall() == [(True,)] * 2
        bobs = bob.play(bobs, lead_up[1])
        moves_heard(anns_socket, 1, 2)

        second.kill()
        second.wait()
        anns = ann.play(anns, *lead_up[1:])
        port = str(urlsplit(second.url).port)
        stack.enter_context(serving(tmp_path, "--port", port, database_url=postgres_url))
        bobs_socket = stack.enter_context(room.socket(bob))
        moves_heard(bobs_socket, 0, anns["moves"])
        bobs = bob.play(bobs, *lead_up[2:])

        at_once(partial(ann.play, anns, last), partial(bob.play, bobs, last))
        results = [
            hear_room(socket, lambda view: view["phase"] == "finished")["racers"]
            for socket in (anns_socket, bobs_socket)
        ]
        seen_by_ann, seen_by_bob = ([each | {"is_you": None} for each in seen] for seen in results)
        assert seen_by_ann == seen_by_bob
        assert {racer["place"] for racer in seen_by_ann} == {1, 2}
