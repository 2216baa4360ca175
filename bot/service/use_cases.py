"""Suggest, correct, pick, undo, consent and forget."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self

from ...classifiers import (
    Label,
    MojimateError,
    Status,
    Suggestion,
    Version,
    base_emoji,
    parse_label,
)
from ...storage import Ask, Feedback, StorageError, Via, Way
from ..alerts import Alerts
from ..data_folder import hold_bot_lock, open_store
from ..maintenance.housekeeping import Housekeeping
from ..maintenance.lessons import Lessons
from ..metrics import Metrics
from ..settings import Settings
from ..unicode import storable
from .answering import answer_all, recall, wording
from .async_store import AsyncStore
from .batcher import Batcher
from .groups import GroupState, Topic
from .recent_asks import RecentAsks
from .records import CALLER, Answer, Caller, Decorating, Question, RepeatedUpdateError

MAX_LABEL_EMOJI = 5
MAX_LABEL_LENGTH = 200
UNREADABLE = (Status.EMPTY, Status.NO_WORDS, Status.UNSUPPORTED)
# Part of a pick's subject, which must come out the same when an update is delivered again.
NO_TIME = datetime.fromtimestamp(0, UTC)


def usable_label(text: str) -> Label | None:
    if len(text) > MAX_LABEL_LENGTH:
        return None
    label = parse_label(text)
    usable = (label.emoji or label.mood) and len(label.emoji) <= MAX_LABEL_EMOJI
    return label if usable and not label.unknown else None


def loose_ask(person: int, answer: Answer, occasion: int = 0, *, own: bool = False) -> Ask:
    """An ask outside any chat, never stored: an inline query, or a call from a host."""
    fields: dict[str, Any] = {**answer.ask_fields(), "language": "", "created": NO_TIME}
    return Ask(person, occasion, occasion, 0, person, person if own else None, **fields)


class Service:
    """Mojimate without a chat framework: ``async with Service.open() as moji``."""

    def __init__(self, settings: Settings, *, exclusive: bool = True) -> None:
        self.settings, self.alerts, self.metrics = settings, Alerts(), Metrics()
        with ExitStack() as opened:
            if exclusive:
                opened.callback(hold_bot_lock(settings).release)
            self.store = open_store(settings)
            self._database = AsyncStore(self.store, self._report_failed_write)
            opened.callback(self._database.close)
            self.asks = RecentAsks(self.store, self._database)
            self.groups = GroupState(self.store, self._database)
            self.suggester = settings.load_suggester()
            self.lessons = Lessons(self.store, settings.versions)
            self.housekeeping = Housekeeping(
                settings, self.store, self.lessons, self.suggester, self.alerts, self.metrics
            )
            opened.callback(self.housekeeping.close)
            self._opened = opened.pop_all()
        crash_file = settings.data_dir / "in-hand" if exclusive else None
        self._batcher = Batcher(partial(answer_all, self.store, self.suggester), crash_file)

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings | None = None) -> AsyncIterator[Self]:
        service = await asyncio.to_thread(cls, settings or Settings.load())
        try:
            yield service
        finally:
            await service.close()

    async def close(self) -> None:
        self.alerts.listen(None)
        self.asks.close()
        await self._database.flush()
        await asyncio.to_thread(self._opened.close)

    async def suggest(
        self,
        text: str,
        user_id: int | None = None,
        chat_id: int | None = None,
        context: str | None = None,
    ) -> Suggestion:
        """Suggest emoji, with that user's and that group's memory. Stores nothing."""
        return (await self.answer(Question(Caller(user_id), text, chat_id, context))).suggestion

    async def decorate(
        self,
        text: str,
        user_id: int | None = None,
        chat_id: int | None = None,
        context: str | None = None,
    ) -> str:
        """The whole text, with emoji where a person would put them. Stores nothing."""
        question = Question(Caller(user_id), text, chat_id, context, decorating=Decorating())
        answer = await self.answer(question)
        assert answer.decoration is not None
        return answer.decoration.decorated

    async def feedback(self, text: str, label: str, user_id: int, *, own: bool = True) -> Feedback:
        """Store a user's correction. Pass ``own=False`` unless they wrote the text themselves."""
        parsed = usable_label(storable(label))
        if parsed is None:
            raise MojimateError("A label is up to five emoji, a mood, or both: 'negative 😭'.")
        answer = await self.answer(Question(Caller(user_id), text))
        if answer.suggestion.status in UNREADABLE:
            raise MojimateError("The text has no words that Mojimate can learn from.")
        return await self.correct(user_id, loose_ask(user_id, answer, own=own), answer, parsed)

    async def undo(
        self, user_id: int, row_id: int | None = None, *, wait: bool = True
    ) -> Feedback | None:
        """Take back a correction or a pick, by default their latest, from every version too.

        Without ``wait``, here and below, only the rows are changed: ``finish_erasing`` is next.
        """
        row = await self._database.commit(lambda: self.store.feedback.undo(user_id, row_id))
        if wait:
            await self.finish_erasing()
        return row

    async def set_consent(self, user_id: int, share: bool, *, wait: bool = True) -> None:
        """Whether their feedback, earlier and later, may serve everyone."""
        await self._database.commit(lambda: self.store.people.set_consent(user_id, share))
        if wait:
            await self.finish_erasing()

    async def forget(self, user_id: int, *, wait: bool = True) -> None:
        """Erase a user, as ``/forget`` does."""
        await self._database.commit(lambda: self.store.people.forget(user_id))
        self.asks.forget(user_id)
        self.groups.forget(user_id)
        if wait:
            await self.finish_erasing()

    async def finish_erasing(self) -> bool:
        """Clear versions and files of what was taken back; False if some of that must wait."""
        return await asyncio.wrap_future(self.housekeeping.erase_soon())

    async def load(self, caller: Caller, chat: int = 0, **ask_fields: int) -> Ask | None:
        """Read the caller's receipt and settings, and the ask that has these fields, in one go."""

        def read_both() -> Ask | None:
            recall(self.store, caller)
            return self.store.asks.latest(chat, **ask_fields) if ask_fields else None

        stored = await self._database.read_if_possible(read_both)
        if caller.repeated:
            raise RepeatedUpdateError
        return self.asks.complete(stored, chat, **ask_fields) if ask_fields else None

    async def answer(self, question: Question) -> Answer:
        text, context = storable(question.text), question.context and storable(question.context)
        question = replace(question, text=text, context=context)
        if question.chat is not None and question.chat < 0:
            with suppress(StorageError):
                question = replace(question, group=await self.groups.get(question.chat))
        answer = await self._batcher.run(question)
        if question.caller.repeated:
            raise RepeatedUpdateError
        return answer

    async def answer_in_group(self, question: Question, topic: Topic, told: datetime) -> Answer:
        """Grave news keeps its topic sober for a while, whatever replies to what."""
        await self.groups.note_presence(topic[0], told)
        # Soberness is left out at first, or it would count as grave news and never end.
        answer = await self.answer(question)
        if (answer.decoration or answer.suggestion).grave or answer.suggestion.self_harm:
            await self.groups.note_grave_news(topic, told)
        elif self.groups.is_sober(topic):
            return await self.answer(replace(question, sober=True))
        return answer

    async def count(self, way: Way, answer: Answer, asker: int | None) -> None:
        """For ``/stats``: a suggestion that is not kept as an ask."""
        count = partial(self.store.statistics.count, way, answer.version, asker)
        await self._database.record(count, is_effect=False)

    async def correct(
        self, person: int, ask: Ask, answer: Answer, label: Label, *, asks_consent: bool = False
    ) -> Feedback:
        emoji = tuple(dict.fromkeys(map(base_emoji, label.emoji)))
        text = answer.suggestion.text if ask.author == person else None
        row = _row(person, wording(person, answer.key), Via.CORRECTION, text, emoji, ask)
        instead_of = ask.subject if emoji else None
        row = await self._add(replace(row, mood=label.mood), instead_of, asks_consent)
        self.metrics.corrections.inc()
        return row

    async def pick(
        self, person: int, ask: Ask, emoji: str, via: Via, *, asks_consent: bool = False
    ) -> Feedback:
        """The store drops the text as well, unless the person shares."""
        text = ask.text if ask.is_own and ask.author == person else None
        row = _row(person, ask.subject, via, text, (base_emoji(emoji),), ask)
        return await self._add(row, None, asks_consent)

    async def has_feedback_since(self, person: int, moment: datetime) -> bool:
        return await self._database.read(lambda: self.store.feedback.has_since(person, moment))

    async def unpick(self, person: int, ask: Ask, via: Via) -> None:
        await self._database.commit(lambda: self.store.feedback.remove(person, ask.subject, via))

    async def ask_consent_again(self, person: int) -> None:
        await self._database.record(lambda: self.store.people.ask_again(person))

    async def edit_setting(self, person: int, name: str, edit: Callable[[Any], Any]) -> None:
        await self._database.commit(lambda: self.store.people.edit(person, name, edit))

    async def drop_packs(self, person: int, names: Collection[str]) -> None:
        await self._database.record(lambda: self.store.people.drop_packs(person, names))

    async def export(self, person: int) -> dict[str, object]:
        def read_all() -> dict[str, object]:
            settings = asdict(self.store.people.recall(person)[0])
            del settings["is_stored"]
            return {
                "settings": settings,
                "active_in_weeks": self.store.statistics.weeks_of(person),
                "feedback": [asdict(row) for row in self.store.feedback.of(person, replaced=True)],
                "recent_messages": [asdict(ask) for ask in self.store.asks.of(person)],
            }

        return await asyncio.to_thread(read_all)

    async def rollback(self) -> Version | None:
        await self.store_receipt()  # first, since the versions are in no transaction
        version = await asyncio.to_thread(self.settings.versions.rollback)
        self.housekeeping.erase_soon()  # which starts the rebuild, if that version needs one
        return version

    async def store_receipt(self) -> None:
        """For an update that has written nothing else."""
        if (caller := CALLER.get()) and caller.receipt is not None:
            await self._database.record(lambda: None)

    async def _add(self, row: Feedback, instead_of: int | None, asks_consent: bool) -> Feedback:
        def add() -> Feedback:
            if asks_consent:
                self.store.people.change(row.person, asked_to_share=True)
            return self.store.feedback.add(row, instead_of=instead_of)

        return await self._database.commit(add)

    def _report_failed_write(self, error: StorageError) -> None:
        self.metrics.errors.labels("database").inc()
        self.alerts.tell_once("alert_database", reason=str(error))


def _row(
    person: int, subject: int, via: Via, text: str | None, emoji: tuple[str, ...], ask: Ask
) -> Feedback:
    return Feedback(
        person, subject, via, text, emoji, None, ask.situation, ask.emoji, ask.mood, ask.version
    )
