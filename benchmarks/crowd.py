"""500 players at a human pace: latency, new deals, and memory over a soak."""

import argparse
import asyncio
import time
from collections import defaultdict
from contextlib import closing
from random import Random

from app.db.database import Database
from app.settings import read_database_url
from benchmarks.figures import percentile, report
from benchmarks.live_site import (
    ENGINES,
    LiveSite,
    empty_database,
    live_site,
    serve_command,
    until_idle,
)
from benchmarks.players import Player, ms_since, players_at, wait_until

PLAYERS = 500
PACE_SECONDS = 2
HINT_SHARE = 0.04
STRAY_SHARE = 0.01  # a step of the player's own, a hint that needs a search, and an undo
NEW_DEAL_SHARE = 0.01  # beside the new deal after each win
MEGABYTE = 1e6

Times = dict[str, list[float]]


async def play(player: Player, rng: Random, first_due: float, seconds: float, times: Times) -> None:
    """Each turn is timed from when it was due, so a server that falls behind cannot hide it."""
    for turn in range(int(seconds / PACE_SECONDS)):
        due = first_due + turn * PACE_SECONDS
        await wait_until(due)
        luck = rng.random()
        if player.has_won or luck < NEW_DEAL_SHARE:
            game = await player.post("/games", variant=rng.choice(["pyramid", "heart"]))
            times["new deal"].append(ms_since(due))
            player.sit_at(game)
            continue
        strays = luck > 1 - STRAY_SHARE
        await player.step(rng.choice(player.game["legal"]) if strays else None)
        times["step"].append(ms_since(due))
        if not player.has_won and luck > 1 - STRAY_SHARE - HINT_SHARE:
            asked = time.perf_counter()
            await player.act("hint")
            times["hint"].append(ms_since(asked))
            if strays:
                player.game = await player.act("undo")


async def watch_memory(name: str, site: LiveSite, seconds: float) -> None:
    for fifth in range(1, 6):
        await asyncio.sleep(seconds / 5)
        size = max(worker.memory_info().rss for worker in site.workers()) / MEGABYTE
        report(f"{name}: web worker after {fifth * seconds / 5:.0f} s", size, "MB", 200)


async def measure(name: str, site: LiveSite, database: Database, seconds: float) -> None:
    times: Times = defaultdict(list)
    async with players_at(site, database, PLAYERS) as players:
        async with players[0].http.get("/healthz"):
            began = time.perf_counter()
        await players[0].post("/games", variant="pyramid")
        report(f"{name}: first new deal on an empty database", ms_since(began), "ms", 3000)
        await asyncio.to_thread(until_idle, site)
        for number, player in enumerate(players):
            player.sit_at(await player.post("/games", variant=("pyramid", "heart")[number % 2]))
        await asyncio.to_thread(until_idle, site)
        began = time.perf_counter()
        await asyncio.gather(
            watch_memory(name, site, seconds),
            *(
                play(
                    player, Random(number), began + PACE_SECONDS * number / PLAYERS, seconds, times
                )
                for number, player in enumerate(players)
            ),
        )
    for kind, share, goal in (
        ("step", 0.5, None),
        ("step", 0.99, 100),
        ("new deal", 0.95, 50),
        ("hint", 0.95, None),
    ):
        title = f"{name}: {kind} p{share * 100:.0f} of {len(times[kind]):,}"
        report(title, percentile(times[kind], share), "ms", goal)
    await asyncio.to_thread(until_idle, site)
    solvers = [child for worker in site.workers() for child in worker.children()]
    largest = max(solver.memory_info().rss for solver in solvers) / MEGABYTE
    report(f"{name}: largest idle solver process", largest, "MB", 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--engine", choices=ENGINES, action="append")
    options = parser.parse_args()
    for engine in options.engine or ENGINES:
        with (
            empty_database(engine) as url,
            live_site(url, serve_command(engine)) as site,
            closing(Database(read_database_url(url))) as database,
        ):
            asyncio.run(measure(engine, site, database, options.seconds))


if __name__ == "__main__":
    main()
