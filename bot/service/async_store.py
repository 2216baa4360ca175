"""The store as the event loop uses it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from time import monotonic
from typing import TypeVar

from ...storage import StorageBusyError, StorageError, Store
from ..logs import log
from .records import CALLER, Caller

# How long a suggestion waits for another program's write before it goes out unrecorded.
QUICK_PAUSES_SECONDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4)
# So long does a deferred write wait for a transaction to share.
DEFER_SECONDS = 2
COMPLAINT_INTERVAL_SECONDS = 60

Result = TypeVar("Result")


class AsyncStore:
    """Each call is within one transaction, whatever its function does with the store."""

    def __init__(self, store: Store, on_failure: Callable[[StorageError], None]) -> None:
        self._store, self._on_failure = store, on_failure
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="mojimate-writer")
        self._next_complaint = 0.0
        self._gathered: list[Callable[[], object]] = []
        self._recording: asyncio.Task[bool] | None = None
        self._deferred: list[Callable[[], object]] = []
        self._timer: asyncio.TimerHandle | None = None

    async def read(self, function: Callable[[], Result]) -> Result:
        def transaction() -> Result:
            with self._store.database.reading():
                return function()

        if self._store.database.is_local:
            return transaction()  # it waits for no lock, and a thread would cost more than it does
        return await asyncio.to_thread(transaction)

    async def read_if_possible(self, function: Callable[[], Result]) -> Result | None:
        try:
            return await self.read(function)
        except StorageError as error:
            self._complain(error)
            return None

    async def commit(self, function: Callable[[], Result]) -> Result:
        """Once this returns, the change is on the disk and the person may be thanked."""
        caller = CALLER.get()
        try:
            result = await self._write(
                self._store.database.careful, self._with_receipt(function, caller)
            )
        except StorageError as error:
            self._on_failure(error)
            raise
        if caller:
            caller.receipt = None
        return result

    async def record(self, function: Callable[[], None], *, is_effect: bool = True) -> bool:
        """A quick write that the conversation can do without; False if it failed.

        Those that gather while one transaction is under way share the next.
        """
        caller = CALLER.get() if is_effect else None
        saved = await asyncio.shield(self._gather(self._with_receipt(function, caller)))
        if caller and saved:
            caller.receipt = None
        return saved

    def defer(self, function: Callable[[], None]) -> None:
        """A write that can wait for the next ``record``, which under load is never far off."""
        self._deferred.append(function)
        if self._timer is None:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(DEFER_SECONDS, self._gather, lambda: None)

    async def flush(self) -> None:
        if self._deferred:
            await self._gather(lambda: None)
        elif self._recording:
            await self._recording

    def close(self) -> None:
        self._writer.shutdown()
        self._store.close()

    def _gather(self, write: Callable[[], object]) -> asyncio.Task[bool]:
        if not self._gathered or self._recording is None:
            self._recording = asyncio.create_task(self._record_gathered(self._recording))
        if self._timer:
            self._timer.cancel()
        self._gathered += [*self._deferred, write]
        self._deferred, self._timer = [], None
        return self._recording

    def _complain(self, error: StorageError) -> None:
        if monotonic() >= self._next_complaint:
            self._next_complaint = monotonic() + COMPLAINT_INTERVAL_SECONDS
            log.warning("%s Suggestions go on without it.", error)

    async def _record_gathered(self, earlier: asyncio.Task[bool] | None) -> bool:
        if earlier:
            await asyncio.wait([earlier])
        writes, self._gathered = self._gathered, []
        pauses = iter(QUICK_PAUSES_SECONDS)
        while True:
            try:
                await self._write(self._store.database.quick, lambda: [one() for one in writes])
                return True
            except StorageError as error:
                if not isinstance(error, StorageBusyError) or not (pause := next(pauses, None)):
                    self._complain(error)
                    if not isinstance(error, StorageBusyError):  # that is a moment's wait
                        self._on_failure(error)
                    return False
                await asyncio.sleep(pause)

    def _with_receipt(
        self, function: Callable[[], Result], caller: Caller | None
    ) -> Callable[[], Result]:
        """An update's effect and its receipt are stored together, so a crash cannot part them."""

        def write() -> Result:
            if caller and caller.receipt is not None:
                self._store.receipts.add(caller.receipt)
            return function()

        return write

    async def _write(
        self, transaction: Callable[[], AbstractContextManager[object]], write: Callable[[], Result]
    ) -> Result:
        def run() -> Result:
            with transaction():
                return write()

        return await asyncio.get_running_loop().run_in_executor(self._writer, run)
