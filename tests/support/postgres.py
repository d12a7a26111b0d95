"""A Postgres that hands each test a database of its own, built by the migrations."""

import itertools
from contextlib import contextmanager, suppress

import psutil
import psycopg

from app.db.migrate import migrate
from app.settings import Settings
from benchmarks.postgres import ThrowawayPostgres, find_programs
from tests.support.tools import missing


class Postgres(ThrowawayPostgres):
    def __init__(self):
        programs = find_programs() or missing("PostgreSQL (apt install postgresql)")
        # A zone far from UTC shows up any moment that is read back in the wrong one.
        super().__init__(programs, "-c fsync=off -c timezone=Asia/Tokyo")
        self._numbers = itertools.count()
        self._execute("CREATE DATABASE migrated")
        migrate(Settings(_env_file=None, database_url=self.url("migrated")).database_url)

    def new_database(self, *, migrated=True, options=""):
        name = f"test_{next(self._numbers)}"
        template = "migrated" if migrated else "template0"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template} {options}")
        return self.url(name)

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    @contextmanager
    def frozen(self):
        """Stops its every process with SIGSTOP. Its connections stay open, and say nothing."""
        parent = psutil.Process(self.pid)
        parent.suspend()
        family = [parent, *parent.children()]
        try:
            _to_each(family, psutil.Process.suspend)
            yield
        finally:
            _to_each(family, psutil.Process.resume)

    def _execute(self, statement):
        with psycopg.connect(self.url(), autocommit=True) as conn:
            conn.execute(statement)


def _to_each(processes, action):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            action(process)
