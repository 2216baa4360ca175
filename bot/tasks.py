"""Work in tasks of its own, so that a host which handles one update at a time never waits."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from time import monotonic
from typing import Any, TypeVar

from telegram.ext import Application

from .logs import explain, log

STOP_CHECK_SECONDS = 0.2

AnyApplication = Application[Any, Any, Any, Any, Any, Any]
Result = TypeVar("Result")


class Tasks:
    def __init__(self, application: AnyApplication) -> None:
        self._application = application
        self._tasks: set[asyncio.Task[Any]] = set()
        self._has_run = self._closing = False

    @property
    def stopping(self) -> bool:
        return self._closing or (self._has_run and not self._application.running)

    def spawn(self, work: Awaitable[Result]) -> asyncio.Task[Result | None]:
        """Start work that the application's ``stop()`` and our ``close()`` will wait for."""
        self._has_run |= self._application.running
        start = self._application.create_task if self._application.running else asyncio.create_task
        task = start(_contained(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def pause(self, seconds: float) -> bool:
        """Sleep; False if that was cut short because the bot is stopping."""
        end = monotonic() + seconds
        while (left := end - monotonic()) > 0:
            await asyncio.sleep(min(left, STOP_CHECK_SECONDS))
            if self.stopping:
                return False
        return True

    async def idle(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def close(self) -> None:
        self._closing = True
        await self.idle()


class Queues:
    """Jobs with one key run in order, and those with different keys side by side."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._queues: dict[Hashable, deque[asyncio.Task[Any]]] = {}

    def length(self, key: Hashable) -> int:
        return len(self._queues.get(key, ()))

    def total(self) -> int:
        return sum(map(len, self._queues.values()))

    def add(
        self, key: Hashable, job: Callable[[], Awaitable[Result]]
    ) -> asyncio.Task[Result | None]:
        async def run(earlier: asyncio.Task[Any] | None) -> Result:
            try:
                if earlier:
                    await asyncio.wait([earlier])
                return await job()
            finally:
                queue.popleft()
                if not queue:
                    del self._queues[key]

        queue = self._queues.setdefault(key, deque())
        queue.append(self._tasks.spawn(run(queue[-1] if queue else None)))
        return queue[-1]


async def _contained(work: Awaitable[Result]) -> Result | None:
    # A host's error handlers are for its own errors, and some post the whole update to a chat.
    try:
        return await work
    except Exception as error:
        log.error("An update failed: %s", explain(error))
        return None
