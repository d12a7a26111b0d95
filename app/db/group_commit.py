"""Group commit: small writes that arrive together are saved in one transaction.

A small write's cost is mostly its transaction, disk flush and thread switches. So writes are
queued, and those that arrive during one commit all go into the next.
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

_MAX_GROUP_SIZE = 32

Result = TypeVar("Result")
Write = Callable[[Connection], Result]


class GroupCommit(Generic[Result]):
    """Queues writes, and runs them in shared transactions.

    There are no savepoints, so a write may raise `Problem` only before it has changed anything. A
    write should not lock a row that players share, as waiting for it would delay the whole group.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._queue: deque[tuple[Write[Result], asyncio.Future[Result]]] = deque()
        self._writer: asyncio.Task[None] | None = None

    async def run(self, write: Write[Result]) -> Result:
        """Returns the write's result once committed. `write` may be rolled back and run again."""
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._queue.append((write, future))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._drain_queue())
        return await asyncio.shield(future)

    async def _drain_queue(self) -> None:
        while self._queue:
            count = min(len(self._queue), _MAX_GROUP_SIZE)
            await self._run_group([self._queue.popleft() for _ in range(count)])

    async def _run_group(self, group: list[tuple[Write[Result], asyncio.Future[Result]]]) -> None:
        try:
            outcomes = await to_thread.run_sync(self._commit, [write for write, _ in group])
        except Exception as error:
            if isinstance(error, DATABASE_FAILURES):
                # Fails the queued writes too, rather than let each group time out in turn. They
                # never ran, so their error must not say that they may have committed.
                queue_error = (
                    WaitTimeout("an earlier commit") if may_have_committed(error) else error
                )
                while self._queue:
                    self._queue.popleft()[1].set_exception(queue_error)
            elif len(group) > 1:
                # One write raised unexpectedly. Each is retried alone, so only that one fails.
                for alone in group:
                    await self._run_group([alone])
                return
            outcomes = [error] * len(group)
        for (_, future), outcome in zip(group, outcomes, strict=True):
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)

    def _commit(self, writes: list[Write[Result]]) -> list[Result | Exception]:
        """Runs the writes in one transaction. Returns each one's result or `Problem`."""
        outcomes: list[Result | Exception] = []
        with self._database.write() as conn:
            for write in writes:
                try:
                    outcomes.append(write(conn))
                except Problem as refusal:
                    outcomes.append(refusal)
        return outcomes
