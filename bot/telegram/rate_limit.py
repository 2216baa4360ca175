"""Telegram's flood limits, kept chat by chat so that one busy chat holds up no other."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from typing import NamedTuple

from cachetools import LRUCache

MAX_CHATS = 10_000


class Limit(NamedTuple):
    messages: int
    seconds: float


PRIVATE = Limit(8, 8.0)
GROUP = Limit(10, 30.0)
OVERALL = Limit(30, 1.0)


class RateLimit:
    """A request counts from its answer on, so no delay on the way can bunch requests together."""

    def __init__(self, *, enabled: bool) -> None:
        self.enabled = enabled
        self._overall = asyncio.Semaphore(OVERALL.messages)
        self._sent: LRUCache[int, deque[float]] = LRUCache(MAX_CHATS)
        self._held_until: LRUCache[int, float] = LRUCache(MAX_CHATS)

    def hold(self, chat: int, seconds: float) -> None:
        """Telegram has told us to leave this chat alone for a while."""
        self._held_until[chat] = monotonic() + seconds

    def delay(self, chat: int) -> float:
        """The seconds until the chat can take its next message."""
        limit, sent = _limit_of(chat), self._sent.get(chat)
        free_at = sent[0] + limit.seconds if sent and len(sent) == limit.messages else 0.0
        return max(0.0, max(free_at, self._held_until.get(chat, 0.0)) - monotonic())

    @asynccontextmanager
    async def counting(self, chat: int | None) -> AsyncIterator[None]:
        """Wait for room under the overall limit. A query has no chat, and is not counted."""
        if chat is None or not self.enabled:
            yield
            return
        await self._overall.acquire()
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(OVERALL.seconds, self._overall.release)
            self._sent.setdefault(chat, deque(maxlen=_limit_of(chat).messages)).append(monotonic())


def _limit_of(chat: int) -> Limit:
    return GROUP if chat < 0 else PRIVATE
