"""Group commit: small writes that arrive together are saved in one transaction.

Most of a small write's time goes on its transaction, its flush to disk, and on threads taking
turns. So one thread does them all, as many to a commit as have arrived during the last.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from anyio import to_thread
from sqlalchemy import Connection
from sqlalchemy.exc import TimeoutError as WaitTimeout

from app.db.database import DATABASE_FAILURES, Database, may_have_committed
from app.errors import Problem

_MOST_A_COMMIT = 32

Answer = TypeVar("Answer")
Write = Callable[[Connection], Answer]


class GroupCommit(Generic[Answer]):
    """Runs writes in groups. A write may raise `Problem` only before it has changed anything.

    It should not wait for a row that players share, which would hold up the whole group.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[tuple[Write[Answer], asyncio.Future[Answer]]] = deque()
        self._writer: asyncio.Task[None] | None = None

    async def run(self, write: Write[Answer]) -> Answer:
        """Answers after the commit. `write` may be rolled back and called again."""
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((write, answer))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all())
        return await asyncio.shield(answer)

    async def _write_all(self) -> None:
        while self._waiting:
            count = min(len(self._waiting), _MOST_A_COMMIT)
            await self._run_group([self._waiting.popleft() for _ in range(count)])

    async def _run_group(self, group: list[tuple[Write[Answer], asyncio.Future[Answer]]]) -> None:
        try:
            outcomes = await to_thread.run_sync(self._commit, [write for write, _ in group])
        except Exception as error:
            if isinstance(error, DATABASE_FAILURES):
                # The queued writes would fail too, each group after a wait of its own.
                untried = WaitTimeout("an earlier commit") if may_have_committed(error) else error
                while self._waiting:
                    self._waiting.popleft()[1].set_exception(untried)
            elif len(group) > 1:
                # One of them has a bug, so each is run alone.
                for alone in group:
                    await self._run_group([alone])
                return
            outcomes = [error] * len(group)
        for (_, answer), outcome in zip(group, outcomes, strict=True):
            if isinstance(outcome, Exception):
                answer.set_exception(outcome)
            else:
                answer.set_result(outcome)

    def _commit(self, writes: list[Write[Answer]]) -> list[Answer | Exception]:
        """Each write's answer or refusal."""
        outcomes: list[Answer | Exception] = []
        with self._database.write() as conn:
            for write in writes:
                try:
                    outcomes.append(write(conn))
                except Problem as refusal:
                    outcomes.append(refusal)
        return outcomes
