"""One update in hand: who sent it, where, and the ways to answer."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from cachetools import FIFOCache, TTLCache
from telegram import Message, Update
from telegram.constants import CallbackQueryLimit

from ...classifiers import Amount
from ...storage import Ask, Person
from ..service import Answer, Caller, Decorating, Question, Service
from ..tasks import AnyApplication, Queues, Tasks
from ..telegram.formatting import Formatted
from ..telegram.groups import GroupRights
from ..telegram.messages import context_of, place_of, words_of
from ..telegram.outbox import MAX_MESSAGE, Keyboard, Outbox, Sending, Text
from ..telegram.rate_limit import RateLimit
from ..telegram.stickers import StickerPacks
from ..unicode import clip
from .translator import Translator, choose_language

NOTED = "✍"
FLEETING_SECONDS = 45
MAX_ALBUMS = 1000
# Inline queries come with every keystroke. Those without such a pause are one suggestion.
TYPING_PAUSE_SECONDS = 30
MAX_TYPING = 10_000

Names = Mapping[str, str]  # what each of our commands is called in this application


@dataclass(frozen=True)
class Features:
    """What is switched on, besides the commands and their buttons."""

    private_text: bool
    inline: bool
    groups: bool
    alone: bool


class Installation:
    """What all the updates of one application share."""

    def __init__(
        self, application: AnyApplication, service: Service, features: Features, names: Names
    ) -> None:
        self.bot, self.service = application.bot, service
        self.features, self.names = features, names
        self.tasks = Tasks(application)
        self.follow_ups = Queues(self.tasks)
        rate_limit = RateLimit(enabled=service.settings.rate_limit)
        self.outbox = Outbox(self.bot, self.tasks, rate_limit, service.groups.move, service.metrics)
        self.rights = GroupRights(self.bot, self.outbox)
        self.packs = StickerPacks(self.bot, self.outbox)
        self.typing_inline: TTLCache[int, None] = TTLCache(MAX_TYPING, TYPING_PAUSE_SECONDS)
        self.captioned_albums: FIFOCache[tuple[int, str | None], None] = FIFOCache(MAX_ALBUMS)

    def translator(self, caller: Caller, of_message: str | None = None) -> Translator:
        chosen = caller.person.language if caller.person else None
        return Translator(choose_language(chosen, of_message, caller.language), self.names)


def decorating(text: Formatted, amount: Amount = Amount.USUAL) -> Decorating:
    fences = len(text.text) - len(text.for_telegram()[0])
    return Decorating(amount, text.protected, MAX_MESSAGE + fences)


class Turn:
    """Nothing here waits for Telegram. What depends on its answer goes to ``afterwards``."""

    def __init__(self, installation: Installation, update: Update, caller: Caller) -> None:
        self.installation, self.update, self.caller = installation, update, caller
        self.service, self.outbox = installation.service, installation.outbox
        self.bot, self.rights = installation.bot, installation.rights
        self.features, self.tasks = installation.features, installation.tasks
        self.language: str | None = None  # of the text, or of the message whose button it is
        self._button_answered = False

    @property
    def message(self) -> Message:
        """The message that came, or the one whose button was pressed."""
        message = self.update.effective_message
        assert message is not None
        return message

    @property
    def chat(self) -> int:
        return self.message.chat_id

    @property
    def private(self) -> bool:
        return self.message.chat.type == "private"

    @property
    def in_channel(self) -> bool:
        return self.message.chat.type == "channel"

    @property
    def person_id(self) -> int | None:
        return self.caller.id

    @property
    def person(self) -> Person | None:
        return self.caller.person

    @property
    def say(self) -> Translator:
        return self.installation.translator(self.caller, self.language)

    def words_of(self, message: Message) -> str:
        return self.formatted_words_of(message).text

    def formatted_words_of(self, message: Message) -> Formatted:
        return words_of(message, self.bot.username)

    def context_of(self, message: Message) -> str | None:
        return context_of(message, self.bot.id, self.bot.username)

    async def load(self, **ask_fields: int) -> Ask | None:
        """Load the sender, and the ask in this chat that has these fields."""
        chat = self.update.effective_chat
        return await self.service.load(self.caller, chat.id if chat else 0, **ask_fields)

    async def consult(self, question: Question) -> Answer:
        """From here on, the turn speaks the text's language."""
        answer = await self.service.answer(question)
        self.language = answer.suggestion.language
        return answer

    async def answer(
        self, text: str, source: Message, *, personal: bool = True, decorated: bool = False
    ) -> Answer:
        """The suggestion for a message of this chat. It loads the sender too."""
        how = decorating(self.formatted_words_of(source)) if decorated else None
        question = Question(self.caller, text, self.chat, self.context_of(source))
        question = replace(question, personal=personal, decorating=how)
        if self.private:
            return await self.consult(question)
        topic, told = (self.chat, place_of(self.message).thread), source.edit_date or source.date
        answer = await self.service.answer_in_group(question, topic, told)
        self.language = answer.suggestion.language
        return answer

    async def recall(self, ask: Ask, text: str) -> Answer:
        """The suggestion that an ask was given, which only a restart makes it compute again."""
        if answer := self.service.asks.answer_to(ask):
            self.language = answer.suggestion.language
            return answer
        question = Question(self.caller, text, self.chat, sober=ask.sober, load=False)
        return await self.consult(question)

    def afterwards(self, job: Callable[[], Awaitable[object]]) -> None:
        """Run beside their next updates, but after what they left to do earlier in this chat."""
        chat = self.update.effective_chat
        self.installation.follow_ups.add((chat and chat.id, self.person_id), job)

    def finish_erasing(self) -> None:
        self.tasks.spawn(self.service.finish_erasing())

    def reply(
        self, text: Text, keyboard: Keyboard = None, *, asked: bool = True
    ) -> Sending[Message]:
        place, quoted = place_of(self.message), None if self.private else self.message.id
        return self.outbox.send(place, text, keyboard, reply_to=quoted, asked=asked)

    def acknowledge(self, text: str, keyboard: Keyboard = None) -> None:
        """Confirm in words in private, but with a mere reaction in a group."""

        async def in_group() -> None:
            if not await self.mark_noted():
                await self.reply_fleetingly(text, keyboard)

        if self.private:
            self.reply(text, keyboard)
        else:
            self.afterwards(in_group)

    async def mark_noted(self) -> bool:
        allowed = await self.rights.allows_reaction(self.chat, NOTED)
        return allowed and bool(await self.outbox.react(self.chat, self.message.id, NOTED))

    async def reply_fleetingly(self, text: str, keyboard: Keyboard) -> bool:
        async def take_away(message: Message) -> None:
            await self.tasks.pause(FLEETING_SECONDS)
            await self.outbox.query(message.delete)

        if sent := await self.reply(text, keyboard, asked=not self.in_channel):
            self.tasks.spawn(take_away(sent))
        return sent is not None

    def edit(self, text: Text, keyboard: Keyboard = None) -> Sending[bool]:
        """Change the message whose button was pressed."""
        return self.outbox.edit(self.chat, self.message.id, text, keyboard)

    def toast(self, text: str | None = None, *, alert: bool = False) -> None:
        """Answer the button, for the presser's eyes only. Telegram takes just the first answer."""
        query = self.update.callback_query
        if query and not self._button_answered:
            self._button_answered = True
            text = text and clip(text, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)
            self.outbox.query(partial(query.answer, text, alert or None))

    def tell(self, key: str, **values: object) -> None:
        """Say a line in the way that fits: in answer to a button, or as a reply."""
        if self.update.callback_query:
            self.toast(self.say(key, **values), alert=True)
        elif self.update.message:
            self.reply(self.say(key, **values))
