"""A throwaway Postgres on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from app.db.migrate import migrate
from app.settings import Settings
from tests.support.tools import postgres_folder


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self):
        self._programs = postgres_folder()
        self._folder = Path(tempfile.mkdtemp(prefix="solitaire-postgres-"))
        self._numbers = itertools.count()
        self._port = free_port()
        # Postgres refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--username=cards", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        self._execute("CREATE DATABASE migrated")
        migrate(Settings(database_url=self._url("migrated")).database_url)

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c fsync=off -c timezone=Asia/Tokyo"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self, *, migrated=True):
        name = f"test_{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {'migrated' if migrated else 'template0'}")
        return self._url(name)

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _url(self, name):
        return f"postgresql://cards@127.0.0.1:{self._port}/{name}"

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as conn:
            conn.execute(statement)

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata", self._folder / "data", *arguments]
        done = subprocess.run(
            command, user=self._user, cwd=self._folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
