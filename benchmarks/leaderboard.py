"""The leaderboard over HTTP, with own rank and histogram, as a day's results grow."""

import time
from random import Random

import httpx
import psycopg

from app.players.sessions import hash_token
from benchmarks.figures import percentile, report
from benchmarks.live_site import empty_database, live_site

PATH = "/api/v1/daily/pyramid/today/leaderboard"
REQUESTS = 400
GOAL_MS = 50

# Moves spread over 44 to 103, and one result in five is assisted.
ADD_RESULTS = (
    """INSERT INTO players (id, name, settings, created_at)
       SELECT n, 'Player ' || n, '{}', now() FROM generate_series(%(first)s::int, %(last)s) n""",
    """INSERT INTO results (daily_id, player_id, moves, assisted, late, ranked, won_at)
       SELECT %(daily)s, n, 44 + floor(30 * (random() + random())), random() < 0.2, false, true,
              now() - random() * interval '1 hour'
       FROM generate_series(%(first)s::int, %(last)s) n""",
    "DELETE FROM score_counts",
    """INSERT INTO score_counts
       SELECT daily_id, assisted, moves, count(*) FROM results GROUP BY 1, 2, 3""",
    "ANALYZE",
)


def measure(client: httpx.Client, conn: psycopg.Connection, size: int) -> float:
    """Each request is by another player, drawn from the whole ranking."""
    times = []
    for player in Random(size).sample(range(1, size + 1), REQUESTS):
        token = f"{size}-{player}"
        session = "INSERT INTO sessions VALUES (%s, %s, '', now(), now())"
        conn.execute(session, [hash_token(token), player])
        began = time.perf_counter()
        board = client.get(PATH, headers={"Cookie": f"player={token}"}).json()
        times.append((time.perf_counter() - began) * 1000)
        if board["total"] != size or not (board["you"] and board["histogram"]):
            raise SystemExit("The leaderboard lacks results that it should have.")
    return percentile(times, 0.95)


def main() -> None:
    with (
        empty_database("Postgres") as database_url,
        live_site(database_url) as site,
        httpx.Client(base_url=site.url, timeout=60) as client,
        psycopg.connect(database_url, autocommit=True) as conn,
    ):
        client.get(PATH).raise_for_status()
        [(daily,)] = conn.execute("SELECT min(id) FROM dailies WHERE variant = 'pyramid'")
        conn.execute("SELECT setseed(0.5)")
        stored = 0
        for size in (100_000, 1_000_000):
            for statement in ADD_RESULTS:
                conn.execute(statement, {"daily": daily, "first": stored + 1, "last": size})
            stored = size
            p95 = measure(client, conn, size)
            report(f"Leaderboard of {size:,} results: p95 of {REQUESTS}", p95, "ms", GOAL_MS)


if __name__ == "__main__":
    main()
