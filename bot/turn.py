"""One update in hand: who sent it, where, and the ways to answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from telegram import InlineKeyboardMarkup, Message, MessageEntity, Update
from telegram.constants import CallbackQueryLimit

from ..classifiers import to_traditional
from ..storage import Person, StorageError
from .catalogue import SIMPLIFIED, TRADITIONAL, Voice, language_for
from .core import Core
from .courier import clip
from .reading import thread_of

NOTED = "✍"
FLEETING_SECONDS = 45


@dataclass
class Turn:
    core: Core
    update: Update
    person_id: int | None  # None for an anonymous admin or a channel
    receipt: int | None = None  # recognises the update if Telegram delivers it again
    flooded: bool = False
    person: Person | None = None
    say: Voice = field(default_factory=Voice)
    _answered_button: bool = False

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

    async def load_person(self) -> None:
        if self.person_id is not None:
            with suppress(StorageError):
                recall = self.core.store.people.recall
                self.person, _ = await self.core.keeper.quickly(recall, self.person_id)
        self.speak()

    def speak(self, language: str | None = None, text: str = "") -> None:
        """Use the language that they have set, else the message's, else their Telegram's."""
        user = self.update.effective_user
        theirs = language_for(user.language_code if user else None)
        if (
            language == SIMPLIFIED
            and theirs == TRADITIONAL
            and text
            and to_traditional(text) == text
        ):
            language = TRADITIONAL  # 你好 is written alike in both
        chosen = self.person.language if self.person else None
        self.say = Voice(chosen or language or theirs, self.core.names)

    async def reply(
        self, text: str, keyboard: InlineKeyboardMarkup | None = None, *, asked: bool = True
    ) -> Message | None:
        await self.claim()
        if self.flooded:
            return None
        return await self.core.courier.send(
            self.chat,
            text,
            keyboard,
            thread=thread_of(self.message),
            reply_to=None if self.private else self.message.id,
            asked=asked,
        )

    async def acknowledge(self, text: str, keyboard: InlineKeyboardMarkup | None = None) -> None:
        """Confirm in words in private, but with a mere reaction in a group."""
        if self.private:
            await self.reply(text, keyboard)
        elif not await self.nod():
            await self.reply_fleetingly(text, keyboard)

    async def nod(self) -> bool:
        await self.claim()
        return self.flooded or (
            await self.core.manners.allows_reaction(self.chat, NOTED)
            and await self.core.courier.react(self.chat, self.message.id, NOTED, asked=True)
        )

    async def reply_fleetingly(self, text: str, keyboard: InlineKeyboardMarkup | None) -> bool:
        async def take_away(message: Message) -> None:
            await self.core.lanes.pause(FLEETING_SECONDS)
            await self.core.courier.query(message.delete)

        if sent := await self.reply(text, keyboard):
            self.core.lanes.spawn(take_away(sent))
        return sent is not None

    async def edit(
        self,
        text: str,
        keyboard: InlineKeyboardMarkup | None = None,
        entities: Sequence[MessageEntity] | None = None,
    ) -> None:
        """Change the message whose button was pressed."""
        await self.toast()
        if not self.flooded:
            await self.core.courier.edit(self.chat, self.message.id, text, keyboard, entities)

    async def toast(self, text: str | None = None, *, alert: bool = False) -> None:
        """Answer the button, for the presser's eyes only. Telegram takes just the first answer."""
        query = self.update.callback_query
        if query and not self._answered_button:
            self._answered_button = True
            await self.claim()
            text = text and clip(text, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)
            await self.core.courier.query(partial(query.answer, text, alert or None))

    async def tell(self, key: str, **values: object) -> None:
        """Say a line in the way that fits: in answer to a button, or as a reply."""
        if self.update.callback_query:
            await self.toast(self.say(key, **values), alert=True)
        elif self.update.message:
            await self.reply(self.say(key, **values))

    async def claim(self) -> None:
        """Note the update as answered: after its work is committed, and before the first word."""
        if self.receipt is not None:
            receipt, self.receipt = self.receipt, None
            await self.core.keeper.mark_answered(receipt)
