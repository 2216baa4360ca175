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

    async def read(self, function: Callable[[], Result]) -> Result:
        def transaction() -> Result:
            with self._store.database.reading():
                return function()

        if self._store.database.is_local:
            return transaction()  # it waits for no lock, and a thread would cost more than it does
        return await asyncio.to_thread(transaction)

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
        if not self._gathered or self._recording is None:
            self._recording = asyncio.create_task(self._record_gathered(self._recording))
        self._gathered.append(self._with_receipt(function, caller))
        saved = await asyncio.shield(self._recording)
        if caller and saved:
            caller.receipt = None
        return saved

    def complain(self, error: StorageError) -> None:
        if monotonic() >= self._next_complaint:
            self._next_complaint = monotonic() + COMPLAINT_INTERVAL_SECONDS
            log.warning("%s Suggestions go on without it.", error)

    def close(self) -> None:
        self._writer.shutdown()
        self._store.close()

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
                    self.complain(error)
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
