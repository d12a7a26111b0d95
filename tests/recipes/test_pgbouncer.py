"""The manual's PgBouncer, in transaction mode."""

import os
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psycopg
import pytest

from app.db.migrate import migrate
from app.settings import PREFIX, read_database_url
from benchmarks.postgres import free_port
from tests.recipes.manual import adapted, blocks
from tests.support.client import refusal
from tests.support.races import Room, hear, hear_room
from tests.support.site import Site
from tests.support.tools import program


@pytest.fixture(scope="module")
def settings(postgres):
    """The site's, by the manual, for a database that was migrated through PgBouncer."""
    ini, lines = blocks("deployment.md", "PgBouncer")
    direct = urlsplit(postgres.new_database(migrated=False))
    ports = {"5432": direct.port, "6432": free_port()}
    names = {"//solitaire": f"//{direct.username}", "/solitaire\n": f"{direct.path}\n"}
    pairs = (line.split("=") for line in adapted(lines, ports | names).split())
    settings = {name.removeprefix(PREFIX).lower(): value for name, value in pairs}
    ini = adapted(ini, ports | {"solitaire =": f"{direct.path[1:]} =", "/etc/pgbouncer/": ""})
    # Taking its sessions in turn shows up at once whatever is kept in one.
    ini += "server_round_robin = 1\nunix_socket_dir =\n"
    with pgbouncer(ini, f'"{direct.username}" "PASSWORD"\n'):
        migrate(read_database_url(settings["database_url"]))
        yield settings


@contextmanager
def pgbouncer(ini, users):
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    command = [program("pgbouncer"), "pgbouncer.ini"]
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "pgbouncer.ini").write_text(f"{ini}log_connections = 0\n")
        Path(folder, "userlist.txt").write_text(users)
        with subprocess.Popen(command, cwd=folder, user=user, stderr=subprocess.PIPE) as process:
            try:
                assert any(b"process up" in line for line in process.stderr)
                yield
            finally:
                process.kill()


def test_a_race_is_played_and_heard_through_it(settings, solver_pool):
    url = settings["database_url"]
    with closing(Site(pool=solver_pool, **settings)) as site, two_sessions(url):
        ann, bob = site.visitor(), site.visitor()
        room = Room(ann, bob, variant="heart")
        _, game = room.begin(site)
        with room.socket(ann) as socket:
            hear_room(socket)
            # psycopg would prepare a statement at its sixth use.
            bob.play(game, *["turn"] * 12)
            assert hear(socket, lambda news: news.get("moves") == 12)["seat"] == 1


@contextmanager
def two_sessions(url):
    """Makes PgBouncer open two sessions, and afterwards checks that nothing was left in them."""

    def leftovers():
        query = (
            "SELECT current_setting('statement_timeout'), "
            "(SELECT count(*) FROM pg_prepared_statements), "
            "(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory')"
        )
        with psycopg.connect(url) as first, psycopg.connect(url) as second:
            return {conn.execute(query).fetchone() for conn in (first, second)}

    assert leftovers() == {("0", 0, 0)}
    yield
    assert leftovers() == {("0", 0, 0)}


def test_postgres_gives_up_on_a_lock_when_the_site_does(settings, solver_pool):
    with closing(Site(pool=solver_pool, database_timeout=0.5, seed=2, **settings)) as site:
        player = site.visitor()
        game = player.start()
        with psycopg.connect(settings["direct_database_url"]) as holder:
            holder.execute("SELECT 1 FROM games FOR UPDATE")
            refusal(player.act(game, "steps", step="turn"), 503, "unavailable")
            assert holder.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall() == []
