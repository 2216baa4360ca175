"""In chats that the bot has not joined."""

import pytest
from harness import Chat

from mojimate.bot.conversation.translator import Translator
from mojimate.storage import Via

say = Translator()
TEXT = "happy birthday <Zebedee>"


def texts_of(answer):
    return [result["input_message_content"]["message_text"] for result in answer["results"]]


async def test_inline_offers_the_text_with_each_emoji_and_stores_nothing(bot, ada, on_disk):
    await ada.say("/settings share on")
    answer = await ada.type_inline(TEXT)
    assert f"{TEXT} 🎂" in texts_of(answer)
    assert (answer["is_personal"], answer["cache_time"]) == (True, 0)
    assert not on_disk("Zebedee")


async def test_inline_is_personal(bot, ada, bo):
    await ada.say("/settings tone 5")
    await ada.say(TEXT)
    await ada.say("/feedback 👩‍❤️‍💋‍👨")
    assert texts_of(await ada.type_inline(TEXT))[0].startswith(f"{TEXT} 👩")
    assert "👩" not in "".join(texts_of(await bo.type_inline(TEXT)))


@pytest.mark.parametrize("share", ["on", "off"])
async def test_an_inline_pick_is_feedback_but_never_with_its_text(bot, ada, on_disk, share):
    await ada.say(f"/settings share {share}")
    result = (await ada.type_inline(TEXT))["results"][1]
    await ada.choose_inline(TEXT, result)
    await ada.choose_inline(TEXT, {"id": "somebody else's result"})
    (row,) = bot.rows(ada)
    assert (row.via, row.emoji) == (Via.INLINE, (result["title"],))
    assert (row.text, on_disk("Zebedee")) == (None, False)


@pytest.mark.parametrize(
    ("query", "key"), [("", "inline_empty"), ("오늘은 정말 좋은 날이에요", "inline_unreadable")]
)
async def test_an_empty_or_unreadable_query_gets_a_hint(bot, ada, query, key):
    answer = await ada.type_inline(query)
    assert (answer["results"], answer["button"]["text"]) == ([], say(key))


async def test_a_query_that_telegram_cut_short_is_not_sent_without_its_end(bot, ada):
    assert "🎂" in texts_of(await ada.type_inline(("happy birthday " * 20)[:256]))


async def test_a_guest_mention_is_answered_without_joining_or_storing(
    bot, ada, bo, telegram, on_disk
):
    chat = Chat(telegram, -88)
    guest, other = ada.in_chat(chat), bo.in_chat(chat)
    answers = [
        await guest.summon_guest(f"@moji_bot {TEXT}"),
        await guest.summon_guest("@moji_bot", reply_to=other.write(TEXT)),
        await guest.summon_guest("@moji_bot"),
    ]
    own, about_another, bare = texts_of({"results": answers})
    assert ("🎂" in own, about_another, bare) == (True, own, say("guest_usage"))
    assert (chat.said, on_disk("Zebedee")) == ([], False)
