import socket as sockets
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.client import ok, refusal
from tests.support.engines import both_databases, only_sqlite
from tests.support.races import Room, hear, hear_room


@pytest.fixture
def room(site, player):
    return Room(player, site.visitor())


@both_databases
def test_a_socket_brings_the_room_and_then_each_change_and_step(site, room):
    host, rival = room.players
    with room.socket(host, origin=site.url) as socket:
        assert hear_room(socket) == room.view(host)
        _, game = room.begin(site)
        hear_room(
            socket, lambda view: [each["state"] for each in view["racers"]] == ["playing"] * 2
        )
        refusal(rival.act(game, "steps", step="0"), 422, "illegal_move")
        game = rival.play(game, "turn")
        progress = hear(socket, lambda news: news["type"] == "progress")
        counts = {"seat": 1, "version": 1, "layout": [True] * 28, "cards_left": 28, "moves": 1}
        assert progress == {"type": "progress", "round": 1, **counts}
        site.win_quickly(rival, game)
        assert hear_room(socket, lambda view: view["racers"][1]["place"] == 1) == room.view(host)


@pytest.mark.parametrize(
    ("message", "code"),
    [("x" * 4097, 1009), ("{", 1008), ("[" * 4000, 1008), (b"\0", 1008), ('{"type":"win"}', 1008)],
    ids=["oversized", "not JSON", "nested", "binary", "unknown"],
)
@only_sqlite
def test_a_bad_message_closes_only_its_own_socket(room, message, code):
    with room.socket(room.players[0]) as good, room.socket(room.players[1]) as bad:
        bad.send(message)
        with pytest.raises(ConnectionClosed) as closed:
            hear(bad, lambda _: False)
        assert closed.value.rcvd.code == code
        good.send('{"type": "ping"}')
        hear(good, lambda news: news == {"type": "pong"})


@only_sqlite
def test_no_socket_opens_from_another_origin_to_an_unknown_room_or_past_the_limit(room, player):
    def assert_refused(**options):
        with pytest.raises(InvalidStatus, match="403"), room.socket(player, **options):
            pass

    assert_refused(origin="https://elsewhere.example")
    assert_refused(origin="null")
    with ExitStack() as opened:
        for _ in range(128):
            opened.enter_context(room.socket(player))
        assert_refused()
    room.path = "/races/NOSUCHROOM"
    assert_refused()


@only_sqlite
def test_a_reader_who_takes_nothing_in_is_dropped_and_delays_nobody(site, room):
    news, database = site.services.pubsub, site.services.database
    narrow = sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 1024)
    narrow.connect(("127.0.0.1", urlsplit(site.url).port))
    slow_options = {"sock": narrow, "max_queue": 1, "close_timeout": 0}
    with room.socket(room.players[0], **slow_options), room.socket(room.players[1]) as quick:
        for number in range(3000):
            with database.write() as conn:
                news.publish(conn, room.code, f'{{"type": {number}, "filler": "{"x" * 7000}"}}')
            hear(quick, lambda message, number=number: message["type"] == number)
            if news.count_subscribers(room.code) == 1:
                break
        assert news.count_subscribers(room.code) == 1
        ok(room.post(site.visitor(), "join"))
        hear_room(quick, lambda view: len(view["members"]) == 3)
