"""Runs the model off the event loop, in batches, and so that no text can stop the bot."""

import asyncio
import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...classifiers import MojimateError
from .records import Answer, Question

# Larger batches would be no faster, take more memory, and keep the first answers waiting.
BATCH_TEXTS = 25
BATCH_CHARACTERS = 8000
TIME_LIMIT_SECONDS = 10
# A kill from outside can meet any update, and again: it is the first in hand after each start.
FATAL_CRASHES = 5

Work = Callable[[list[Question]], list[Answer]]


class _Job(NamedTuple):
    question: Question
    answer: asyncio.Future[Answer]


class Batcher:
    """``crash_file`` names the updates that are in the model, and so were if the process dies."""

    def __init__(self, work: Work, crash_file: Path | None) -> None:
        self._work, self._crash_file = work, crash_file
        self._waiting: deque[_Job] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._crashes: Counter[int | None] = Counter()
        if crash_file:
            with suppress(OSError, ValueError):
                self._crashes.update(map(int, crash_file.read_text().split()))

    async def run(self, question: Question) -> Answer:
        if self._crashes[question.caller.update] >= FATAL_CRASHES:
            del self._crashes[question.caller.update]
            raise MojimateError("A message that the bot kept dying on was passed over.")
        self._waiting.append(job := _Job(question, asyncio.Future()))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await asyncio.shield(job.answer)

    async def _drain(self) -> None:
        while self._waiting:
            batch: list[_Job] = []
            size = 0
            while self._waiting and size < BATCH_CHARACTERS and len(batch) < BATCH_TEXTS:
                batch.append(job := self._waiting.popleft())
                size += len(job.question.text) + len(job.question.context or "")
            has_suspect = any(job.question.caller.update in self._crashes for job in batch)
            for part in [[job] for job in batch] if has_suspect else [batch]:
                await self._run(part)

    async def _run(self, batch: list[_Job]) -> None:
        updates = [job.question.caller.update for job in batch]
        self._note_in_hand(updates)
        try:
            running = self._start([job.question for job in batch])
            answers = await asyncio.wait_for(running, TIME_LIMIT_SECONDS)
        except Exception as error:
            if len(batch) > 1:
                for job in batch:  # each tries alone, and only the culprit fails
                    await self._run([job])
            elif isinstance(error, TimeoutError):
                batch[0].answer.set_exception(MojimateError("A message took too long to read."))
            else:
                batch[0].answer.set_exception(error)
        else:
            for job, answer in zip(batch, answers, strict=True):
                job.answer.set_result(answer)
        for update in updates:
            del self._crashes[update]
        self._note_in_hand([])

    def _note_in_hand(self, updates: list[int | None]) -> None:
        if path := self._crash_file:
            ids = (str(id) for id in (*self._crashes.elements(), *updates) if id is not None)
            # Overwritten in place: emptying a file first makes the file system flush it.
            with suppress(OSError), path.open("r+" if path.exists() else "w") as file:
                file.write(" ".join(ids) + " ")
                file.truncate()

    def _start(self, questions: list[Question]) -> asyncio.Future[list[Answer]]:
        """In a thread that can be abandoned: a pool's would hold up the next batch and the exit."""
        future: Future[list[Answer]] = Future()
        future.set_running_or_notify_cancel()

        def work() -> None:
            try:
                future.set_result(self._work(questions))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=work, name="mojimate-model", daemon=True).start()
        return asyncio.wrap_future(future)
