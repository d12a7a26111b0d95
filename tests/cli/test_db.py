from contextlib import closing

import psycopg
import pytest
from click.testing import CliRunner

from app.cli import main
from benchmarks.postgres import free_port
from tests.support.crowd import Crowd
from tests.support.files import mode_of
from tests.support.history import make_history, read_history
from tests.support.site import Site


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def db(database_url, *arguments):
    environment = {"SOLITAIRE_DATABASE_URL": database_url}
    return CliRunner().invoke(main, ["db", *map(str, arguments)], env=environment)


def test_upgrade_makes_a_database_and_is_harmless_twice(tmp_path):
    for outcome in ("is new and empty", "is up to date"):
        assert outcome in db(f"sqlite:///{tmp_path}/new/site.db", "upgrade").stdout


def test_a_folder_and_a_database_that_exist_keep_their_modes(tmp_path):
    file = tmp_path / "site.db"
    tmp_path.chmod(0o750)
    assert db(f"sqlite:///{file}", "upgrade").exit_code == 0
    assert (mode_of(tmp_path), mode_of(file)) == ("drwxr-x---", "-rw-------")
    file.chmod(0o640)
    assert db(f"sqlite:///{file}", "upgrade").exit_code == 0
    assert mode_of(file) == "-rw-r-----"


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert f"{tmp_path}/home/x.db is new" in db("sqlite:///~/x.db", "upgrade").stdout
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_a_migration_and_a_copy_may_take_longer_than_the_sites_deadline(
    database_url, player, postgres, monkeypatch
):
    player.start()
    monkeypatch.setenv("SOLITAIRE_DATABASE_TIMEOUT", "0.5")
    target = postgres.new_database(migrated=False)
    with psycopg.connect(target, autocommit=True) as conn:
        conn.execute(
            "CREATE SEQUENCE statements; CREATE FUNCTION slow_once() RETURNS event_trigger AS "
            "$$ BEGIN IF nextval('statements') = 1 THEN PERFORM pg_sleep(0.6); END IF; END $$ "
            "LANGUAGE plpgsql;"
            "CREATE EVENT TRIGGER slow ON ddl_command_end EXECUTE FUNCTION slow_once()"
        )
        assert "is new and empty" in db(target, "upgrade").stdout
        conn.execute(
            "CREATE SEQUENCE inserts; CREATE FUNCTION slow_insert() RETURNS trigger AS "
            "$$ BEGIN PERFORM nextval('inserts'), pg_sleep(0.6); RETURN NULL; END $$ "
            "LANGUAGE plpgsql;"
            "CREATE TRIGGER slow AFTER INSERT ON players EXECUTE FUNCTION slow_insert()"
        )
        assert db(database_url, "copy", target).exit_code == 0
        assert conn.execute("SELECT is_called FROM inserts").fetchone() == (True,)


def test_a_backup_taken_under_load_is_whole(tmp_path, site, player, database_url, solver_pool):
    daily = player.daily()
    crowd = Crowd(daily["date"], site.winning_line(daily["id"]))
    file = tmp_path / "my backup.db"
    with crowd.playing(site.url):
        crowd.wait_for(200, 300)
        answered = dict(crowd.games)
        assert db(database_url, "backup", file).exit_code == 0
    assert [path.name for path in tmp_path.glob("*backup*")] == [file.name]
    with closing(Site(f"sqlite:///{file}", solver_pool)) as restored:
        reader = restored.visitor()
        for reader.cookies, game in answered.values():
            assert reader.reload(game)["version"] >= game["version"]
        [(wins,)] = restored.query("SELECT count(*) FROM games WHERE status = 'won'")
        assert restored.count("results") == wins > 0


def test_a_backup_never_overwrites_or_invents_a_database(tmp_path, database_url):
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear Sir")
    for url, file, cause in [
        (database_url, letter, "exists already"),
        (database_url, tmp_path / "no" / "folder.db", "No such file"),
        (f"sqlite:///{tmp_path}/missing.db", tmp_path / "copy.db", "There is no database"),
        ("postgresql://me@127.0.0.1/cards", tmp_path / "copy.db", "pg_dump"),
    ]:
        result = db(url, "backup", file)
        assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr
    assert letter.read_text() == "Dear Sir"
    assert not {"copy.db", "missing.db"} & {path.name for path in tmp_path.iterdir()}


def test_everything_is_copied_to_postgres_and_play_goes_on_there(
    site, database_url, postgres, solver_pool
):
    keys = make_history(site)
    target = postgres.new_database(migrated=False)
    rows = sum(map(len, site.snapshot().values()))
    assert [table for table, held in site.snapshot().items() if not held] == []
    assert f"Copied {rows} rows" in db(database_url, "copy", target).stdout
    with closing(Site(target, solver_pool, seed=2)) as moved:
        moved.clock.now = site.clock.now
        assert read_history(moved, keys) == read_history(site, keys)
        newcomer = moved.visitor()
        moved.win_quickly(newcomer, newcomer.daily())
        # Player 3 was deleted, and that id is not given again.
        assert moved.query("SELECT max(id) FROM players") == [(5,)]
        before = moved.snapshot()
        assert "already has rows" in db(database_url, "copy", target).stderr
        assert moved.snapshot() == before


def test_a_copy_that_fails_half_way_leaves_postgres_empty(
    site, player, database_url, postgres_url, solver_pool
):
    player.start()
    site.query("UPDATE games SET mode = 'longer than the column allows'")
    result = db(database_url, "copy", postgres_url)
    assert (result.exit_code, "too long" in result.stderr) == (1, True)
    with closing(Site(postgres_url, solver_pool)) as target:
        assert not any(target.snapshot().values())


def test_a_wrong_target_is_named_without_its_password(database_url):
    away = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/cards"
    for target, status, cause in [
        ("mysql://me:hunter2@127.0.0.1/x", 2, "must be like"),
        ("postgresql://me:at@hunter2@127.0.0.1/x", 2, "@ in the password as %40"),
        (away, 1, "Cannot use"),
    ]:
        result = db(database_url, "copy", target)
        assert (result.exit_code, cause in result.stderr) == (status, True)
        assert "hunter2" not in result.stderr
