"""Keeps a person's updates in order inside a host that handles updates concurrently."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class ArrivalOrder:
    """The host's handlers run before ours, and may dwell longer on one update than on the next.

    So each update's task joins a line before any of them, and is taken in only from the front.
    """

    def __init__(self) -> None:
        self._lines: dict[int, dict[object, asyncio.Event]] = {}

    def join(self, key: int) -> None:
        if task := asyncio.current_task():
            self._lines.setdefault(key, {})[task] = asyncio.Event()
            self._admit(key)
            # One of the host's handlers may stop the update before it reaches ours.
            task.add_done_callback(lambda task: self._leave(key, task))

    @asynccontextmanager
    async def first(self, key: int) -> AsyncIterator[None]:
        task = asyncio.current_task()
        if admitted := self._lines.get(key, {}).get(task):
            await admitted.wait()
        try:
            yield
        finally:
            self._leave(key, task)

    def _leave(self, key: int, task: object) -> None:
        if self._lines.get(key, {}).pop(task, None):
            self._admit(key)

    def _admit(self, key: int) -> None:
        if line := self._lines[key]:
            next(iter(line.values())).set()
        else:
            del self._lines[key]
