"""Lets small writes that arrive together share one commit.

Most of a small write's time goes on its transaction, its flush to disk, and on threads taking
turns. So one thread does them all, as many to a commit as have arrived during the last.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from anyio import to_thread
from sqlalchemy import Connection

from app.db.database import Database
from app.db.failures import DATABASE_FAILURES

_MOST_A_COMMIT = 32

Answer = TypeVar("Answer")
Write = Callable[[Connection], Answer]


class SharedCommits:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[tuple[Write[Any], asyncio.Future[Any]]] = deque()
        self._writer: asyncio.Task[None] | None = None

    async def run(self, write: Write[Answer]) -> Answer:
        """Answers after the commit. `write` may be rolled back and called again.

        It must never wait for a row's lock: it would hold the others up, and their locks too.
        """
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((write, answer))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all())
        return await asyncio.shield(answer)

    async def _write_all(self) -> None:
        while self._waiting:
            count = min(len(self._waiting), _MOST_A_COMMIT)
            await self._settle([self._waiting.popleft() for _ in range(count)])

    async def _settle(self, batch: list[tuple[Write[Any], asyncio.Future[Any]]]) -> None:
        try:
            results = await to_thread.run_sync(self._commit, [write for write, _ in batch])
        except Exception as error:
            if len(batch) == 1 or isinstance(error, DATABASE_FAILURES):
                for _, answer in batch:
                    answer.set_exception(error)
            else:
                # One of them has a fault, which must not touch the others.
                for alone in batch:
                    await self._settle([alone])
            return
        for (_, answer), result in zip(batch, results, strict=True):
            answer.set_result(result)

    def _commit(self, writes: list[Write[Answer]]) -> list[Answer]:
        with self._database.write() as conn:
            return [write(conn) for write in writes]
