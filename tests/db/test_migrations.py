from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import inspect

from app.db.database import Database
from app.db.migrate import alembic_config, migrate, revision_of
from app.errors import StartupError
from app.settings import Settings
from tests.support.engines import both_databases


def parsed(url):
    return Settings(_env_file=None, database_url=url).database_url


@both_databases
def test_the_migrations_build_the_tables_that_the_code_declares(database_url):
    with closing(Database(parsed(database_url))) as database, database.read() as conn:
        command.check(alembic_config(conn))
        assert conn.exec_driver_sql("SELECT count(*) FROM games").scalar() == 0


@both_databases
def test_every_foreign_key_has_an_index(database_url):
    """Without one, deleting a parent row reads the whole table."""
    with closing(Database(parsed(database_url))) as database, database.read() as conn:
        schema = inspect(conn)
        keys, indexed = set(), set()
        for table in schema.get_table_names():
            keys |= {(table, *key["constrained_columns"]) for key in schema.get_foreign_keys(table)}
            indexes = [*schema.get_indexes(table), *schema.get_unique_constraints(table)]
            indexed |= {(table, index["column_names"][0]) for index in indexes}
            indexed.add((table, schema.get_pk_constraint(table)["constrained_columns"][0]))
    assert ("dailies", "deal_id") in keys
    assert keys - indexed == set()


@both_databases
def test_a_database_from_a_newer_version_is_refused(site):
    site.query("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StartupError, match="newer version"):
        migrate(site.settings.database_url)


def test_a_postgres_url_may_give_its_host_and_port_as_an_option(postgres_url):
    url = parsed(postgres_url)
    moved = f"postgresql://{url.username}@/{url.database}?host={url.host}:{url.port}"
    assert revision_of(parsed(moved)) == revision_of(parsed(postgres_url))
