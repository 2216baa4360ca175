"""Everything that goes to Telegram: one queue a chat, paced, retried, and never as markup."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import partial
from time import monotonic
from typing import Any

from telegram import (
    Bot,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    Message,
    ReactionTypeEmoji,
    ReplyParameters,
)
from telegram.constants import MessageLimit
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from ..logs import explain, log
from ..metrics import Metrics
from ..tasks import Queues, Tasks
from ..unicode import clip
from .formatting import Formatted
from .messages import Place
from .rate_limit import RateLimit
from .retry import UNPARSABLE, Request, Result, is_worth_repeating, retry

MAX_MESSAGE = MessageLimit.MAX_TEXT_LENGTH
# Enough for 30 messages a second over a slow line. A host's httpx slows down with each.
MAX_REQUESTS_AT_ONCE = 12
# With this many chats waiting only for their turn on the line, no more updates are taken in.
MAX_READY = 512
ROOM_CHECK_SECONDS = 0.02
# A chat with this many replies waiting is flooded, and gets no more.
MAX_BACKLOG = 20
MAX_UNTHROTTLED_BACKLOG = 2000
PATIENCE_SECONDS = 300.0
# About as long as Telegram waits for the answer to a button or an inline query.
SHORT_PATIENCE_SECONDS = 10.0
UPLOAD_TIMEOUT_SECONDS = 120

NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_LINK_HINT = re.compile(r"\w\.\w|://")

Text = str | Formatted
Keyboard = InlineKeyboardMarkup | None
Sending = asyncio.Future[Result | None]


class Outbox:
    """Its methods return at once. The future gives None for what could not be delivered."""

    def __init__(
        self,
        bot: Bot,
        tasks: Tasks,
        rate_limit: RateLimit,
        on_migration: Callable[[int, int], Awaitable[None]],
        metrics: Metrics,
    ) -> None:
        self._bot, self._tasks, self._rate_limit = bot, tasks, rate_limit
        self._on_migration = on_migration
        self._queues = Queues(tasks)
        self._connections = asyncio.Semaphore(MAX_REQUESTS_AT_ONCE)
        self._ready = 0
        self._failures = metrics.errors.labels("telegram")
        metrics.outbox.set_function(self._queues.total)

    def is_flooded(self, chat: int) -> bool:
        most = MAX_BACKLOG if self._rate_limit.enabled else MAX_UNTHROTTLED_BACKLOG
        return self._queues.length(chat) >= most

    async def wait_for_room(self) -> None:
        while self._ready > MAX_READY:
            await asyncio.sleep(ROOM_CHECK_SECONDS)

    def send(
        self,
        place: Place,
        text: Text,
        keyboard: Keyboard = None,
        *,
        reply_to: int | None = None,
        asked: bool = True,
    ) -> Sending[Message]:
        content = _content(text, keyboard)
        send = partial(self._bot.send_message, disable_notification=not asked or None, **content)
        quote = ReplyParameters(reply_to, allow_sending_without_reply=asked) if reply_to else None

        async def attempt() -> Message:
            try:
                return await send(reply_parameters=quote, **place.arguments())
            except ChatMigrated as moved:
                await self._on_migration(place.chat, moved.new_chat_id)
                return await send(chat_id=moved.new_chat_id)

        return self._enqueue(place.chat, attempt, harmless_twice=False, asked=asked)

    def send_file(self, place: Place, name: str, content: bytes, caption: str) -> Sending[Message]:
        request = partial(
            self._bot.send_document,
            document=content,
            filename=name,
            caption=caption,
            parse_mode=None,
            read_timeout=UPLOAD_TIMEOUT_SECONDS,
            write_timeout=UPLOAD_TIMEOUT_SECONDS,
            **place.arguments(),
        )
        return self._enqueue(place.chat, request, harmless_twice=False)

    def send_sticker(self, place: Place, file_id: str) -> Sending[Message]:
        request = partial(self._bot.send_sticker, sticker=file_id, **place.arguments())
        return self._enqueue(place.chat, request, harmless_twice=False)

    def edit(self, chat: int, message: int, text: Text, keyboard: Keyboard = None) -> Sending[bool]:
        async def attempt() -> bool:
            try:
                await self._bot.edit_message_text(chat_id=chat, message_id=message, **content)
            except BadRequest as error:
                if "not modified" not in error.message:  # as after a double tap
                    raise
            return True

        content = _content(text, keyboard)
        return self._enqueue(chat, attempt)

    def react(
        self, chat: int, message: int, emoji: str | None, *, asked: bool = True
    ) -> Sending[bool]:
        # Given a plain string that it does not know, the library sends it as a custom emoji's id.
        reaction = [ReactionTypeEmoji(emoji)] if emoji else []
        request = partial(self._bot.set_message_reaction, chat, message, reaction)
        return self._enqueue(chat, request, asked=asked, droppable=emoji is not None)

    def query(self, request: Request[Result]) -> Sending[Result]:
        """Ask Telegram something, or answer its query. These wait in no chat's queue."""
        deadline = monotonic() + SHORT_PATIENCE_SECONDS
        return self._tasks.spawn(self._deliver(request, None, deadline, harmless_twice=True))

    def _enqueue(
        self,
        chat: int,
        request: Request[Result],
        *,
        harmless_twice: bool = True,
        asked: bool = True,
        droppable: bool = True,
    ) -> Sending[Result]:
        if droppable and self.is_flooded(chat):
            return self._tasks.spawn(asyncio.sleep(0))
        deadline = monotonic() + (PATIENCE_SECONDS if asked else SHORT_PATIENCE_SECONDS)
        return self._queues.add(
            chat, lambda: self._deliver(request, chat, deadline, harmless_twice=harmless_twice)
        )

    async def _deliver(
        self, request: Request[Result], chat: int | None, deadline: float, *, harmless_twice: bool
    ) -> Result | None:
        async def attempt() -> Result:
            self._ready += 1
            try:
                async with self._rate_limit.counting(chat), self._connections:
                    return await request()
            finally:
                self._ready -= 1

        async def wait(seconds: float) -> bool:
            seconds = max(seconds, self._rate_limit.delay(chat) if chat else 0)
            return monotonic() + seconds <= deadline and await self._tasks.pause(seconds)

        async def wait_after(error: TelegramError, seconds: float) -> bool:
            if chat and isinstance(error, RetryAfter):
                self._rate_limit.hold(chat, seconds)
            return is_worth_repeating(error, harmless_twice=harmless_twice) and await wait(seconds)

        try:
            if await wait(0):
                return await retry(attempt, wait_after)
            log.info("Dropped a reply that would have come too late.")
        except Forbidden as error:  # blocked or removed: their choice, not the operator's problem
            log.debug("A request to Telegram failed: %s.", error.message)
            return None
        except TelegramError as error:
            # Telegram's own refusals quote no text; a proxy's error page can quote anything.
            reason = error.message if isinstance(error, BadRequest) else type(error).__name__
            log.warning("A request to Telegram failed: %s.", reason)
        except UNPARSABLE as error:
            log.warning("Telegram's answer could not be read: %s", explain(error))
        self._failures.inc()
        return None


def _content(said: Text, keyboard: Keyboard) -> dict[str, Any]:
    text, entities = (said, ()) if isinstance(said, str) else said.for_telegram()
    return {
        "entities": entities or None,
        "text": clip(text, MAX_MESSAGE),
        "parse_mode": None,
        # Few replies can hold a link, and the rest are sent without the option's weight.
        "link_preview_options": NO_PREVIEW if entities or _LINK_HINT.search(text) else None,
        "reply_markup": keyboard,
    }
