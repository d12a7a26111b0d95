"""Installs the site as a user would, outside the checkout, and plays a game on it to the win."""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

CHECKOUT = Path(__file__).resolve().parent.parent


def pip(python: Path | str, *arguments: Path | str) -> None:
    quietly = ["--quiet", "--disable-pip-version-check"]
    subprocess.run([python, "-m", "pip", *quietly, *arguments], check=True)


def install(source: Path | str, folder: Path) -> Path:
    """The `solitaire` command of a new environment."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip(
        folder / "bin/python", "install", "--no-compile", "-c", CHECKOUT / "constraints.txt", source
    )
    return folder / "bin/solitaire"


def play(command: Path, folder: Path) -> int:
    """Wins a game by taking every hint, and opens its pages. The answer is its moves."""
    environment = {"HOME": str(folder), "XDG_DATA_HOME": str(folder), "PATH": os.defpath}
    with subprocess.Popen(
        [command, "serve", "--port", "0"],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                return win(client)
        finally:
            server.terminate()


def win(client: httpx.Client) -> int:
    game = client.post("/api/v1/games", json={"variant": "pyramid"}).raise_for_status().json()
    path = f"/api/v1/games/{game['id']}"
    while game["status"] != "won":
        at = {"version": game["version"]}
        step = client.post(f"{path}/hint", json=at).raise_for_status().json()["step"]
        game = client.post(f"{path}/steps", json=at | {"step": step}).raise_for_status().json()
    for page in ("/", f"/play/{game['id']}", "/docs"):
        html = client.get(page).raise_for_status().text
        for file in re.findall(r'(?:src|href)="(/(?:static|docs)/[^"]+)"', html):
            client.get(file).raise_for_status()
    return int(game["moves"])


def main() -> None:
    with TemporaryDirectory() as scratch:
        pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", scratch, CHECKOUT)
        [wheel] = Path(scratch).glob("*.whl")
        sources: dict[str, Path | str] = {"wheel": wheel, "git": f"git+{CHECKOUT.as_uri()}"}
        for name, source in sources.items():
            folder = Path(scratch, name)
            print(f"From {name}: won a game in {play(install(source, folder), folder)} moves")


if __name__ == "__main__":
    main()
