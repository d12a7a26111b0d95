"""The real site on a loopback port, with a clock that the test sets and seeded shuffles."""

import socket
import threading
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random
from unittest import mock

import uvicorn
from sqlalchemy import create_engine, text
from sqlalchemy.pool import NullPool

from app.db.schema import metadata
from app.deals.service import ParQueue
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.variants import VARIANTS
from app.main import create_app
from app.settings import Settings
from app.solver.solve import solve
from app.web.server import server_config
from tests.support.client import Client
from tests.support.reuse import reuse_compiled_sql, reuse_routers

NOON = datetime(2026, 3, 14, 12, tzinfo=UTC)


@cache
def winning_line(deal):
    return tuple(str(step) for step in solve(start(deal)))


class Clock:
    def __init__(self):
        self.now = NOON

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)

    def set(self, iso_moment):
        self.now = datetime.fromisoformat(iso_moment).astimezone(UTC)


class Site:
    def __init__(self, database_url, pool, *, seed=1, now=None, **settings):
        self.settings = Settings(_env_file=None, database_url=database_url, **settings)
        self.clock = Clock()
        if now:
            self.clock.set(now)
        self._pool = pool
        self._rng = Random(seed)
        self._port = 0
        self._clients = ExitStack()
        self._engine = create_engine(self.settings.database_url, poolclass=NullPool)
        self.start()

    def start(self):
        app = create_app(self.settings, self.clock, self._rng, self._pool)
        self.app = app
        self.services = app.state.services
        reuse_routers(app)
        reuse_compiled_sql(self.services.database.engine)
        # The socket listens already, so requests simply queue until the server is up.
        listener = socket.create_server(("127.0.0.1", self._port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self._port}"
        # Logging is left to pytest.
        with mock.patch("uvicorn.Config.configure_logging"):
            config = server_config(lambda: app, self.settings)
        config.timeout_keep_alive = 600
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        with Client(self.url) as probe:
            probe.get("/variants/heart")

    def stop(self):
        self._server.should_exit = True
        self._thread.join()

    def close(self):
        self._clients.close()
        self.stop()

    def visitor(self):
        """Someone new, with an empty cookie jar."""
        return self._clients.enter_context(Client(self.url))

    def query(self, sql, **parameters):
        with self._engine.begin() as conn:
            result = conn.execute(text(sql), parameters)
            return result.all() if result.returns_rows else None

    def wait_for_blocked_queries(self, count):
        """Returns once so many of this database's queries wait for a lock. Only on Postgres."""
        blocked = (
            "SELECT count(*) FROM pg_stat_activity "
            "WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        assert any(self.query(blocked)[0][0] >= count for _ in range(2000))

    def count(self, table):
        return self.query(f"SELECT count(*) FROM {table}")[0][0]

    def snapshot(self, *, without=()):
        """Every row of every table."""
        tables = set(metadata.tables) - set(without)
        with self._engine.connect() as conn:
            return {
                table: sorted(map(str, conn.execute(text(f"SELECT * FROM {table}"))))
                for table in tables
            }

    def almost_win(self, player, game, *, detour=0):
        """The game one step from a win, and that step. A detour costs 27 moves of Heart."""
        *lead_up, last = (["turn"] * 27 + ["recycle"]) * detour + self.winning_line(game["id"])
        game = player.reload(game)
        changes = [0] * bool(game["line"]) + lead_up
        for first in range(0, len(changes), 200):
            game = player.play_at_once(game, *changes[first : first + 200])
        return game, last

    def win_quickly(self, player, game, **options):
        return player.play(*self.almost_win(player, game, **options))

    def tidy(self):
        """Does now what the background work would."""
        assert self.services.upkeep.tidy()

    def prove_pars(self):
        pars = ParQueue(self.services.database, self.clock)
        while pars.prove_next(self._pool):
            pass

    def analyse_losses(self):
        while self.services.losses.analyse_next(self._pool):
            pass

    def deal_of(self, game_id):
        """All 52 cards, which no player is told."""
        [(variant, cards, passes)] = self.query(
            "SELECT variant, cards, passes FROM deals JOIN games ON games.deal_id = deals.id "
            "WHERE public_id = :id",
            id=game_id,
        )
        return Deal.from_notation(VARIANTS[variant], cards, passes or None)

    def winning_line(self, game_id):
        """A way to win from the start, found without the site's help."""
        return list(winning_line(self.deal_of(game_id)))

    def win(self, player, game):
        return player.play(game, *self.winning_line(game["id"])[len(game["line"]) :])
