"""Everything that goes to Telegram: paced, retried where that is safe, and never as markup."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from datetime import timedelta
from functools import partial
from time import monotonic
from typing import TypeVar

import httpx
from telegram import (
    Bot,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    Message,
    MessageEntity,
    ReactionTypeEmoji,
    ReplyParameters,
)
from telegram.constants import MessageLimit
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    NetworkError,
    RetryAfter,
    TelegramError,
    TimedOut,
)

from .lanes import Lanes
from .logs import describe, log
from .pacing import Pacer

MAX_MESSAGE = MessageLimit.MAX_TEXT_LENGTH
# Enough for 30 messages a second over a slow line. httpx looks through all for every request.
MAX_REQUESTS_AT_ONCE = 12
PATIENCE_SECONDS = 300.0
# Telegram itself waits only about this long for the answer to a button or an inline query.
QUERY_PATIENCE_SECONDS = 10.0
FIRST_RETRY_SECONDS = 0.25
MAX_RETRY_SECONDS = 5.0

NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_LINK_HINT = re.compile(r"\w\.\w|://")
_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)

# What the library raises for an object that lacks a field, or has one of another kind.
UNREADABLE = (TypeError, KeyError, AttributeError)

Result = TypeVar("Result")


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clip(text: str, limit: int) -> str:
    if utf16_length(text) <= limit:
        return text
    return text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def _no_preview(text: str) -> LinkPreviewOptions | None:
    """Few replies can hold a link, and the rest are sent without the option's weight."""
    return NO_PREVIEW if _LINK_HINT.search(text) else None


def retry_delay(error: RetryAfter) -> float:
    delay = error.retry_after
    return delay.total_seconds() if isinstance(delay, timedelta) else delay


class Courier:
    """Its methods return None or False for what could not be delivered, and do not raise."""

    def __init__(
        self,
        bot: Bot,
        lanes: Lanes,
        pacer: Pacer,
        on_migration: Callable[[int, int], Awaitable[None]],
    ) -> None:
        self._bot = bot
        self._lanes = lanes
        self._pacer = pacer
        self._on_migration = on_migration
        self._connections = asyncio.Semaphore(MAX_REQUESTS_AT_ONCE)

    async def send(
        self,
        chat: int,
        text: str,
        keyboard: InlineKeyboardMarkup | None = None,
        *,
        thread: int = 0,
        reply_to: int | None = None,
        asked: bool = True,
    ) -> Message | None:
        send = partial(
            self._bot.send_message,
            text=clip(text, MAX_MESSAGE),
            parse_mode=None,
            link_preview_options=_no_preview(text),
            reply_markup=keyboard,
            disable_notification=None if asked else True,
        )
        quote = ReplyParameters(reply_to, allow_sending_without_reply=asked) if reply_to else None

        async def attempt() -> Message:
            try:
                return await send(chat, message_thread_id=thread or None, reply_parameters=quote)
            except ChatMigrated as moved:
                await self._on_migration(chat, moved.new_chat_id)
                return await send(moved.new_chat_id)

        return await self.call(attempt, chat=chat, repeatable=False, asked=asked)

    async def edit(
        self,
        chat: int,
        message: int,
        text: str,
        keyboard: InlineKeyboardMarkup | None = None,
        entities: Sequence[MessageEntity] | None = None,
    ) -> bool:
        async def attempt() -> bool:
            try:
                await self._bot.edit_message_text(
                    clip(text, MAX_MESSAGE),
                    chat,
                    message,
                    parse_mode=None,
                    entities=entities,
                    link_preview_options=_no_preview(text),
                    reply_markup=keyboard,
                )
            except BadRequest as error:
                if "not modified" not in error.message:  # as after a double tap
                    raise
            return True

        return bool(await self.call(attempt, chat=chat))

    async def react(self, chat: int, message: int, emoji: str | None, *, asked: bool) -> bool:
        # Given a plain string that it does not know, the library sends it as a custom emoji's id.
        reaction = [ReactionTypeEmoji(emoji)] if emoji else []
        request = partial(self._bot.set_message_reaction, chat, message, reaction)
        return bool(await self.call(request, chat=chat, asked=asked))

    async def query(self, request: Callable[[], Awaitable[Result]]) -> Result | None:
        """Ask Telegram something, or answer its query. The flood limits do not count these."""
        return await self.call(request, chat=None, patience=QUERY_PATIENCE_SECONDS)

    async def call(
        self,
        request: Callable[[], Awaitable[Result]],
        *,
        chat: int | None,
        repeatable: bool = True,
        asked: bool = True,
        patience: float = PATIENCE_SECONDS,
    ) -> Result | None:
        """Make a request. What nobody asked for is dropped rather than queued or retried."""
        deadline = monotonic() + (patience if asked else 0)
        backoff, wait = FIRST_RETRY_SECONDS, 0.0
        if chat is not None and not await self._pacer.admit(chat, asked=asked):
            return None
        while True:
            wait = max(wait, self._pacer.held_for(chat) if chat else 0)
            if wait and (monotonic() + wait > deadline or not await self._lanes.pause(wait)):
                report = log.warning if asked else log.debug
                report("Gave up on a request: Telegram is away or limits this chat.")
                return None
            try:
                async with self._connections:
                    return await request()
            except RetryAfter as error:
                wait = retry_delay(error)
                if chat:
                    self._pacer.hold(chat, wait)
            except TelegramError as error:
                if not _is_worth_repeating(error, repeatable):
                    # Blocked or removed: the person's choice, not the operator's problem.
                    report = log.debug if isinstance(error, Forbidden) else log.warning
                    report("A request to Telegram failed: %s.", _reason(error))
                    return None
                wait, backoff = backoff, min(2 * backoff, MAX_RETRY_SECONDS)
            except UNREADABLE as error:  # it was carried out, so no apology may follow it
                log.warning("Telegram's answer could not be read: %s", describe(error))
                return None


def _is_worth_repeating(error: TelegramError, repeatable: bool) -> bool:
    if isinstance(error, BadRequest) or not isinstance(error, NetworkError):
        return False  # BadRequest is a NetworkError, yet would fail again
    if repeatable or isinstance(error.__cause__, _NEVER_LEFT):
        return True
    # Without an answer the message may have arrived, and a second copy is worse than none.
    unanswered = isinstance(error, TimedOut) or isinstance(error.__cause__, httpx.HTTPError)
    return not unanswered and "gateway time" not in error.message.lower()


def _reason(error: TelegramError) -> str:
    # Telegram's own refusals quote no text; a proxy's error page can quote anything.
    return error.message if isinstance(error, BadRequest | Forbidden) else type(error).__name__
