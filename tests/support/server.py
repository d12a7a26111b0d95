"""The `solitaire` command, as a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

SOLITAIRE = Path(sys.executable).with_name("solitaire")


def _environment(settings):
    return os.environ | {f"SOLITAIRE_{name.upper()}": value for name, value in settings.items()}


def run_command(*arguments, **settings):
    command = [SOLITAIRE, *arguments]
    return subprocess.run(command, env=_environment(settings), capture_output=True, text=True)


def launch(folder, *arguments, **settings):
    return subprocess.Popen(
        [SOLITAIRE, "serve", "--port", "0", *arguments],
        cwd=folder,
        env=_environment(settings) | {"XDG_DATA_HOME": str(folder), "HOME": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@contextmanager
def serving(folder, *arguments, **settings):
    """Yields the process, with the address that it printed as its `url`."""
    with launch(folder, *arguments, **settings) as process:
        try:
            first_line = process.stdout.readline()
            assert first_line, process.stderr.read()
            process.url = first_line.split()[-1]
            yield process
        finally:
            process.terminate()
            # The pipes close only once every process that it started has gone too.
            process.errors = process.communicate(timeout=60)[1]
