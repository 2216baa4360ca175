"""Long polling that confirms an update only once its effect is committed."""

import asyncio
from contextlib import suppress
from functools import partial
from time import monotonic

from telegram import Bot
from telegram.error import TelegramError

from ..plugin import Mojimate
from ..service.batcher import BATCH_TEXTS
from .connection import persist

LONG_POLL_SECONDS = 25
SILENCE_IS_TROUBLE_SECONDS = 90
# After this long, the updates behind a slow one are fetched, though none can be confirmed yet.
SLOW_SECONDS = 0.5


class Poller:
    def __init__(self, bot: Bot, moji: Mojimate) -> None:
        self._bot, self._moji = bot, moji
        self._unconfirmed: dict[int, asyncio.Future[None]] = {}
        self._last_heard: float | None = None

    def is_healthy(self) -> bool:
        heard = self._last_heard
        return heard is not None and monotonic() - heard < SILENCE_IS_TROUBLE_SECONDS

    async def start(self) -> None:
        await persist(self._bot.delete_webhook)
        self._last_heard = monotonic()

    async def run(self) -> None:
        patience = LONG_POLL_SECONDS + (self._bot.request.read_timeout or 0)
        wanted = {"timeout": LONG_POLL_SECONDS, "allowed_updates": self._moji.allowed_updates}
        # Unparsed, because get_updates() would fail for ever on one update that it cannot read.
        # Spelled like one of the library's methods, the endpoint would draw a warning.
        fetch = partial(self._bot.do_api_request, "get_Updates", read_timeout=patience)
        while True:
            updates = await persist(partial(fetch, wanted | {"offset": self._offset()}))
            # What is not sent again is confirmed. With none left there is no offset, which is
            # right after a quiet week too, when ids start anywhere.
            self._last_heard, earlier = monotonic(), self._unconfirmed
            self._unconfirmed = {}
            for data in updates:
                id = data["update_id"]
                self._unconfirmed[id] = earlier.get(id) or await self._moji.take_in(data)
            # More are fetched while the model is still at the rest, so that it never waits.
            if oldest := list(self._unconfirmed.values())[: 2 * BATCH_TEXTS]:
                await asyncio.wait(oldest, timeout=SLOW_SECONDS)

    async def stop_intake(self) -> None:
        """Polling has ended with ``run``."""

    async def close(self) -> None:
        if self._unconfirmed:
            kinds = self._moji.allowed_updates
            with suppress(TelegramError):  # then they come again, and their receipts stop them
                await self._bot.get_updates(self._offset(), 1, 0, allowed_updates=kinds)

    def _offset(self) -> int | None:
        if not self._unconfirmed:
            return None
        in_hand = (id for id, work in self._unconfirmed.items() if not work.done())
        return next(in_hand, next(reversed(self._unconfirmed)) + 1)
