"""A real `solitaire serve` on loopback, and a real browser to visit it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright


@contextmanager
def live_site(database_url: str | None = None) -> Iterator[str]:
    """Yields the site's address. Without a URL, it has a SQLite file of its own."""
    with TemporaryDirectory() as folder:
        settings = {
            "SOLITAIRE_DATABASE_URL": database_url or f"sqlite:///{folder}/solitaire.db",
            "SOLITAIRE_RATE_LIMITS": "off",
        }
        command = [str(Path(sys.executable).with_name("solitaire")), "serve", "--port", "0"]
        with subprocess.Popen(
            command, cwd=folder, env=os.environ | settings, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if path is None:
        raise SystemExit("Install Chromium, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
