"""Records what a release offers and stores. Run `make snapshot` as part of each release."""

import json
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from app.cli import main
from app.db.backup import back_up
from app.db.migrate import migrate
from app.settings import PREFIX, Settings, read_database_url
from tests.support.history import make_history, read_history
from tests.support.pool import RememberingPool
from tests.support.site import Site

RELEASES = Path(__file__).parent


def command_line(command=main):
    """Every command and option, with the values that it may take."""
    context = click.Context(command)
    offered = {
        name: list(map(str, getattr(option.type, "choices", ())))
        for option in command.params
        for name in option.opts
    }
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        offered[name] = command_line(command.get_command(context, name))
    return offered


def settings():
    return [PREFIX + name.upper() for name in Settings.model_fields]


def record(folder):
    folder.mkdir()
    with TemporaryDirectory() as scratch, closing(RememberingPool()) as pool:
        file = Path(scratch, "site.db")
        migrate(read_database_url(f"sqlite:///{file}"))
        with closing(Site(f"sqlite:///{file}", pool)) as site:
            keys = make_history(site)
            back_up(file, folder / "solitaire.db")
            history = {"now": site.clock().isoformat(), **keys, "answers": read_history(site, keys)}
            openapi = site.visitor().page("/openapi.json").json()
    offered = {"commands": command_line(), "settings": settings()}
    for name, content in {"openapi": openapi, "history": history, "offered": offered}.items():
        (folder / f"{name}.json").write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    record(RELEASES / version("heart-and-pyramid"))
