"""The store as the event loop uses it, and what is kept in memory only."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import ParamSpec, TypeVar

from ..storage import ASK_LIFETIME, Ask, Group, StorageBusyError, StorageError, Store, now
from .latest import Latest
from .logs import log

MAX_ASKS_IN_MEMORY = 2000
MAX_RECEIPTS_IN_MEMORY = 5000
MAX_GROUPS_IN_MEMORY = 2000
# How long a suggestion waits for another writer before it goes out unrecorded.
QUICK_PAUSES_SECONDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
COMPLAINT_INTERVAL_SECONDS = 60

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Keeper:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="mojimate-writer")
        # Asks whose text may not be on the disk, or could not be put there.
        self._asks: Latest[tuple[int, int], Ask] = Latest(MAX_ASKS_IN_MEMORY)
        self._receipts: Latest[int, None] = Latest(MAX_RECEIPTS_IN_MEMORY)
        self._groups: Latest[int, Group] = Latest(MAX_GROUPS_IN_MEMORY)
        self._next_complaint = 0.0

    async def commit(
        self, write: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Run a careful transaction. Once this returns, the person may be thanked."""
        call = partial(write, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._writer, call)

    async def quickly(
        self, call: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Run a quick transaction, trying again for a moment while the database is busy."""
        pauses = iter(QUICK_PAUSES_SECONDS)
        while True:
            try:
                if self.store.database.is_local:
                    # It waits for no lock, and takes less time than handing it to a thread would.
                    return call(*args, **kwargs)
                return await asyncio.to_thread(call, *args, **kwargs)
            except StorageError as error:
                pause = next(pauses, None)
                if pause is None or not isinstance(error, StorageBusyError):
                    self._complain(error)
                    raise
                await asyncio.sleep(pause)

    async def was_answered(self, receipt: int | None) -> bool:
        if receipt is None or receipt in self._receipts:
            return receipt is not None
        try:
            return await self.quickly(self.store.asks.is_claimed, receipt)
        except StorageError:
            return False

    async def mark_answered(self, receipt: int) -> None:
        try:
            await self.quickly(self.store.asks.claim, receipt)
        except StorageError:
            self._receipts[receipt] = None

    async def keep(self, ask: Ask, receipt: int | None = None, *, shown: bool = False) -> bool:
        """Remember an ask, in memory if the database fails. False for a redelivered update."""
        if receipt in self._receipts:
            return False
        try:
            if not await self.quickly(self.store.asks.add, ask, receipt, shown=shown):
                return False
            if ask.is_own:
                self._asks.pop((ask.chat, ask.message), None)
                return True
        except StorageError:
            if receipt is not None:
                self._receipts[receipt] = None
        self._asks[ask.chat, ask.message] = ask
        return True

    async def note_reply(self, ask: Ask, reply: int) -> None:
        in_memory = (ask.chat, ask.message) in self._asks
        try:
            await self.quickly(self.store.asks.set_reply, ask, reply)
        except StorageError:
            in_memory = True
        if in_memory:
            self._asks[ask.chat, ask.message] = replace(ask, reply=reply)

    async def ask_in(self, chat: int, message: int) -> Ask | None:
        stored = partial(self.store.asks.get, chat, message)
        return await self._find(chat, stored, lambda ask: ask.message == message)

    async def ask_answered_by(self, chat: int, reply: int) -> Ask | None:
        stored = partial(self.store.asks.answered_by, chat, reply)
        return await self._find(chat, stored, lambda ask: ask.reply == reply)

    async def ask_about(self, chat: int, source: int, asker: int) -> Ask | None:
        stored = partial(self.store.asks.about, chat, source, asker)
        return await self._find(
            chat, stored, lambda ask: (ask.source, ask.asker) == (source, asker)
        )

    async def last_ask(self, chat: int, thread: int, asker: int) -> Ask | None:
        stored = partial(self.store.asks.last, chat, thread, asker)
        return await self._find(
            chat, stored, lambda ask: (ask.thread, ask.asker) == (thread, asker)
        )

    async def forget(self, person: int) -> None:
        await self.commit(self.store.people.forget, person)
        for key in [key for key, ask in self._asks.items() if person in (ask.asker, ask.author)]:
            del self._asks[key]

    async def group(self, chat: int) -> Group:
        """Every overheard message needs this, and only this process changes it."""
        if chat in self._groups:
            return self._groups[chat]
        group = await self.quickly(self.store.groups.get, chat)
        self._groups[chat] = self._groups.get(chat, group)  # an admin may have been quicker
        return self._groups[chat]

    async def change_group(self, chat: int, edit: Callable[[Group], Group]) -> Group:
        group = self._groups[chat] = await self.commit(self.store.groups.change, chat, edit)
        return group

    async def move_group(self, old: int, new: int) -> None:
        with suppress(StorageError):  # Telegram says it again with the next message to the old id
            await self.commit(self.store.groups.move, old, new)
        self._groups.pop(old, None)
        self._groups.pop(new, None)

    def close(self) -> None:
        self._writer.shutdown()
        self.store.close()

    async def _find(
        self, chat: int, stored: Callable[[], Ask | None], matches: Callable[[Ask], bool]
    ) -> Ask | None:
        oldest = now() - ASK_LIFETIME
        found = [
            ask
            for ask in self._asks.values()
            if ask.chat == chat and matches(ask) and ask.created > oldest
        ]
        try:
            found += filter(None, [await self.quickly(stored)])
        except StorageError:
            if not found:
                raise
        # Of two copies of one ask this takes the first: the one in memory, which has the text.
        return max(found, key=lambda ask: ask.message, default=None)

    def _complain(self, error: StorageError) -> None:
        if monotonic() >= self._next_complaint:
            self._next_complaint = monotonic() + COMPLAINT_INTERVAL_SECONDS
            log.warning("%s Suggestions go on without it.", error)
