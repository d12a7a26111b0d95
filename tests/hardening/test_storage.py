import shutil

import pytest

from app import paths
from app.db.migrate import migrate, revision_of
from app.errors import StartupError
from tests.support.client import ok


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def test_sqlite_has_its_log_keys_and_flushes_on_and_never_reuses_an_id(site, player):
    with site.services.database.read() as conn:
        names = ("journal_mode", "foreign_keys", "synchronous")
        assert [conn.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names] == ["wal", 1, 2]
    player.start()
    ok(player.request("DELETE", "/account", json={}))
    player.start()
    assert site.query("SELECT id, player_id FROM games") == [(2, 2)]


@pytest.fixture
def add_migration(site, tmp_path, monkeypatch):
    """Adds a later migration to a copy of the real ones."""
    folder = shutil.copytree(paths.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(paths, "MIGRATIONS", folder)
    head = revision_of(site.settings.database_url)
    script = (
        f"from alembic import op\nrevision = 'next'\ndown_revision = '{head}'\ndef upgrade():\n"
    )
    return lambda body: (folder / "versions/next.py").write_text(script + body)


def test_a_migration_that_rebuilds_a_sqlite_table_keeps_its_children(site, player, add_migration):
    player.start()
    before = site.snapshot()
    add_migration("    with op.batch_alter_table('players', recreate='always'): pass")
    migrate(site.settings.database_url)
    assert revision_of(site.settings.database_url) == "next"
    assert site.snapshot() == before


def test_a_migration_that_would_orphan_rows_is_undone(site, player, add_migration):
    player.start()
    before = site.snapshot()
    add_migration("    op.execute('DELETE FROM players')")
    with pytest.raises(StartupError, match="without their parents"):
        migrate(site.settings.database_url)
    assert site.snapshot() == before
