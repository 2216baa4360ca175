"""Recent suggestions: in the database, and the latest in memory too, with what it may not hold."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from cachetools import TTLCache

from ...storage import ASK_LIFETIME, Ask, Store, Way, now
from .async_store import AsyncStore
from .records import Answer

MAX_IN_MEMORY = 2000
SWEEP_INTERVAL = timedelta(minutes=1)


class RecentAsks:
    def __init__(self, store: Store, database: AsyncStore) -> None:
        self._asks, self._count, self._database = store.asks, store.statistics.count, database
        self._latest: dict[tuple[int, int], tuple[Ask, Answer]] = {}  # by chat and message
        self._sweeping: asyncio.TimerHandle | None = None
        # Texts with their emoji and formatting, by the person and the query that will fetch them.
        self.results: TTLCache[tuple[int, str], tuple[str, list[dict[str, Any]]]]
        self.results = TTLCache(MAX_IN_MEMORY, ASK_LIFETIME.total_seconds())

    async def keep(self, ask: Ask, answer: Answer, *, shown: Way | None = None) -> None:
        def add() -> None:
            self._asks.add(ask)
            if shown:
                self._count(shown, ask.version, ask.asker)

        if earlier := self._latest.get((ask.chat, ask.message)):
            ask = replace(ask, reply=earlier[0].reply)  # it may have been sent during an edit
        self._latest[ask.chat, ask.message] = ask, answer
        if len(self._latest) > MAX_IN_MEMORY:
            del self._latest[next(iter(self._latest))]
        if self._sweeping is None:
            self._sweep()
        await self._database.record(add)

    def note_reply(self, ask: Ask, reply: int) -> None:
        if kept := self._latest.get((ask.chat, ask.message)):
            self._latest[ask.chat, ask.message] = replace(kept[0], reply=reply), kept[1]
        self._database.defer(partial(self._asks.set_reply, ask, reply))

    async def find(self, chat: int, **fields: int) -> Ask | None:
        stored = await self._database.read_if_possible(partial(self._asks.latest, chat, **fields))
        return self.complete(stored, chat, **fields)

    async def about(self, chat: int, source: int) -> list[Ask]:
        stored = await self._database.read_if_possible(partial(self._asks.about, chat, source))
        found = [*(stored or ()), *self._in_memory(chat, source=source)]
        return list({ask.message: ask for ask in found}.values())

    def complete(self, stored: Ask | None, chat: int, /, **fields: int) -> Ask | None:
        """The newest ask with these fields. Memory's copy comes first, since it has the text."""
        found = self._in_memory(chat, **fields)
        return max(filter(None, [*found, stored]), key=lambda ask: ask.message, default=None)

    def _in_memory(self, chat: int, /, **fields: int) -> list[Ask]:
        return [
            ask
            for ask, _ in self._latest.values()
            if ask.chat == chat
            and all(getattr(ask, name) == value for name, value in fields.items())
            and ask.created > now() - ASK_LIFETIME
        ]

    def answer_to(self, ask: Ask) -> Answer | None:
        kept = self._latest.get((ask.chat, ask.message))
        return kept[1] if kept else None

    def forget(self, person: int) -> None:
        for query in [query for query in self.results if query[0] == person]:
            del self.results[query]
        for key, (ask, _) in list(self._latest.items()):
            if person in (ask.asker, ask.author):
                del self._latest[key]

    def _sweep(self) -> None:
        """By the clock, since a quiet bot must let go of old texts too."""
        oldest = now() + SWEEP_INTERVAL - ASK_LIFETIME
        self._latest = {key: kept for key, kept in self._latest.items() if kept[0].created > oldest}
        self.results.expire()
        loop = asyncio.get_running_loop()
        self._sweeping = loop.call_later(SWEEP_INTERVAL.total_seconds(), self._sweep)

    def close(self) -> None:
        if self._sweeping:
            self._sweeping.cancel()
