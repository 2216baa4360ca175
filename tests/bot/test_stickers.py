"""Stickers from a person's own packs, found by what they write."""

import json

import pytest
from harness import Refusal, buttons_of

from mojimate.bot.conversation.translator import Translator

say = Translator()


@pytest.fixture
async def cats(bot, ada, telegram):
    pack = telegram.add_pack("cats", ["🍕", "🎂", "😢", "❤"])
    await ada.press(await ada.say(sticker=pack[0]), "Remember this pack")
    return pack


async def inline_stickers(member, text):
    results = (await member.type_inline(text))["results"]
    return [one["sticker_file_id"] for one in results if one["type"] == "sticker"]


async def test_their_fitting_stickers_come_inline_and_by_a_button(bot, cats, ada, bo, group):
    await bot.restart()
    assert await inline_stickers(ada, "I love you") == ["cats-❤"]
    assert await inline_stickers(bo, "I love you") == []
    await ada.press(await ada.say("happy birthday"), "Stickers")
    assert ada.chat.said[-1]["sticker"]["emoji"] == "🎂"
    await ada.press(await ada.say("so tired"), "Stickers")
    assert ada.chat.said[-1]["text"] == say("no_sticker_fits")
    for member in (bo, ada.in_chat(group)):
        assert "Stickers" not in buttons_of(await member.say("/emoji happy birthday"))
    assert await ada.in_chat(group).hear("/stickers") == say("private_only")
    assert await ada.hear(sticker=cats[1]) == say("pack_known")


async def test_a_chosen_sticker_is_a_pick_of_its_emoji(bot, cats, ada):
    results = (await ada.type_inline("I love you"))["results"]
    await ada.choose_inline("I love you", next(r for r in results if r["type"] == "sticker"))
    assert [row.emoji for row in bot.rows(ada)] == [("❤️",)]


async def test_grave_news_gets_no_sticker(cats, ada):
    assert await inline_stickers(ada, "my dad died") == []
    assert "Stickers" not in buttons_of(await ada.say("my dad died"))


async def test_packs_are_listed_removed_exported_and_forgotten(cats, ada, telegram, on_disk):
    zebras = telegram.add_pack("zebras", "🎂")
    await ada.press(await ada.say(sticker=zebras[0]), "Remember this pack")
    listing = await ada.say("/stickers")
    await ada.press(listing, "✕ Cats")
    assert list(buttons_of(listing)) == ["✕ Zebras"]
    await ada.say("/export")
    assert json.loads(ada.chat.files[0]["body"])["settings"]["packs"] == {"zebras": "Zebras"}
    await ada.press(await ada.say("/forget"), "Erase everything")
    assert (await ada.hear("/stickers"), on_disk("zebras")) == (say("no_packs"), False)


async def test_a_deleted_pack_is_dropped_quietly_but_not_for_an_outage(bot, cats, ada, telegram):
    await bot.restart()
    telegram.fail("getStickerSet", Refusal("Too Many Requests", 429, retry_after=60))
    assert await inline_stickers(ada, "happy birthday") == []
    assert bot.store.people.recall(ada.id)[0].packs
    del telegram.packs["cats"]
    said = len(ada.chat.said)
    assert await inline_stickers(ada, "happy birthday") == []
    assert (bot.store.people.recall(ada.id)[0].packs, len(ada.chat.said)) == ({}, said)
    assert telegram.refused.pop() == ("getStickerSet", "STICKERSET_INVALID")
