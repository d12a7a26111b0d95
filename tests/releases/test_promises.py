"""What any release offered still works, and what it stored still opens."""

import json
import shutil
from contextlib import closing

import pytest
from sqlalchemy import MetaData, create_engine, select
from sqlalchemy.pool import NullPool

from app.db.migrate import migrate, revision_of
from app.db.transfer import transfer
from app.settings import read_database_url
from tests.releases.snapshot import RELEASES, command_line, settings
from tests.support.client import ok
from tests.support.history import read_history
from tests.support.site import Site

EACH_RELEASE = sorted(file.parent for file in RELEASES.glob("*/solitaire.db"))
WORDS_FOR_PEOPLE = {"description", "summary", "title", "examples", "operationId", "tags", "share"}


@pytest.fixture(params=EACH_RELEASE, ids=lambda folder: folder.name)
def release(request):
    return request.param


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def missing(old, new, where=""):
    """The paths to whatever `old` has and `new` lacks. Additions are no fault."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            path
            for key in old
            if not (key in WORDS_FOR_PEOPLE and isinstance(old[key], str | list))
            for path in missing(old[key], new.get(key, ...), f"{where}/{key}")
        ]
    if isinstance(old, list) and isinstance(new, list):
        # In order, with any others between.
        rest = iter(new)
        is_kept = all(any(not missing(item, other) for other in rest) for item in old)
        return [] if is_kept else [where]
    return [] if old == new else [where]


def newly_required(old, new):
    """What a request that was whole before would now lack."""

    def required(api):
        for path, operations in api["paths"].items():
            for method, operation in operations.items():
                if method in old["paths"].get(path, ()):
                    names = [
                        each["name"] for each in operation.get("parameters", ()) if each["required"]
                    ]
                    body = (
                        operation.get("requestBody", {}).get("content", {}).get("application/json")
                    )
                    if body:
                        schema = api["components"]["schemas"][
                            body["schema"]["$ref"].rpartition("/")[2]
                        ]
                        names += schema.get("required", [])
                    yield from (f"{method} {path} {name}" for name in names)

    return set(required(new)) - set(required(old))


def test_the_comparison_sees_a_loss_and_allows_an_addition():
    assert EACH_RELEASE
    old = {"properties": {"title": {"type": "string"}}, "enum": ["a", "b"], "title": "Old"}
    new = {"properties": {"title": {"type": "string"}, "x": {}}, "enum": ["a", "c", "b"]}
    assert missing(old, new) == []
    assert missing(old, {"properties": {}, "enum": ["b"]}) == ["/properties/title", "/enum"]


def test_no_route_field_command_or_setting_has_gone(release, sqlite_url, solver_pool):
    with closing(Site(sqlite_url, solver_pool)) as site:
        api = site.visitor().page("/openapi.json").json()
    old = recorded(release, "openapi")
    assert missing({part: old[part] for part in ("paths", "components")}, api) == []
    assert newly_required(old, api) == set()
    offered = {"commands": command_line(), "settings": settings()}
    assert missing(recorded(release, "offered"), offered) == []


def tables_in(url):
    engine = create_engine(url, poolclass=NullPool)
    tables = MetaData()
    tables.reflect(engine, only=lambda name, _: name != "alembic_version")
    return engine, tables.sorted_tables


def rows_in(url):
    engine, tables = tables_in(url)
    with engine.connect() as conn:
        return {
            table.name: [
                dict(row)
                for row in conn.execute(select(table).order_by(*table.primary_key)).mappings()
            ]
            for table in tables
        }


def as_that_release_left_it(sqlite_url, postgres_url):
    migrate(postgres_url, revision_of(sqlite_url))
    (sqlite, tables), (postgres, _) = tables_in(sqlite_url), tables_in(postgres_url)
    with sqlite.connect() as source, postgres.begin() as target:
        # SQLite's moments are in UTC, and do not say so.
        target.exec_driver_sql("SET LOCAL timezone = 'UTC'")
        transfer(source, target, tables, lambda *_: None)
    return postgres_url


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_its_database_opens_whole(release, engine, tmp_path, request, solver_pool):
    url = read_database_url(f"sqlite:///{shutil.copy(release / 'solitaire.db', tmp_path)}")
    if engine == "postgres":
        empty = request.getfixturevalue("postgres").new_database(migrated=False)
        url = as_that_release_left_it(url, read_database_url(empty))
    before = rows_in(url)
    assert all(before.values())
    migrate(url)
    assert missing(before, rows_in(url)) == []

    history = recorded(release, "history")
    with closing(Site(url, solver_pool, seed=2)) as site:
        site.clock.set(history["now"])
        for old, new in zip(history["answers"], read_history(site, history), strict=True):
            assert missing(old, new) == []
        player = site.visitor()
        assert ok(player.sign_in("Zoë 山田"))["streak"]["current"] == 2
        unwon = next(game for game in player.read("/games") if game["status"] != "won")
        assert player.play(unwon, player.hint(unwon)["step"])["version"] == unwon["version"] + 1
