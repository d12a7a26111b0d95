"""Scripted players for the load benchmarks, on a client light enough to share the machine."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
from sqlalchemy import bindparam, select

from app.db.database import Database
from app.deals.tables import deals
from app.games.tables import games
from benchmarks.live_site import LiveSite

Answer = dict[str, Any]

_WINNING_LINE = select(deals.c.winning_line).join(games).where(games.c.public_id == bindparam("id"))


class Refused(Exception):
    """Any answer but a success. Unless a benchmark counts these, the first one ends it."""


class Player:
    """One cookie and one connection."""

    def __init__(self, http: aiohttp.ClientSession, database: Database) -> None:
        self.http = http
        self._database = database
        self.game: Answer = {}
        self._winning_line: list[str] = []

    async def post(self, path: str, **body: object) -> Answer:
        async with self.http.post(f"/api/v1{path}", json=body or None) as response:
            answer: Answer = await response.json(content_type=None) or {}
            if not response.ok:
                raise Refused(f"{path} was answered with {response.status}: {answer}")
            return answer

    def sit_at(self, game: Answer) -> None:
        """Looks the way to win up in the database, so that the client spends no time solving."""
        self.game = game
        with self._database.read() as conn:
            self._winning_line = (
                conn.execute(_WINNING_LINE, {"id": game["id"]}).scalar_one().split()
            )

    @property
    def has_won(self) -> bool:
        return bool(self.game["status"] == "won")

    async def act(self, action: str, **fields: object) -> Answer:
        path = f"/games/{self.game['id']}/{action}"
        return await self.post(path, version=self.game["version"], **fields)

    @property
    def winning_steps(self) -> list[str]:
        """The rest of the winning line."""
        return self._winning_line[len(self.game["line"]) :]

    async def send(self, steps: list[str]) -> None:
        """As one batch."""
        self.game = await self.act(
            "changes", changes=[{"step": step, "ms": 2000} for step in steps]
        )

    async def step(self, step: str | None = None) -> None:
        """By default, the next step towards the win."""
        self.game = await self.act("steps", step=step or self.winning_steps[0])


@asynccontextmanager
async def players_at(site: LiveSite, database: Database, count: int) -> AsyncIterator[list[Player]]:
    sessions = [
        aiohttp.ClientSession(
            site.url,
            cookie_jar=aiohttp.CookieJar(unsafe=True),
            # Shorter than the server's, or a request could set out on a connection as it closes.
            connector=aiohttp.TCPConnector(keepalive_timeout=60),
        )
        for _ in range(count)
    ]
    try:
        yield [Player(session, database) for session in sessions]
    finally:
        await asyncio.gather(*(session.close() for session in sessions))


async def wait_until(moment: float) -> None:
    await asyncio.sleep(max(moment - time.perf_counter(), 0))


def ms_since(moment: float) -> float:
    return (time.perf_counter() - moment) * 1000
