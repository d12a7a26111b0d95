"""The host's page over HTTP, on Postgres with a million games of the last four weeks."""

import httpx
import psycopg

from benchmarks.figures import percentile, report
from benchmarks.live_site import empty_database, live_site, until_idle

REQUESTS = 60
GOAL_MS = 300

FILL = (
    "UPDATE accounts SET is_host = true",
    """INSERT INTO players (id, name, name_key, named_at, settings, created_at)
       SELECT n, 'Player ' || n, 'player ' || n, at, '{}', at
       FROM (SELECT n, now() - random() * interval '28 days' AS at
             FROM generate_series(10, 100009) n) AS made_up""",
    """INSERT INTO games (public_id, player_id, deal_id, mode, line, moves, version, status,
                          assisted, played_ms, created_at, updated_at)
       SELECT n, 10 + floor(random() * 100000), (SELECT min(id) FROM deals), 'practice',
              repeat('turn ', 40), 40, 40, 'playing', false, 0, at, at
       FROM (SELECT n, now() - (1 - n / 1e6) * interval '28 days' AS at
             FROM generate_series(1, 1000000) n) AS made_up""",
    "ANALYZE",
)


def main() -> None:
    with (
        empty_database("Postgres") as database_url,
        live_site(database_url) as site,
        httpx.Client(base_url=site.url, timeout=60) as client,
        psycopg.connect(database_url, autocommit=True) as conn,
    ):
        account = {"name": "The host", "password": "plum orbit candle"}
        client.post("/api/v1/account", json=account).raise_for_status()
        until_idle(site)
        for statement in FILL:
            conn.execute(statement)
        pages = (client.get("/host").raise_for_status() for _ in range(REQUESTS))
        times = [page.elapsed.total_seconds() * 1000 for page in pages]
    report("The host's page: first visit", times[0], "ms")
    report(f"The host's page: p95 of {REQUESTS}", percentile(times, 0.95), "ms", GOAL_MS)


if __name__ == "__main__":
    main()
