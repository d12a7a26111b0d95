import asyncio
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import event, insert

from app.db.database import after_commit
from app.db.group_commit import GroupCommit
from app.errors import Code, Problem
from app.web.rate_limits import rate_counters
from tests.support.engines import both_databases, only_sqlite


def run_together(site, keys):
    """Each write adds its key, and one called "bad" then raises. Gives what came of them."""
    database = site.services.database
    shared = GroupCommit(database)
    news, commits = [], []
    event.listen(database.engine, "commit", commits.append)

    def write_of(key):
        def write(conn):
            if key == "refused":
                raise Problem(Code.STALE, key)
            conn.execute(insert(rate_counters).values(key=key, ends_at=site.clock(), uses=1))
            after_commit(conn, lambda: news.append(key))
            if key == "bad":
                raise LookupError(key)
            return key

        return write

    async def run_all():
        writes = (shared.run(write_of(key)) for key in keys)
        return await asyncio.gather(*writes, return_exceptions=True)

    # Playwright may have a loop of its own running in this thread.
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, run_all()).result(), news, len(commits)


@both_databases
def test_writes_that_arrive_together_share_a_commit(site):
    assert run_together(site, "abc") == (["a", "b", "c"], ["a", "b", "c"], 1)
    assert site.count("rate_counters") == 3


@both_databases
def test_one_that_fails_leaves_nothing_and_takes_no_other_with_it(site):
    (first, failure, last), news, _ = run_together(site, ["a", "bad", "c"])
    assert (first, type(failure), last, news) == ("a", LookupError, "c", ["a", "c"])
    assert site.query("SELECT key FROM rate_counters ORDER BY key") == [("a",), ("c",)]


@both_databases
def test_a_refusal_costs_the_others_nothing(site):
    (first, refused, *rest), _, commits = run_together(site, ["a", "refused", "d"])
    assert (first, type(refused), rest, commits) == ("a", Problem, ["d"], 1)


@only_sqlite
def test_a_database_that_fails_one_group_is_not_waited_for_by_each_group_in_the_queue(open_site):
    site = open_site(database_timeout=0.5)
    with site.services.database.write():
        failures, _, _ = run_together(site, map(str, range(100)))
    [failure] = set(failures)
    assert "no turn to write" in str(failure)
