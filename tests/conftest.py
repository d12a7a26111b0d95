import gc
import os
import shutil
from contextlib import ExitStack, closing

import pytest
from hypothesis import settings

from app.db.migrate import migrate
from app.settings import PREFIX, Settings
from tests.support.pool import RememberingPool
from tests.support.postgres import Postgres
from tests.support.site import Site

LONGEST_TESTS = ("every_page_fits", "ten_kills", "5xx")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--both-databases", action="store_true", help="Run unmarked tests on both")
    parser.addoption("--drills", type=int, default=12, help="Check the drills of so many losses")
    parser.addoption("--all-losses", action="store_true", help="Check 500 lost games, not a sample")


def pytest_generate_tests(metafunc):
    if "database_url" in metafunc.fixturenames:
        usual = ["sqlite", "postgres"] if metafunc.config.option.both_databases else ["sqlite"]
        mark = metafunc.definition.get_closest_marker("databases")
        metafunc.parametrize("database_url", mark.args if mark else usual, indirect=True)


def pytest_collection_finish():
    # Sweeping all that has been imported, over and over, would take a good part of the run.
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    """The longest tests go first, or one worker would end the run alone."""
    items.sort(key=lambda item: not any(words in item.name for words in LONGEST_TESTS))


@pytest.fixture(scope="session", autouse=True)
def _no_operator_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(PREFIX)]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def solver_pool(tmp_path_factory):
    # Under xdist, each worker's temporary folder lies in that of the run.
    own = tmp_path_factory.getbasetemp()
    answers = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "searches"
    answers.mkdir(exist_ok=True)
    with closing(RememberingPool(answers)) as pool:
        yield pool


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    path = tmp_path_factory.mktemp("migrated") / "solitaire.db"
    migrate(Settings(_env_file=None, database_url=f"sqlite:///{path}").database_url)
    return path


@pytest.fixture
def sqlite_url(migrated_sqlite, tmp_path):
    return f"sqlite:///{shutil.copy(migrated_sqlite, tmp_path)}"


@pytest.fixture
def postgres_url(postgres):
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(params=["sqlite", "postgres"])
def empty_database_url(request, tmp_path):
    """Of a database that no migration has touched."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/empty.db"
    return request.getfixturevalue("postgres").new_database(migrated=False)


@pytest.fixture
def open_site(database_url, solver_pool):
    """Opens a site with other settings, or a second one on the same database."""
    with ExitStack() as sites:
        yield lambda pool=solver_pool, **options: sites.enter_context(
            closing(Site(database_url, pool, **options))
        )


@pytest.fixture
def site(open_site):
    return open_site()


@pytest.fixture
def player(site):
    return site.visitor()
