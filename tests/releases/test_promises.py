"""What any release offered still works, and what it stored still opens."""

import copy
import json
import shutil
from contextlib import closing

import pytest
from sqlalchemy import JSON, MetaData, create_engine, select
from sqlalchemy.pool import NullPool

from app.db.backup import transfer
from app.db.migrate import migrate, revision_of
from app.settings import read_database_url
from tests.releases.interface import broken_promises, other_facts
from tests.releases.snapshot import RELEASES
from tests.support.client import ok
from tests.support.history import read_history
from tests.support.races import Room, hear
from tests.support.site import Site

EACH_RELEASE = sorted(file.parent for file in RELEASES.glob("*/solitaire.db"))
# The tests of upgrades in tests/db/ check what becomes of these.
MIGRATED_COLUMNS = (
    "settled_until",
    "stays",
    "closes_everywhere_at",
    "closes_at",
    "sealed_until",
    "begun_in_time",
)
# Words for people may be bettered, and a date's deadlines are now the same for everyone.
CHANGED_FIELDS = ("share", "closes_at", "late_until", "sealed_until")


@pytest.fixture(params=EACH_RELEASE, ids=lambda folder: folder.name)
def release(request):
    return request.param


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def missing(old, new, where="", but=()):
    """The paths to whatever `old` has and `new` lacks. Additions are no fault."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            path
            for key in old
            if key not in but
            for path in missing(old[key], new.get(key, ...), f"{where}/{key}", but)
        ]
    if isinstance(old, list) and isinstance(new, list):
        # In order, with any others between.
        rest = iter(new)
        is_kept = all(any(not missing(item, other, but=but) for other in rest) for item in old)
        return [] if is_kept else [where]
    return [] if old == new else [where]


@pytest.fixture
def api(sqlite_url, solver_pool):
    with closing(Site(sqlite_url, solver_pool)) as site:
        return site.visitor().page("/openapi.json").json()


def test_no_route_field_command_setting_or_code_has_gone(release, api):
    assert broken_promises(recorded(release, "openapi"), api) == set()
    assert set(recorded(release, "offered")) <= other_facts()


def test_the_comparisons_see_a_loss_and_allow_an_addition(api):
    assert EACH_RELEASE
    assert missing({"a": [1, 2], "b": 1}, {"a": [1, 3, 2], "c": 1}) == ["/b"]

    def breaks(model, change):
        new = copy.deepcopy(api)
        change(new["components"]["schemas"][model] if model else new["paths"])
        return bool(broken_promises(api, new))

    assert breaks(None, lambda paths: paths.pop("/api/v1/me/stats"))
    assert breaks("PileView", lambda model: model["properties"].pop("top"))
    assert breaks("PileView", lambda model: model["required"].remove("top"))
    assert breaks("Status", lambda model: model["enum"].remove("stuck"))
    assert breaks("UndoRequest", lambda model: model["required"].append("to"))
    assert breaks("StepRequest", lambda model: model["properties"]["step"].update(enum=["turn"]))
    assert not breaks("StepRequest", lambda model: model["required"].remove("version"))
    assert not breaks("StepRequest", lambda model: model["properties"].update(pace={"enum": [1]}))
    assert not breaks("Status", lambda model: model["enum"].append("paused"))


def tables_in(url):
    engine = create_engine(url, poolclass=NullPool)
    tables = MetaData()
    tables.reflect(engine, only=lambda name, _: name != "alembic_version")
    for table in tables.sorted_tables:
        for column in table.columns:
            if isinstance(column.type, JSON):
                # Or a copy would turn SQL's NULL into JSON's null.
                column.type.none_as_null = True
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
    assert missing(before, rows_in(url), but=MIGRATED_COLUMNS) == []

    history = recorded(release, "history")
    with closing(Site(url, solver_pool, seed=2, now=history["now"])) as site:
        for old, new in zip(history["answers"], read_history(site, history), strict=True):
            assert missing(old, new, but=CHANGED_FIELDS) == []
        player = site.visitor()
        assert ok(player.sign_in("Zoë 山田"))["streak"]["current"] == 2
        unwon = next(game for game in player.read("/games") if game["status"] != "won")
        assert player.play(unwon, player.hint(unwon)["step"])["version"] == unwon["version"] + 1


def test_the_socket_still_sends_each_message_of_release_1_0_0(sqlite_url, solver_pool):
    """OpenAPI describes no socket, so its messages are spelt out here."""
    room_view = recorded(RELEASES / "1.0.0", "openapi")["components"]["schemas"]["RoomView"]
    progress = {"seat": 0, "version": 1, "layout": [True] * 28, "cards_left": 28, "moves": 1}
    with closing(Site(sqlite_url, solver_pool)) as site:
        player = site.visitor()
        room = Room(player, site.visitor())
        game, _ = room.begin(site)
        with room.socket(player) as socket:
            first = hear(socket)
            assert (first["type"], first["room"]) == ("room", room.view())
            assert first["room"].keys() >= room_view["properties"].keys()

            player.play(game, "turn")
            message = hear(socket, lambda message: message["type"] != "room")
            assert missing({"type": "progress", "round": 1, **progress}, message) == []

            socket.send('{"type": "ping"}')
            assert hear(socket, lambda message: message["type"] != "room")["type"] == "pong"
