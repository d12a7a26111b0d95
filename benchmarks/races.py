"""Many races at once: how soon a step reaches the rivals, and whether all hear the end."""

import asyncio
import time
from contextlib import closing
from random import Random

import aiohttp

from app.db.database import Database
from app.races.state import COUNTDOWN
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
from benchmarks.players import Answer, Player, ms_since, players_at, wait_until

CROWDS = ((40, 4), (1, 40))  # rooms, and racers in each
CHECK_IN_SECONDS = 4  # as a racer's table does
PACE_SECONDS = 1
PATIENCE_SECONDS = 180


class Race:
    def __init__(self, players: list[Player]) -> None:
        self.players = players
        self.path = ""
        self.delays: list[float] = []
        self._due: dict[tuple[int, int], float] = {}  # by seat and version

    async def set_up(self) -> None:
        host, *guests = self.players
        self.path = f"/races/{(await host.post('/races', variant='pyramid'))['code']}"
        for guest in guests:
            await guest.post(f"{self.path}/join")
        await host.post(f"{self.path}/start")
        await asyncio.sleep(COUNTDOWN.total_seconds())
        for player in self.players:
            player.sit_at(await player.post(f"{self.path}/game"))

    async def run(self, began: float, rng: Random) -> int:
        """Plays it to the end. The answer is how many sockets missed the final state."""
        seats = range(len(self.players))
        listening = [asyncio.create_task(self._listen(seat)) for seat in seats]
        checking_in = [
            asyncio.create_task(self._check_in(player, rng.random() * CHECK_IN_SECONDS))
            for player in self.players
        ]
        await asyncio.gather(
            *(self._play(seat, began + rng.random() * PACE_SECONDS) for seat in seats)
        )
        for task in checking_in:
            task.cancel()
        heard, deaf = await asyncio.wait(listening, timeout=5)
        truth = _outcome(await self.players[0].post(f"{self.path}/join"))
        return len(deaf) + sum(_outcome(task.result()) != truth for task in heard)

    async def _play(self, seat: int, due: float) -> None:
        player = self.players[seat]
        while not player.has_won:
            await wait_until(due)
            self._due[seat, player.game["version"] + 1] = due
            await player.step()
            due += PACE_SECONDS

    async def _check_in(self, player: Player, first_after: float) -> None:
        await asyncio.sleep(first_after)
        while True:
            await player.post(f"{self.path}/still-here")
            await asyncio.sleep(CHECK_IN_SECONDS)

    async def _listen(self, own_seat: int) -> Answer:
        """Times each rival's step from when it was due to be sent. Ends with the finished room."""
        versions = [0] * len(self.players)
        socket: aiohttp.ClientWebSocketResponse
        async with self.players[own_seat].http.ws_connect(f"/api/v1{self.path}/live") as socket:
            async for message in socket:
                news = message.json()
                room: Answer = news.get("room", {})
                for racer in room.get("racers", [news]):
                    seat = racer["seat"]
                    for version in range(versions[seat] + 1, racer["version"] + 1):
                        versions[seat] = version
                        if seat != own_seat:
                            self.delays.append(ms_since(self._due[seat, version]))
                if room.get("phase") == "finished":
                    return room
        return {}


def _outcome(room: Answer) -> list[tuple[int, int]]:
    return [(racer["place"], racer["moves"]) for racer in room.get("racers", [])]


async def measure(name: str, site: LiveSite, database: Database, rooms: int, size: int) -> None:
    async with players_at(site, database, rooms * size) as players:
        await asyncio.to_thread(until_idle, site)
        races = [Race(players[first : first + size]) for first in range(0, len(players), size)]
        await asyncio.gather(*(race.set_up() for race in races))
        began = time.perf_counter() + 2
        async with asyncio.timeout(PATIENCE_SECONDS):
            missed = await asyncio.gather(
                *(race.run(began, Random(number)) for number, race in enumerate(races))
            )
    delays = [delay for race in races for delay in race.delays]
    report(f"{name}: step to rival, p95 of {len(delays):,}", percentile(delays, 0.95), "ms", 100)
    report(f"{name}: sockets that missed the final state", sum(missed), "", 0)


def main() -> None:
    for engine in ENGINES:
        with (
            empty_database(engine) as url,
            live_site(url, serve_command(engine)) as site,
            closing(Database(read_database_url(url))) as database,
        ):
            for rooms, size in CROWDS:
                asyncio.run(measure(f"{engine}, {rooms} x {size}", site, database, rooms, size))


if __name__ == "__main__":
    main()
