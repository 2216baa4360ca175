"""What is known of each group: its settings, the bot's reactions, and where the mood is sober."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from time import monotonic

from cachetools import LRUCache

from ...storage import SOBER_TIME, Group, Mode, StorageError, Store, now
from .async_store import AsyncStore

MAX_IN_MEMORY = 2000
DEFAULT_COOLDOWN_SECONDS = {Mode.OFF: 0, Mode.REACT: 60, Mode.SUGGEST: 300}

Topic = tuple[int, int]  # chat and thread


def cooldown_of(group: Group) -> int:
    return DEFAULT_COOLDOWN_SECONDS[group.mode] if group.cooldown is None else group.cooldown


class GroupState:
    def __init__(self, store: Store, database: AsyncStore) -> None:
        self._stored, self._database = store.groups, database
        self._groups: LRUCache[int, Group] = LRUCache(MAX_IN_MEMORY)
        self._last_spoke: LRUCache[int, float] = LRUCache(MAX_IN_MEMORY)
        self._grave_news: LRUCache[Topic, datetime] = LRUCache(MAX_IN_MEMORY)
        self._grave_news.update(store.groups.grave_news())

    async def get(self, chat: int) -> Group:
        """Every overheard message needs this, and only this process changes it."""
        if chat in self._groups:
            return self._groups[chat]
        group = await self._database.read(lambda: self._stored.get(chat))
        return self._groups.setdefault(chat, group)  # an admin may have been quicker

    async def change(self, chat: int, edit: Callable[[Group], Group]) -> Group:
        self._groups[chat] = await self._database.commit(lambda: self._stored.change(chat, edit))
        return self._groups[chat]

    async def move(self, old: int, new: int) -> None:
        with suppress(StorageError):  # Telegram says it again with the next message to the old id
            await self._database.commit(lambda: self._stored.move(old, new))
        self._groups.pop(old, None)
        self._groups.pop(new, None)

    def start_cooldown(self, group: Group) -> bool:
        """False if one is running, and the bot may not speak unasked."""
        last = self._last_spoke.get(group.id)
        if last is not None and monotonic() - last < cooldown_of(group):
            return False
        self._last_spoke[group.id] = monotonic()
        return True

    async def reaction(self, chat: int, message: int) -> str | None:
        return await self._database.read(lambda: self._stored.reaction(chat, message))

    async def note_reaction(self, chat: int, message: int, emoji: str | None) -> None:
        await self._database.record(lambda: self._stored.set_reaction(chat, message, emoji))

    def is_sober(self, topic: Topic) -> bool:
        return topic in self._grave_news and now() - self._grave_news[topic] < SOBER_TIME

    async def note_grave_news(self, topic: Topic, told: datetime) -> None:
        latest = self._grave_news[topic] = max(told, self._grave_news.get(topic, told))
        await self._database.record(
            lambda: self._stored.note_grave_news(*topic, latest), is_effect=False
        )
