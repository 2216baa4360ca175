"""Sticker packs, which Telegram lists but cannot search."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from cachetools import TTLCache
from telegram import Bot
from telegram.error import BadRequest

from ...classifiers.text.emoji import family
from .outbox import Outbox

FRESH_SECONDS = 3600
MAX_REMEMBERED = 500


@dataclass(frozen=True)
class Pack:
    title: str
    stickers: list[tuple[str, str]]  # the family of its emoji, and its file id


DELETED = Pack("", [])


class StickerPacks:
    def __init__(self, bot: Bot, outbox: Outbox) -> None:
        self._bot, self._query = bot, outbox.query
        self._packs: TTLCache[str, Pack] = TTLCache(MAX_REMEMBERED, FRESH_SECONDS)

    async def get(self, names: Iterable[str], *, afresh: bool = False) -> dict[str, Pack]:
        """Without those that Telegram cannot list just now."""

        async def one(name: str) -> Pack | None:
            known = None if afresh else self._packs.get(name)
            return known or await self._query(lambda: self._fetch(name))

        names = list(names)
        packs = await asyncio.gather(*map(one, names))
        return {name: pack for name, pack in zip(names, packs, strict=True) if pack}

    async def _fetch(self, name: str) -> Pack:
        try:
            found = await self._bot.get_sticker_set(name)
        except BadRequest as error:
            if "stickerset_invalid" not in error.message.lower():
                raise
            self._packs.pop(name, None)
            return DELETED
        stickers = [(family(one.emoji), one.file_id) for one in found.stickers if one.emoji]
        self._packs[name] = pack = Pack(found.title, stickers)
        return pack
