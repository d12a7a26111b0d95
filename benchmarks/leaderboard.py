"""The leaderboard and the standings over HTTP, with own rank and neighbours, as they grow."""

import time
from random import Random
from secrets import token_hex

import httpx
import psycopg

from app.players.sessions import hash_token
from benchmarks.figures import percentile, report
from benchmarks.live_site import empty_database, live_site

PATH = "/api/v1/daily/pyramid/today/leaderboard"
REQUESTS = 200
# By the number of players: each board's name, path and goal in milliseconds.
BOARDS = {
    100_000: [
        ("Leaderboard", PATH, 50),
        ("First-try board", f"{PATH}?first_try=true", 200),
        ("Standings", "/api/v1/standings/month/today", 200),
    ],
    1_000_000: [("Leaderboard", PATH, 50)],
}

# Moves spread over 44 to 103, one result in five is assisted, and one in five a first try.
ADD_RESULTS = (
    """INSERT INTO players (id, name, settings, created_at)
       SELECT n, 'Player ' || n, '{}', now() FROM generate_series(%(first)s::int, %(last)s) n""",
    """INSERT INTO results (daily_id, player_id, moves, assisted, late, ranked, won_at)
       SELECT %(daily)s, n, 44 + floor(30 * (random() + random())), random() < 0.2, false, true,
              now() - random() * interval '1 hour'
       FROM generate_series(%(first)s::int, %(last)s) n""",
    """UPDATE results SET first_try = true
       WHERE player_id >= %(first)s AND NOT assisted AND random() < 0.25""",
    """INSERT INTO totals
       SELECT n, 'month', date_trunc('month', now() AT TIME ZONE 'UTC'), stars, tries, stars, over,
              stars * 1e9 + tries * 1e6 - over
       FROM (SELECT n, 1 + floor(150 * random() ^ 3) AS stars, floor(5 * random()) AS tries,
                    floor(200 * random()) AS over
             FROM generate_series(%(first)s::int, %(last)s) n) AS made_up""",
    "DELETE FROM score_counts",
    """INSERT INTO score_counts
       SELECT daily_id, assisted, moves, count(*), count(*) FILTER (WHERE first_try)
       FROM results GROUP BY 1, 2, 3""",
    "ANALYZE",
)


def measure(client: httpx.Client, conn: psycopg.Connection, path: str, size: int) -> float:
    """Each request is by another player, drawn from the whole ranking."""
    only = "WHERE first_try" if "first_try" in path else ""
    listed = [player for (player,) in conn.execute(f"SELECT player_id FROM results {only}")]
    times = []
    for player in Random(size).sample(listed, REQUESTS):
        token = token_hex()
        session = "INSERT INTO sessions VALUES (%s, %s, '', now(), now())"
        conn.execute(session, [hash_token(token), player])
        began = time.perf_counter()
        board = client.get(path, headers={"Cookie": f"player={token}"}).json()
        times.append((time.perf_counter() - began) * 1000)
        if board["total"] != len(listed) or not board["you"]:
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
        for size, boards in BOARDS.items():
            for statement in ADD_RESULTS:
                conn.execute(statement, {"daily": daily, "first": stored + 1, "last": size})
            stored = size
            for name, path, goal in boards:
                p95 = measure(client, conn, path, size)
                report(f"{name}, {size:,} players: p95 of {REQUESTS}", p95, "ms", goal)


if __name__ == "__main__":
    main()
