"""One person's updates in order, different people's side by side."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from time import monotonic
from typing import Any

from telegram.ext import Application

from .logs import describe, log

# With this many people waiting, no more updates are taken in.
MAX_LANES = 512
# Not one by one: messages that are read together cost much less each.
RESUME_AT_LANES = 256
# Somebody with this many updates waiting is flooding: theirs are stored, but not answered.
FLOOD_BACKLOG = 20
MAX_BACKLOG = 2000
STOP_CHECK_SECONDS = 0.2

AnyApplication = Application[Any, Any, Any, Any, Any, Any]
Job = Callable[[], Awaitable[None]]


class Lanes:
    """Work runs in tasks of its own, so a host that handles one update at a time never waits."""

    def __init__(self, application: AnyApplication, *, throttled: bool) -> None:
        self._application = application
        self._throttled = throttled
        self._lanes: dict[int, deque[Job]] = {}
        self._room = asyncio.Event()
        self._intake = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_run = False
        self._closing = False

    @property
    def stopping(self) -> bool:
        return self._closing or (self._has_run and not self._application.running)

    def is_flooded(self, key: int) -> bool:
        return self._throttled and len(self._lanes.get(key, ())) > FLOOD_BACKLOG

    async def submit(self, key: int, job: Job) -> None:
        # The lock is fair, so updates that wait for room keep their order.
        async with self._intake:
            lane = self._lanes.get(key)
            if lane is None:
                if len(self._lanes) >= MAX_LANES:
                    self._room.clear()
                    await self._room.wait()
                self._lanes[key] = deque([job])
                self.spawn(self._drain(key))
            elif self._throttled and len(lane) >= MAX_BACKLOG:
                log.warning("Dropped an update from somebody with %d waiting.", MAX_BACKLOG)
            else:
                lane.append(job)
        if not self._application.running:
            # It is stopping, or fed by hand through process_update(): nothing else would wait.
            await self.idle()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Start work that the application's ``stop()`` and our ``close()`` will wait for."""
        self._has_run |= self._application.running
        start = self._application.create_task if self._application.running else asyncio.create_task
        task = start(_contained(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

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

    async def _drain(self, key: int) -> None:
        lane = self._lanes[key]
        try:
            while lane:
                await _contained(lane.popleft()())
                if lane:
                    await asyncio.sleep(0)  # an unanswered flood never waits for anything else
        finally:
            del self._lanes[key]
            if len(self._lanes) <= RESUME_AT_LANES:
                self._room.set()


async def _contained(work: Awaitable[None]) -> None:
    # A host's error handlers are for its own errors, and some post the whole update to a chat.
    try:
        await work
    except Exception as error:
        log.error("An update failed: %s", describe(error))
