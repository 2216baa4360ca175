"""Runs the model off the event loop, in batches, and so that no text can stop the bot."""

import asyncio
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from ...classifiers import MojimateError

# Larger batches would be no faster, take more memory, and keep the first answers waiting.
BATCH_TEXTS = 25
BATCH_CHARACTERS = 8000
TIME_LIMIT_SECONDS = 10
# Not the first: a kill from outside can meet any update, and may meet it twice.
FATAL_CRASHES = 3

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class _Job(Generic[Item, Result]):
    item: Item
    characters: int
    update: int | None
    result: asyncio.Future[Result]


class CrashLog:
    """A file with the ids of the updates that are in the model, and so were if the process dies."""

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self.crashes: Counter[int | None] = Counter()
        if file:
            with suppress(OSError, ValueError):
                self.crashes.update(map(int, file.read_text().split()))

    def write(self, in_hand: Iterable[int | None]) -> None:
        if self._file:
            updates = (str(id) for id in (*self.crashes.elements(), *in_hand) if id is not None)
            # Overwritten in place: emptying a file first makes the file system flush it.
            with suppress(OSError), self._file.open("r+" if self._file.exists() else "w") as file:
                file.write(" ".join(updates) + " ")
                file.truncate()


class Batcher(Generic[Item, Result]):
    def __init__(self, work: Callable[[list[Item]], list[Result]], log: CrashLog) -> None:
        self._work, self._log = work, log
        self._waiting: deque[_Job[Item, Result]] = deque()
        self._draining: asyncio.Task[None] | None = None

    async def run(self, item: Item, characters: int, update: int | None) -> Result:
        if self._log.crashes[update] >= FATAL_CRASHES:
            del self._log.crashes[update]
            raise MojimateError("A message that the bot kept dying on was passed over.")
        job: _Job[Item, Result] = _Job(item, characters, update, asyncio.Future())
        self._waiting.append(job)
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await asyncio.shield(job.result)

    async def _drain(self) -> None:
        while self._waiting:
            batch: list[_Job[Item, Result]] = []
            size = 0
            while self._waiting and size < BATCH_CHARACTERS and len(batch) < BATCH_TEXTS:
                batch.append(self._waiting.popleft())
                size += batch[-1].characters
            has_suspect = any(job.update in self._log.crashes for job in batch)
            for part in [[job] for job in batch] if has_suspect else [batch]:
                await self._run(part)

    async def _run(self, batch: list[_Job[Item, Result]]) -> None:
        self._log.write(job.update for job in batch)
        try:
            running = self._start([job.item for job in batch])
            results = await asyncio.wait_for(running, TIME_LIMIT_SECONDS)
        except Exception as error:
            if len(batch) > 1:
                for job in batch:  # each tries alone, and only the culprit fails
                    await self._run([job])
            elif isinstance(error, TimeoutError):
                batch[0].result.set_exception(MojimateError("A message took too long to read."))
            else:
                batch[0].result.set_exception(error)
        else:
            for job, result in zip(batch, results, strict=True):
                job.result.set_result(result)
        for job in batch:
            del self._log.crashes[job.update]
        self._log.write(())

    def _start(self, items: list[Item]) -> asyncio.Future[list[Result]]:
        """In a thread that can be abandoned: a pool's would hold up the next batch and the exit."""
        future: Future[list[Result]] = Future()
        future.set_running_or_notify_cancel()

        def work() -> None:
            try:
                future.set_result(self._work(items))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=work, name="mojimate-model", daemon=True).start()
        return asyncio.wrap_future(future)
