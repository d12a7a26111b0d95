"""The manual's commands for a backup and a restore."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import pytest

from app.db.migrate import migrate, revision_of
from app.settings import read_database_url
from benchmarks.postgres import find_programs
from tests.recipes.manual import blocks
from tests.releases.snapshot import RELEASES
from tests.releases.test_promises import MIGRATED_COLUMNS, as_that_release_left_it, missing, rows_in
from tests.support.client import ok
from tests.support.files import mode_of
from tests.support.server import SOLITAIRE
from tests.support.site import Site


@pytest.fixture
def old_sqlite_url(tmp_path):
    """A database as release 1.0.0 left it."""
    file = shutil.copy(RELEASES / "1.0.0/solitaire.db", tmp_path / "live.db")
    return read_database_url(f"sqlite:///{file}")


def succeeds(script, folder, programs, **variables):
    path = os.pathsep.join([str(programs), os.environ["PATH"]])
    environment = os.environ | variables | {"PATH": path}
    shell = subprocess.run(["sh", "-c", script], cwd=folder, env=environment, umask=0o022)
    return shell.returncode == 0


def assert_holds_and_serves(url, rows, solver_pool):
    assert rows_in(url) == rows
    migrate(url)
    assert missing(rows, rows_in(url), but=MIGRATED_COLUMNS) == []
    with closing(Site(url, solver_pool, seed=2)) as site:
        player = site.visitor()
        ok(player.sign_in("Zoë 山田"))
        assert player.play(player.start(), "turn")["version"] == 1


def test_an_older_sqlite_backup_restores_over_a_killed_newer_site_and_onto_nothing(
    tmp_path, old_sqlite_url, solver_pool
):
    back_up, restore = blocks("deployment.md", "SQLite")
    live, wal = tmp_path / "live.db", tmp_path / "live.db-wal"
    rows = rows_in(old_sqlite_url)

    def run(script):
        variables = {"DB": str(live), "SOLITAIRE_DATABASE_URL": str(old_sqlite_url)}
        return succeeds(script, tmp_path, SOLITAIRE.parent, **variables)

    assert run(back_up)
    assert mode_of(tmp_path / "solitaire.backup") == "-rw-------"
    migrate(old_sqlite_url)
    with closing(sqlite3.connect(live, isolation_level=None)) as conn:
        conn.execute("UPDATE games SET version = version + 1")
        left_by_a_kill = wal.read_bytes()
    wal.write_bytes(left_by_a_kill)
    assert run(restore)
    assert_holds_and_serves(old_sqlite_url, rows, solver_pool)

    live.unlink()
    (tmp_path / "solitaire.backup").chmod(0o644)
    assert run(restore)
    assert mode_of(live) == "-rw-------"
    assert rows_in(old_sqlite_url) == rows


def test_an_older_postgres_dump_restores_over_a_newer_an_empty_and_no_database(
    tmp_path, old_sqlite_url, postgres, solver_pool
):
    back_up, restore = blocks("deployment.md", "Postgres")
    server = urlsplit(postgres.url())
    superuser = {"PGHOST": server.hostname, "PGPORT": str(server.port), "PGUSER": server.username}
    # The site's own user is no superuser, so it must come to own what is restored.
    url = read_database_url(postgres.url("solitaire")).set(username="solitaire")

    def run(script):
        return succeeds(f'pg() {{ "$@"; }}\n{script}', tmp_path, find_programs(), **superuser)

    with psycopg.connect(postgres.url(), autocommit=True) as conn:
        conn.execute("CREATE USER solitaire")
    make_empty = "createdb --owner=solitaire solitaire"
    assert run(make_empty)
    rows = rows_in(as_that_release_left_it(old_sqlite_url, url))
    assert run(back_up)
    migrate(url)
    newest = revision_of(url)
    assert newest != revision_of(old_sqlite_url)

    dump = tmp_path / "solitaire.dump"
    assert mode_of(dump) == "-rw-------"
    whole = dump.read_bytes()
    dump.write_bytes(whole[:-500])
    assert not run(restore)
    assert revision_of(url) == newest
    dump.write_bytes(whole)

    for mishap in (f"dropdb solitaire && {make_empty}", "dropdb solitaire"):
        assert run(f"{mishap} &&\n{restore}")
        assert rows_in(url) == rows
    migrate(url)
    assert run(restore)
    assert_holds_and_serves(url, rows, solver_pool)
