"""Records what a release offers and stores. Run `make snapshot` as part of each release."""

import json
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from app.db.backup import back_up
from app.db.migrate import migrate
from app.settings import read_database_url
from tests.releases.interface import other_facts
from tests.support.history import make_history, read_history
from tests.support.pool import RememberingPool
from tests.support.site import Site

RELEASES = Path(__file__).parent


def record(folder):
    folder.mkdir()
    with TemporaryDirectory() as scratch, closing(RememberingPool(scratch)) as pool:
        file = Path(scratch, "site.db")
        migrate(read_database_url(f"sqlite:///{file}"))
        with closing(Site(f"sqlite:///{file}", pool)) as site:
            keys = make_history(site)
            back_up(file, folder / "solitaire.db")
            history = {"now": site.clock().isoformat(), **keys, "answers": read_history(site, keys)}
            openapi = site.visitor().page("/openapi.json").json()
    offered = sorted(other_facts())
    for name, content in {"openapi": openapi, "history": history, "offered": offered}.items():
        (folder / f"{name}.json").write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    record(RELEASES / version("heart-and-pyramid"))
