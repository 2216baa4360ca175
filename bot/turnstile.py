"""Keeps a person's updates in order inside a host that handles updates concurrently."""

import asyncio


class Turnstile:
    """The host's handlers run before ours, and may dwell longer on one update than on the next.

    So each update's task joins a queue before any of them, and enters its lane only from the front.
    """

    def __init__(self) -> None:
        self._queues: dict[int, dict[object, asyncio.Event]] = {}

    def join(self, lane: int) -> None:
        if task := asyncio.current_task():
            self._queues.setdefault(lane, {})[task] = asyncio.Event()
            self._open(lane)
            # One of the host's handlers may stop the update before it reaches ours.
            task.add_done_callback(lambda task: self.leave(lane, task))

    async def reach_front(self, lane: int) -> None:
        if turn := self._queues.get(lane, {}).get(asyncio.current_task()):
            await turn.wait()

    def leave(self, lane: int, task: object) -> None:
        if self._queues.get(lane, {}).pop(task, None):
            self._open(lane)

    def _open(self, lane: int) -> None:
        if queue := self._queues[lane]:
            next(iter(queue.values())).set()
        else:
            del self._queues[lane]
