"""Builds the Dockerfile with buildah, which needs no engine, and plays a game on the image.

It runs the image's own command as its own user, and then its own health check. Run it as root.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from scripts.check_install import CHECKOUT, win

PORT = 8000  # the image's own
BASE = "docker.io/library/python:3.13-slim"
STAND_IN_PACKAGES = "python3,python3-venv,python-is-python3,ca-certificates"


class Buildah:
    """With a store of its own, so that nothing is left behind."""

    def __init__(self, folder: Path) -> None:
        self.command = ["buildah", "--storage-driver=vfs"]
        self.command += [f"--root={folder / 'images'}", f"--runroot={folder / 'run'}"]

    def __call__(self, *arguments: str) -> str:
        return subprocess.check_output([*self.command, *arguments], text=True).strip()


def make_stand_in(buildah: Buildah, root: Path, mirror: str) -> None:
    """Stores a minimal Debian, with its own Python, under the name of the Dockerfile's base."""
    options = ["--variant=minbase", f"--include={STAND_IN_PACKAGES}"]
    command = ["debootstrap", *options, "bookworm", str(root), *filter(None, [mirror])]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    container = buildah("from", "scratch")
    # Where no registry is in reach, pip usually has an index and a certificate of its own too.
    for name, value in os.environ.items():
        if name.startswith("PIP_"):
            buildah("config", "--env", f"{name}={value}", container)
    if certificate := os.environ.get("PIP_CERT"):
        copy = root / certificate.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(certificate, copy)
    buildah("add", "--quiet", container, str(root), "/")
    buildah("config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", container)
    buildah("commit", "--quiet", "--rm", container, BASE)


def play(buildah: Buildah, image: str) -> str:
    config = json.loads(buildah("inspect", "--type=image", image))["Docker"]["config"]
    run = ["run", "--isolation=chroot", buildah("from", image), "--"]
    # The container shares this machine's network, so the port must be free.
    socket.create_server(("", PORT)).close()
    command = [*buildah.command, *run, *config["Entrypoint"], *config["Cmd"]]
    with ExitStack() as stack:
        runner = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(_stop, psutil.Process(runner.pid))
        assert runner.stdout
        if not runner.stdout.readline():
            raise SystemExit("The image's command did not start.")
        family = psutil.Process(runner.pid).children(recursive=True)
        [server] = [each for each in family if each.name() == "solitaire"]
        user = str(server.uids().real)
        if user != config["User"]:
            raise SystemExit(f"The server runs as user {user}, not {config['User']}.")
        with httpx.Client(
            base_url=f"http://127.0.0.1:{PORT}", timeout=60, trust_env=False
        ) as client:
            moves = win(client)
        buildah(*run, *config["Healthcheck"]["Test"][1:])
    return f"As user {user}, the image passed its health check and won a game in {moves} moves"


def _stop(runner: psutil.Process) -> None:
    for process in reversed(runner.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stand-in", action="store_true", help="Make a base with debootstrap")
    parser.add_argument("--mirror", default="", help="Debian's, for the stand-in")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        # The image's user must be able to reach its files.
        Path(scratch).chmod(0o711)
        buildah = Buildah(Path(scratch))
        if options.stand_in:
            make_stand_in(buildah, Path(scratch, "base"), options.mirror)
        pull = "--pull-never" if options.stand_in else "--pull"
        build = ["build", "--isolation=chroot", "--format=docker", "--tag=solitaire", pull]
        buildah(*build, str(CHECKOUT))
        print(play(buildah, "localhost/solitaire"))


if __name__ == "__main__":
    main()
