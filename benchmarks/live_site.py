"""A real `solitaire serve` on loopback, and a real browser to visit it."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.postgres import ThrowawayPostgres, find_programs

# Each with as many workers as an operator would give it on two cores.
ENGINES = {"SQLite": 1, "Postgres": 2}
_SERVE = (str(Path(sys.executable).with_name("solitaire")), "serve", "--port", "0")


class LiveSite(NamedTuple):
    url: str
    pid: int

    def processes(self) -> list[psutil.Process]:
        server = psutil.Process(self.pid)
        return [server, *server.children(recursive=True)]

    def total(self, measure: Callable[[psutil.Process], float]) -> float:
        """Adds up a measure of its processes. A solver process may end at any moment."""
        total = 0.0
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                total += measure(process)
        return total

    def megabytes(self) -> float:
        """Of all its processes, with memory that they share counted once (PSS)."""
        return self.total(lambda process: process.memory_full_info().pss) / 1e6


@contextmanager
def empty_database(engine: str) -> Iterator[str]:
    """Yields its URL. Postgres has its stock settings, so each commit is flushed to disk."""
    if engine == "SQLite":
        with TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/solitaire.db"
        return
    programs = find_programs()
    if programs is None:
        raise SystemExit("Install PostgreSQL to run this benchmark.")
    with closing(ThrowawayPostgres(programs)) as postgres:
        yield postgres.url()


def serve_command(engine: str) -> tuple[str, ...]:
    return (*_SERVE, "--workers", str(ENGINES[engine]))


@contextmanager
def live_site(database_url: str, command: tuple[str, ...] = _SERVE) -> Iterator[LiveSite]:
    """The command's first line of output ends with its address."""
    settings = {"SOLITAIRE_DATABASE_URL": database_url, "SOLITAIRE_RATE_LIMITS": "off"}
    with subprocess.Popen(
        command, env=os.environ | settings, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            yield LiveSite(server.stdout.readline().split()[-1], server.pid)
        finally:
            server.terminate()


def until_idle(site: LiveSite) -> None:
    """Waits, for two minutes at most, until the server's background work has filled its store."""

    def cpu_seconds() -> float:
        return site.total(lambda process: sum(process.cpu_times()[:4]))

    for _ in range(120):
        before = cpu_seconds()
        time.sleep(1)
        if cpu_seconds() - before < 0.05:
            return


@contextmanager
def chromium() -> Iterator[Browser]:
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if path is None:
        raise SystemExit("Install Chromium, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
