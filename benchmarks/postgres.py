"""A throwaway Postgres on loopback, for the benchmarks and the tests."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def find_programs() -> Path | None:
    # Debian keeps the server's programs off the PATH.
    found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    return next((Path(initdb).resolve().parent for initdb in found if initdb), None)


class ThrowawayPostgres:
    def __init__(self, programs: Path, options: str = "") -> None:
        self._programs = programs
        self._options = options
        self._folder = Path(tempfile.mkdtemp(prefix="solitaire-postgres-"))
        self._port = free_port()
        # Postgres refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--username=cards", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://cards@127.0.0.1:{self._port}/{database}"

    @property
    def pid(self) -> int:
        """Of the process that starts all its others."""
        return int((self._folder / "data/postmaster.pid").read_text().split()[0])

    def start(self) -> None:
        options = f"-p {self._port} -h 127.0.0.1 -k '' {self._options}"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self) -> None:
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._programs / program), "--pgdata=data", *arguments]
        subprocess.run(
            command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL
        )
