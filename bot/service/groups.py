"""What is known of each group: its settings, the bot's reactions, and where the mood is sober."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from cachetools import LRUCache

from ...classifiers import Status, Suggestion
from ...storage import SOBER_TIME, Group, Mode, MoodDay, StorageError, Store, now
from ...storage.moods import FEWEST_PEOPLE
from .answering import wording
from .async_store import AsyncStore
from .unasked import Pace

MAX_IN_MEMORY = 2000
MAX_CORRECTIONS = 200
DEFAULT_COOLDOWN_SECONDS = {Mode.OFF: 0, Mode.REACT: 60, Mode.SUGGEST: 300}

Topic = tuple[int, int]  # chat and thread


def cooldown_of(group: Group) -> int:
    return DEFAULT_COOLDOWN_SECONDS[group.mode] if group.cooldown is None else group.cooldown


@dataclass(eq=False)
class Trail:
    """What an admin's correction replaced, for Undo. In memory only: a group's row names nobody."""

    person: int | None
    row: int | None  # their own correction, which came with it
    chat: int
    message: int
    reaction: str | None
    subject: str = ""
    correction: str | None = None
    created: datetime = field(default_factory=now)

    def is_on(self, chat: int, message: int) -> bool:
        return (self.chat, self.message) == (chat, message)


class GroupState:
    def __init__(self, store: Store, database: AsyncStore) -> None:
        self._stored, self._moods, self._database = store.groups, store.moods, database
        self._groups: LRUCache[int, Group] = LRUCache(MAX_IN_MEMORY)
        self._paces: LRUCache[int, Pace] = LRUCache(MAX_IN_MEMORY)
        # In memory only, so after a restart they are counted anew.
        self._writers: LRUCache[tuple[int, date], set[int]] = LRUCache(MAX_IN_MEMORY)
        self._grave_news: LRUCache[Topic, datetime] = LRUCache(MAX_IN_MEMORY)
        self.trails: deque[Trail] = deque(maxlen=MAX_IN_MEMORY)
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

    async def set_removed(self, chat: int, when: datetime | None) -> None:
        await self._database.commit(lambda: self._stored.set_removed(chat, when))
        self._groups.pop(chat, None)

    async def note_presence(self, chat: int, when: datetime) -> None:
        """Telegram keeps the news of the bot's return for only a day."""
        with suppress(StorageError):
            removed = (await self.get(chat)).removed
            if removed and when > removed:
                await self.set_removed(chat, None)

    async def correct(self, chat: int, key: str, reaction: str | None, trail: Trail) -> None:
        trail.subject = str(wording(chat, key))
        trail.correction = (await self.get(chat)).corrections.get(trail.subject)
        await self._set_correction(chat, trail.subject, reaction or "")
        self.trails.append(trail)

    async def undo(self, trail: Trail) -> bool:
        """False if a later correction has taken over its message, whose reaction then stays."""
        later = list(self.trails)[self.trails.index(trail) + 1 :]
        if heir := next((one for one in later if one.subject == trail.subject), None):
            heir.correction = trail.correction
        else:
            await self._set_correction(trail.chat, trail.subject, trail.correction)
        self.trails.remove(trail)
        if heir := next((one for one in later if one.is_on(trail.chat, trail.message)), None):
            heir.reaction = trail.reaction
        return heir is None

    async def _set_correction(self, chat: int, subject: str, reaction: str | None) -> None:
        def edit(group: Group) -> Group:
            pairs = [pair for pair in group.corrections.items() if pair[0] != subject]
            pairs += [] if reaction is None else [(subject, reaction)]
            return replace(group, corrections=dict(pairs[-MAX_CORRECTIONS:]))

        await self.change(chat, edit)

    def forget(self, person: int) -> None:
        for trail in self.trails:
            if trail.person == person:
                trail.person = trail.row = None

    def note_edit(self, chat: int, message: int) -> None:
        """Undo must not bring back a reaction that was given to other words."""
        for trail in self.trails:
            if trail.is_on(chat, message):
                trail.reaction = None

    def pace(self, group: Group) -> Pace:
        return self._paces.setdefault(group.id, Pace())

    async def count_mood(self, chat: int, person: int, day: date, said: Suggestion) -> None:
        if said.status not in (Status.SURE, Status.UNSURE) or said.advert:
            return
        writers = self._writers.setdefault((chat, day), set())
        if len(writers) < FEWEST_PEOPLE:
            writers.add(person)
        felt = [one.emoji for one in said.emoji if one.source == "situation"]
        feeling = felt[0] if felt and said.status is Status.SURE and not said.routine else ""
        mood, people = said.sentiment.label, len(writers)
        await self._database.record(lambda: self._moods.count(chat, day, mood, feeling, people))

    async def moods(self, chat: int, first: date) -> dict[date, MoodDay]:
        return await self._database.read(lambda: self._moods.since(chat, first))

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
