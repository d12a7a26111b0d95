"""New deal as players meet it: over HTTP, while the background work refills the store."""

import time
from datetime import UTC, datetime, timedelta

import httpx

from app.deals.recipes import Recipe, practice_recipes
from app.engine.variants import VARIANTS
from benchmarks.figures import percentile, report
from benchmarks.live_site import empty_database, live_site, until_idle

PLAYERS = 3
DEALS_EACH = 20  # more than the store keeps ahead
GAP_SECONDS = 0.1
ARCHIVE_DAYS = 40


def time_to_deal(client: httpx.Client, recipe: Recipe) -> float:
    began = time.perf_counter()
    game = client.post("/games", json=recipe.rules).raise_for_status().json()
    if not game["par"]:
        raise SystemExit(f"A deal of {recipe.shelf} came without its par.")
    return (time.perf_counter() - began) * 1000


def measure_archive(client: httpx.Client, variant: str) -> None:
    today = datetime.now(UTC).date()
    times = []
    for back in range(2, 2 + ARCHIVE_DAYS):
        body = {"variant": variant, "mode": "daily", "date": str(today - timedelta(days=back))}
        times.append(client.post("/games", json=body).raise_for_status().elapsed.total_seconds())
    name = f"An archive day's first deal, {variant}: p95 of {len(times)}"
    report(name, percentile(times, 0.95), "s", 3)


def main() -> None:
    with empty_database("SQLite") as database_url, live_site(database_url) as live:
        for recipe in practice_recipes():
            until_idle(live)
            players = [httpx.Client(base_url=f"{live.url}/api/v1") for _ in range(PLAYERS)]
            times = []
            for player in players * DEALS_EACH:
                times.append(time_to_deal(player, recipe))
                time.sleep(GAP_SECONDS)
            name = f"New deal, {recipe.shelf}: p95 of {len(times)}"
            report(name, percentile(times, 0.95), "ms", 50)
            report(f"New deal, {recipe.shelf}: worst", max(times), "ms")
        with httpx.Client(base_url=f"{live.url}/api/v1", timeout=60) as client:
            for variant in VARIANTS:
                measure_archive(client, variant)


if __name__ == "__main__":
    main()
