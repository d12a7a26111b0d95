"""The site under hard searches and large downloads: who waits, and how much memory it takes."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import closing
from pathlib import Path
from random import Random

from sqlalchemy import text

from app.db.database import Database
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import apply, legal_steps
from app.engine.variants import PYRAMID, VARIANTS
from app.settings import read_database_url
from app.solver.solve import solve
from benchmarks.figures import percentile, report
from benchmarks.live_site import LiveSite, empty_database, live_site, serve_command, until_idle
from benchmarks.players import Player, ms_since, players_at

SLOW_REVIEWS = Path(__file__).parents[2] / "shared" / "data" / "slow-reviews.txt"
HINTS = 60
GAMES_A_DOWNLOAD = 10_000
_COLUMNS = "player_id, deal_id, mode, line, moves, version, status, assisted, played_ms, created_at"
_COPY_GAME = text(
    f"INSERT INTO games (public_id, updated_at, {_COLUMNS}) "
    f"SELECT public_id || n, updated_at, {_COLUMNS} FROM games, generate_series(2, :times) n "
    "WHERE public_id = :id"
)


async def play_at_random(player: Player, deal: Deal, length: int, rng: Random) -> None:
    position, steps = start(deal), list[str]()
    while len(steps) < length and (legal := legal_steps(position)):
        step = rng.choice(legal)
        position = apply(position, step)
        steps.append(str(step))
    player.game = await player.post("/games", variant=deal.variant.name, deal=str(deal))
    await player.send(steps)


async def review(player: Player) -> float:
    began = time.perf_counter()
    while "steps" not in await player.post(f"/games/{player.game['id']}/review"):
        pass
    return ms_since(began)


async def hint_p95(player: Player, deals: list[Deal]) -> float:
    """Each hint comes after random steps, so it needs a search."""
    times = []
    for deal in deals:
        await play_at_random(player, deal, 6, Random(str(deal)))
        began = time.perf_counter()
        await player.act("hint")
        times.append(ms_since(began))
    return percentile(times, 0.95)


async def review_without_end(player: Player, deals: list[Deal], rng: Random) -> None:
    while True:
        await play_at_random(player, rng.choice(deals), 25, rng)
        await review(player)


async def peak_during(site: LiveSite, work: Awaitable[object]) -> float:
    task = asyncio.ensure_future(work)
    peak = 0.0
    while not task.done():
        peak = max(peak, await asyncio.to_thread(site.megabytes))
        await asyncio.wait([task], timeout=0.25)
    await task
    return peak


async def hints_beside_reviews(site: LiveSite, database: Database, slow: list[Deal]) -> None:
    rng = Random(1)
    shuffles = (Deal.shuffled(PYRAMID, 3, rng) for _ in range(4 * HINTS))
    quick = [deal for deal in shuffles if solve(start(deal))][:HINTS]
    async with players_at(site, database, 5) as (fifth, *others):
        # The first round stores each deal and gets its par, so the next two do the same work.
        await hint_p95(fifth, quick)
        await asyncio.to_thread(until_idle, site)
        alone = await hint_p95(fifth, quick)
        hard = [
            asyncio.create_task(review_without_end(player, slow, Random(seed)))
            for seed, player in enumerate(others)
        ]
        await asyncio.sleep(3)
        beside = await hint_p95(fifth, quick)
        peak = await peak_during(site, asyncio.sleep(20))
        for task in hard:
            if not task.cancel():
                task.result()
    report("A hint alone: p95", alone, "ms")
    report("Beside four slow reviews, against alone", beside / alone, "x", 3)
    report("All of the site's processes during hard searches: peak", peak, "MB")
    await asyncio.to_thread(until_idle, site)
    report("All of the site's processes after them", site.megabytes(), "MB", 550)


async def downloads(site: LiveSite, database: Database) -> None:
    async def download(player: Player) -> None:
        async with player.http.get("/api/v1/me/export", raise_for_status=True) as response:
            async for _ in response.content.iter_any():
                pass

    async with players_at(site, database, 3) as players:
        for player in players:
            player.sit_at(await player.post("/games", variant="pyramid"))
            await player.send(player.winning_steps)
            with database.write() as conn:
                conn.execute(_COPY_GAME, {"id": player.game["id"], "times": GAMES_A_DOWNLOAD})
        await asyncio.to_thread(until_idle, site)
        before = site.megabytes()
        peak = await peak_during(site, asyncio.gather(*map(download, players)))
    report(f"Three downloads of {GAMES_A_DOWNLOAD:,} games: more memory", peak - before, "MB", 30)


def slow_deals() -> list[Deal]:
    rows = [line.split(maxsplit=1) for line in SLOW_REVIEWS.read_text().splitlines()]
    return [
        Deal.from_notation(VARIANTS[name], cards, VARIANTS[name].default_passes)
        for name, cards in rows
    ]


def main() -> None:
    with (
        empty_database("Postgres") as url,
        live_site(url, serve_command("Postgres")) as site,
        closing(Database(read_database_url(url))) as database,
    ):
        if SLOW_REVIEWS.exists():
            asyncio.run(hints_beside_reviews(site, database, slow_deals()))
        else:
            print(f"Hints beside reviews are not measured, for want of {SLOW_REVIEWS}.")
        asyncio.run(downloads(site, database))


if __name__ == "__main__":
    main()
