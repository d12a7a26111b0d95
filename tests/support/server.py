"""The `solitaire` command, as a process of its own."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

SOLITAIRE = Path(sys.executable).with_name("solitaire")


def _environment(settings):
    return os.environ | {f"SOLITAIRE_{name.upper()}": value for name, value in settings.items()}


def run_command(*arguments, **settings):
    command = [SOLITAIRE, *arguments]
    return subprocess.run(command, env=_environment(settings), capture_output=True, text=True)


def launch(folder, *arguments, stderr=subprocess.PIPE, **settings):
    return subprocess.Popen(
        [SOLITAIRE, "serve", "--port", "0", *arguments],
        cwd=folder,
        env=_environment(settings) | {"XDG_DATA_HOME": str(folder), "HOME": str(folder)},
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
    )


def address_of(process):
    """Waits until the server has printed it."""
    first_line = process.stdout.readline()
    assert first_line, "the server ended before it served"
    return first_line.split()[-1]


@contextmanager
def serving(folder, *arguments, **settings):
    """Yields the process, with its address as `url`. Afterwards its log is in `errors`."""
    # A file, as a pipe that nobody reads would fill and stop the server.
    with TemporaryFile("w+") as log, launch(folder, *arguments, stderr=log, **settings) as process:
        try:
            process.url = address_of(process)
            yield process
        finally:
            process.terminate()
            # The pipe closes only once every process that it started has gone too.
            process.communicate(timeout=60)
            log.seek(0)
            process.errors = log.read()
            print(process.errors)


def servers_in_turn(count, **settings):
    """Yields the process id and address of one server after another. The caller kills each."""
    command = [sys.executable, "-m", "tests.support.fork_server"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=_environment(settings), text=True, **pipes) as parent:
        for _ in range(count):
            print("start", file=parent.stdin, flush=True)
            pid = int(parent.stdout.readline())
            try:
                yield pid, address_of(parent)
            except GeneratorExit:
                os.kill(pid, signal.SIGKILL)
                raise
            ending = next(line for line in parent.stdout if line.startswith("ended"))
            assert int(ending.split()[1]) == -signal.SIGKILL
