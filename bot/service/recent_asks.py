"""Recent suggestions: in the database, and in memory what may not or could not be put there."""

from dataclasses import replace
from typing import Any

from cachetools import FIFOCache, TTLCache

from ...storage import ASK_LIFETIME, Ask, StorageError, Store, Way, now
from .async_store import AsyncStore
from .records import Answer

MAX_IN_MEMORY = 2000

Key = tuple[int, int]  # chat and message


class RecentAsks:
    def __init__(self, store: Store, database: AsyncStore) -> None:
        self._asks, self._count, self._database = store.asks, store.statistics.count, database
        self._whole: TTLCache[Key, tuple[Ask, Answer]]
        self._whole = TTLCache(MAX_IN_MEMORY, ASK_LIFETIME.total_seconds())
        self._unsaved: FIFOCache[Key, Ask] = FIFOCache(MAX_IN_MEMORY)
        # Texts with their emoji and formatting, by the person and the query that will fetch them.
        self.results: TTLCache[tuple[int, str], tuple[str, list[dict[str, Any]]]]
        self.results = TTLCache(MAX_IN_MEMORY, ASK_LIFETIME.total_seconds())

    async def keep(self, ask: Ask, answer: Answer, *, shown: Way | None = None) -> None:
        def add() -> None:
            self._asks.add(ask)
            if shown:
                self._count(shown, ask.version, ask.asker)

        key = ask.chat, ask.message
        self._whole[key] = ask, answer
        if await self._database.record(add):
            self._unsaved.pop(key, None)
        else:
            self._unsaved[key] = ask

    async def note_reply(self, ask: Ask, reply: int) -> None:
        key = ask.chat, ask.message
        saved = await self._database.record(lambda: self._asks.set_reply(ask, reply))
        if key in self._whole and (key in self._unsaved or not saved):
            self._unsaved[key] = replace(self._whole[key][0], reply=reply)

    async def find(self, chat: int, **fields: int) -> Ask | None:
        try:
            stored = await self._database.read(lambda: self._asks.latest(chat, **fields))
        except StorageError:
            stored = None
        return self.complete(stored, chat, **fields)

    def complete(self, stored: Ask | None, chat: int, /, **fields: int) -> Ask | None:
        """What the database found, or a newer ask that it lacks, with the text that it omits."""
        found = [
            ask
            for ask in self._unsaved.values()
            if ask.chat == chat
            and all(getattr(ask, name) == value for name, value in fields.items())
            and ask.created > now() - ASK_LIFETIME
        ]
        ask = max(filter(None, [*found, stored]), key=lambda ask: ask.message, default=None)
        if ask and (whole := self._whole.get((chat, ask.message))):
            return replace(whole[0], reply=ask.reply)
        return ask

    def answer_to(self, ask: Ask) -> Answer | None:
        whole = self._whole.get((ask.chat, ask.message))
        return whole[1] if whole else None

    def context_of(self, ask: Ask) -> str | None:
        answer = self.answer_to(ask)
        return answer.context if answer else None

    def forget(self, person: int) -> None:
        for query in [query for query in self.results if query[0] == person]:
            del self.results[query]
        for key, (ask, _) in list(self._whole.items()):
            if person in (ask.asker, ask.author):
                del self._whole[key]
        for key, ask in list(self._unsaved.items()):
            if person in (ask.asker, ask.author):
                del self._unsaved[key]
