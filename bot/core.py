"""What the handlers and the plugin's handle share."""

import asyncio
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from ..classifiers import Doc, Memory, Suggestion, base_emoji, read
from ..classifiers.ranking.selection import compose
from ..classifiers.text.doc import key_of
from ..storage import Ask, Correction, Feedback, Group, Person, StorageError, Via, fingerprint
from .batches import Batches
from .caretaker import Caretaker
from .courier import Courier
from .data_folder import hold_bot_lock, open_store
from .keeper import Keeper
from .lanes import AnyApplication, Lanes
from .manners import Manners
from .pacing import Pacer
from .retraining import Retrainer
from .settings import Settings

# Part of a pick's subject, which must come out the same when an update is delivered again.
NO_TIME = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True)
class Features:
    """What is switched on, besides the commands and their buttons."""

    private_text: bool
    inline: bool
    groups: bool
    alone: bool


def wording(person: int, message: Doc) -> int:
    """Finds a person's correction of a text again, and differs from one person to the next."""
    return fingerprint(person, key_of(message) or message.text)


class Core:
    def __init__(
        self,
        application: AnyApplication,
        settings: Settings,
        features: Features,
        names: Mapping[str, str],
        *,
        exclusive: bool,
    ) -> None:
        self.settings = settings
        self.features = features
        self.names = names
        self.bot = application.bot
        with ExitStack() as opened:
            if exclusive:
                opened.callback(hold_bot_lock(settings).release)
            self.store = open_store(settings)
            self.keeper = Keeper(self.store)
            opened.callback(self.keeper.close)
            self.suggester = settings.load_suggester()
            self.retrainer = Retrainer(settings)
            self.caretaker = Caretaker(settings, self.store, self.retrainer)
            opened.callback(self.caretaker.close)
            self._opened = opened.pop_all()
        self._batches = Batches(self.suggester)
        self.lanes = Lanes(application, throttled=settings.rate_limit)
        pacer = Pacer(enabled=settings.rate_limit)
        self.courier = Courier(self.bot, self.lanes, pacer, self.keeper.move_group)
        self.manners = Manners(self.bot, self.courier)

    async def suggest(
        self, text: str, person_id: int | None, chat: int | None = None
    ) -> tuple[Suggestion, Person | None]:
        """Suggest for a person in a chat. The person is None if anonymous or not readable now."""
        person: Person | None = None
        correction: Correction = ((), None)
        group, message = Group(0), read(text)
        with suppress(StorageError):
            if chat is not None and chat < 0:
                group = await self.keeper.group(chat)
            if person_id is not None:
                recall, subject = self.store.people.recall, wording(person_id, message)
                person, correction = await self.keeper.quickly(recall, person_id, subject)
        memory = Memory(
            emoji=correction[0],
            mood=correction[1],
            habits=person.habits if person else {},
            skin_tone=person.skin_tone if person else 0,
            taught=group.taught,
            banned=frozenset(group.banned),
        )
        found = await self._batches.find(message)
        return compose(found, memory, self.settings.max_emoji_version), person

    def summary(self, suggestion: Suggestion) -> dict[str, Any]:
        """The fields of an ``Ask`` that come from the suggestion."""
        return {
            "text": suggestion.text,
            "situation": suggestion.situation,
            "mood": suggestion.sentiment.label,
            "emoji": tuple(offer.emoji for offer in suggestion.emoji),
            "more": suggestion.more,
            "version": self.suggester.version,
        }

    def loose_ask(self, person: int, suggestion: Suggestion, occasion: int = 0) -> Ask:
        """An ask outside any chat, never stored: an inline query, or a call from the host."""
        return Ask(
            chat=person,
            message=occasion,
            source=occasion,
            thread=0,
            asker=person,
            author=person,
            language=suggestion.language or "",
            created=NO_TIME,
            **self.summary(suggestion),
        )

    async def correct(
        self, person: int, ask: Ask, text: str, emoji: tuple[str, ...], mood: str | None
    ) -> Feedback:
        emoji = tuple(dict.fromkeys(map(base_emoji, emoji)))
        own_text = text if ask.author == person else None
        row = _feedback(
            person, wording(person, read(text)), Via.CORRECTION, own_text, emoji, mood, ask
        )
        return await self.keeper.commit(
            self.store.feedback.add, row, instead_of=ask.subject if emoji else None
        )

    async def pick(self, person: int, ask: Ask, emoji: str, via: Via) -> Feedback:
        """The store drops the text as well, unless the person shares."""
        own_text = ask.text if ask.is_own and ask.author == person else None
        row = _feedback(person, ask.subject, via, own_text, (base_emoji(emoji),), None, ask)
        return await self.keeper.commit(self.store.feedback.add, row)

    async def set_consent(self, person: int, share: bool) -> None:
        if await self.keeper.commit(self.store.people.set_consent, person, share):
            await asyncio.to_thread(self.caretaker.erase)

    async def forget(self, person: int) -> bool:
        """Erase a person; False if the last traces have to wait for the caretaker."""
        await self.keeper.forget(person)
        return await asyncio.to_thread(self.caretaker.erase)

    async def close(self) -> None:
        await self.lanes.close()
        await asyncio.to_thread(self._opened.close)


def _feedback(
    person: int,
    subject: int,
    via: Via,
    text: str | None,
    emoji: tuple[str, ...],
    mood: str | None,
    ask: Ask,
) -> Feedback:
    return Feedback(
        person, subject, via, text, emoji, mood, ask.situation, ask.emoji, ask.mood, ask.version
    )
