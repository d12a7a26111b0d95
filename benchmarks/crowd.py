"""Players at a human pace, sending single steps or batches; and a rush for a new daily."""

import argparse
import asyncio
import gc
import math
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from random import Random

import uvloop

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
from benchmarks.players import Player, Refused, ms_since, players_at, wait_until
from benchmarks.stored_games import store_losses

PACE_SECONDS = 2
HINT_SHARE = 0.04
STRAY_SHARE = 0.01  # a step of the player's own, a hint that needs a search, and an undo
NEW_DEAL_SHARE = 0.01  # beside the new deal after each win
BATCH_SECONDS = 4.5  # for which the browser keeps a step, unless it wins or a hint is asked for
RUSH_SECONDS = 10
PLAYERS = {"steps": 500, "batches": 1500, "rush": 1000}
STEP_GOAL_MS = 50
RUSH_GOAL_MS = {"SQLite": 1000, "Postgres": 3000}

Times = dict[str, list[float]]


async def play(
    player: Player, rng: Random, first_due: float, seconds: float, times: Times, *, load: str
) -> None:
    """Each request is timed from when it was due, so a server that falls behind cannot hide it."""
    unsent: list[str] = []
    send_at = 0.0

    async def send(due: float) -> None:
        if unsent:
            await wait_until(due)
            await (player.step(*unsent) if load == "steps" else player.send(unsent))
            times[load].append(ms_since(due))
            unsent.clear()

    for turn in range(int(seconds / PACE_SECONDS)):
        due = first_due + turn * PACE_SECONDS
        if send_at <= due:
            await send(send_at)
        await wait_until(due)
        luck = rng.random()
        if player.has_won or luck < NEW_DEAL_SHARE:
            await send(due)
            game = await player.post("/games", variant=rng.choice(["pyramid", "heart"]))
            times["new deal"].append(ms_since(due))
            player.sit_at(game)
            continue
        strays = luck > 1 - STRAY_SHARE
        wants_hint = luck > 1 - STRAY_SHARE - HINT_SHARE
        if strays:
            await send(due)  # which tells this client the legal steps
        if not unsent:
            send_at = due + BATCH_SECONDS
        unsent.append(
            rng.choice(player.game["legal"]) if strays else player.winning_steps[len(unsent)]
        )
        if load == "steps" or wants_hint or len(unsent) == len(player.winning_steps):
            await send(due)
        if wants_hint and not player.has_won:
            asked = time.perf_counter()
            await player.act("hint")
            times["hint"].append(ms_since(asked))
            if strays:
                player.game = await player.act("undo")


async def crowd(
    name: str,
    site: LiveSite,
    players: list[Player],
    load: str,
    seconds: float,
    add_losses: Callable[[], None],
) -> None:
    times: Times = defaultdict(list)
    for number, player in enumerate(players):
        player.sit_at(await player.post("/games", variant=("pyramid", "heart")[number % 2]))
        # Games are under way, so wins and new deals come at their usual rate from the start.
        if lead_up := player.winning_steps[: Random(-number).randrange(len(player.winning_steps))]:
            await player.send(lead_up)
    await asyncio.to_thread(until_idle, site)
    add_losses()
    gc.freeze()
    began = time.perf_counter()
    spread = PACE_SECONDS if load == "steps" else 3 * PACE_SECONDS
    await asyncio.gather(
        *(
            play(player, Random(at), began + spread * at / len(players), seconds, times, load=load)
            for at, player in enumerate(players)
        )
    )
    for kind, share, goal in (
        (load, 0.5, None),
        (load, 0.99, STEP_GOAL_MS if load == "steps" else None),
        ("new deal", 0.95, 50),
        ("hint", 0.95, None),
    ):
        title = f"{name}: {kind} p{share * 100:.0f} of {len(times[kind]):,}"
        report(title, percentile(times[kind], share), "ms", goal)
    report(f"{name}: all of the site's processes", site.megabytes(), "MB")


async def rush(name: str, players: list[Player], goal: int) -> None:
    """Newcomers each start the daily, which makes their guest, and fetch its table."""

    async def arrive(player: Player, due: float) -> float:
        await wait_until(due)
        try:
            game = await player.post("/games", variant="pyramid", mode="daily")
        except Refused:
            return math.inf
        async with player.http.get(f"/play/{game['id']}", raise_for_status=True) as page:
            await page.read()
        return ms_since(due)

    began = time.perf_counter()
    dues = (began + RUSH_SECONDS * at / len(players) for at in range(len(players)))
    waits = await asyncio.gather(*map(arrive, players, dues))
    report(f"{name}: turned away", waits.count(math.inf), "", 0)
    report(f"{name}: at the table, p99", percentile(waits, 0.99), "ms", goal)


async def measure(
    engine: str, site: LiveSite, database: Database, load: str, seconds: float, losses: int
) -> None:
    count = PLAYERS[load]
    name = f"{engine}, {count:,} players"
    async with players_at(site, database, count) as players:
        async with players[0].http.get("/healthz"):
            await asyncio.to_thread(until_idle, site)
        if load == "rush":
            await rush(name, players, RUSH_GOAL_MS[engine])
        else:
            await crowd(
                name, site, players, load, seconds, partial(store_losses, database, 1, losses)
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--losses", type=int, default=0, help="To be analysed meanwhile")
    parser.add_argument("--engine", choices=ENGINES, action="append")
    parser.add_argument("--load", choices=PLAYERS, action="append")
    options = parser.parse_args()
    for engine in options.engine or ENGINES:
        with (
            empty_database(engine) as url,
            live_site(url, serve_command(engine)) as site,
            closing(Database(read_database_url(url))) as database,
        ):
            for load in options.load or PLAYERS:
                uvloop.run(measure(engine, site, database, load, options.seconds, options.losses))


if __name__ == "__main__":
    main()
