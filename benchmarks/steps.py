"""Steps a second against the floor, and a step's time as the database and the line grow."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from statistics import median

from sqlalchemy import text

from app.db.database import Database
from app.settings import read_database_url
from benchmarks.figures import report
from benchmarks.live_site import ENGINES, LiveSite, empty_database, live_site, until_idle
from benchmarks.players import Player, ms_since, players_at

CONNECTIONS = 32
ROUNDS = 3
ROUND_SECONDS = 4
SAMPLES = 400
FLOOR = (sys.executable, "-m", "benchmarks.floor")

_NUMBERS = "WITH RECURSIVE n(i) AS (SELECT :first UNION ALL SELECT i + 1 FROM n WHERE i < :last) "
_ADD_PLAYERS = """INSERT INTO players (id, name, settings, created_at)
    SELECT 1000000 + i, name, settings, created_at FROM n, players WHERE id = 1 AND i % 20 = 0"""
# Copies of a won game, twenty to a player, under ids that are scattered as real ones are.
_ADD_GAMES = """INSERT INTO games (public_id, player_id, deal_id, mode, line, moves, version,
        status, assisted, played_ms, created_at, updated_at, won_at)
    SELECT {new_id}, 1000000 + i / 20 * 20, deal_id, mode, line, moves, version, status,
        assisted, played_ms, created_at, updated_at, won_at
    FROM n, games WHERE id = (SELECT min(id) FROM games WHERE status = 'won')"""


async def play_on(player: Player) -> bool:
    """One request: a step, or else the replay of a won game, which is not counted as one."""
    if player.has_won:
        player.game = await player.post(f"/games/{player.game['id']}/replay")
        return False
    await player.step()
    return True


async def bump(player: Player, row: int) -> bool:
    return bool(await player.post(f"/rows/{row}"))


async def rate_of(clients: list[Callable[[], Awaitable[bool]]]) -> float:
    began = time.perf_counter()

    async def keep_asking(ask: Callable[[], Awaitable[bool]]) -> int:
        counted = 0
        while time.perf_counter() < began + ROUND_SECONDS:
            counted += await ask()
        return counted

    return sum(await asyncio.gather(*map(keep_asking, clients))) / (time.perf_counter() - began)


async def against_the_floor(engine: str, players: list[Player], floor: list[Player]) -> None:
    """The two take turns, so that a noisy moment falls on both."""
    steps, floors = [], []
    for _ in range(ROUNDS):
        floors.append(await rate_of([partial(bump, each, row) for row, each in enumerate(floor)]))
        steps.append(await rate_of([partial(play_on, each) for each in players]))
    report(f"{engine}: floor", median(floors), "/s")
    report(f"{engine}: steps", median(steps), "/s")
    report(f"{engine}: steps against the floor", median(steps) / median(floors), "x", least=0.7)


async def median_step(player: Player) -> float:
    times: list[float] = []
    while len(times) < SAMPLES:
        began = time.perf_counter()
        if await play_on(player):
            times.append(ms_since(began))
    return median(times)


async def by_length_of_line(engine: str, player: Player) -> None:
    """Heart can be turned for ever, so steps 10 and 100 are both a turn."""
    times: dict[int, list[float]] = {10: [], 100: []}
    player.game = await player.post("/games", variant="heart")
    for _ in range(30):
        for number in range(1, 101):
            began = time.perf_counter()
            await player.step(player.game["legal"][0])
            times.get(number, []).append(ms_since(began))
        player.game = await player.act("undo", to=0)
    report(f"{engine}: step 100 against step 10", median(times[100]) / median(times[10]), "x", 1.5)


async def by_games_stored(engine: str, database: Database, player: Player) -> None:
    new_id = "lower(hex(randomblob(10)))" if database.is_sqlite else "substr(md5(i::text), 1, 20)"
    medians = []
    for first, last in ((0, 9_999), (10_000, 999_999)):
        with database.write() as conn:
            for statement in (_ADD_PLAYERS, _ADD_GAMES.format(new_id=new_id)):
                numbers = _NUMBERS.replace(":first", str(first)).replace(":last", str(last))
                conn.execute(text(numbers + statement))
        with database.read() as conn:
            # The bulk load's own writing must be over before a step is timed.
            conn.exec_driver_sql(
                "PRAGMA wal_checkpoint(TRUNCATE)" if database.is_sqlite else "CHECKPOINT"
            )
        medians.append(await median_step(player))
        report(f"{engine}: median step with {last + 1:,} games stored", medians[-1], "ms")
    report(f"{engine}: the second against the first", medians[1] / medians[0], "x", 1.5)


async def measure(engine: str, site: LiveSite, floor: LiveSite, database: Database) -> None:
    async with (
        players_at(site, database, CONNECTIONS) as players,
        players_at(floor, database, CONNECTIONS) as floor_clients,
    ):
        for number, player in enumerate(players):
            player.sit_at(await player.post("/games", variant=("pyramid", "heart")[number % 2]))
        await asyncio.to_thread(until_idle, site)
        await against_the_floor(engine, players, floor_clients)
        await by_length_of_line(engine, players[1])
        await asyncio.to_thread(until_idle, site)
        await by_games_stored(engine, database, players[0])


def main() -> None:
    for engine in ENGINES:
        with (
            empty_database(engine) as url,
            live_site(url) as site,
            live_site(url, FLOOR) as floor,
            closing(Database(read_database_url(url))) as database,
        ):
            asyncio.run(measure(engine, site, floor, database))


if __name__ == "__main__":
    main()
