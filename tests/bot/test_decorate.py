"""Emoji placed in a whole message, with its formatting, and sent on in one tap."""

import random

import pytest
from harness import buttons_of, emoji_of, entities_of
from harness.people import entities_in
from harness.rules import units
from telegram import MessageEntity

from mojimate.bot.conversation.translator import Translator
from mojimate.bot.telegram.formatting import Formatted
from mojimate.classifiers.safety.care import emoji_kinds
from mojimate.classifiers.text.emoji import emoji_in

say = Translator()
DAY = "Overslept and missed the bus. Grabbed a coffee. Now I'm at the beach with my dog!"
STYLED = "😀 ok. Grabbed a coffee. See the plan. Here! Run a. b now. Happy birthday @tom!"
STYLES = [
    ("bold", "a coffee"),
    ("text_link", "the plan. Here"),
    ("code", "a. b"),
    ("spoiler", "Happy birthday"),
    ("mention", "@tom"),
]


def styled(text):
    commands = [one for one in entities_in(text) if one["type"] == "bot_command"]
    return commands + [
        {"type": kind, "offset": units(text[: text.index(part)]), "length": units(part)}
        | ({"url": "https://a.example/zebedee"} if kind == "text_link" else {})
        for kind, part in STYLES
    ]


def query_of(message):
    return buttons_of(message)["Send to…"]["switch_inline_query_chosen_chat"]["query"]


async def first_inline(member, query):
    return (await member.type_inline(query))["results"][0]["input_message_content"]


async def test_every_way_in_gives_the_same_text(bot, ada, bo, group):
    decorated = await bot.moji.decorate(DAY)
    assert "coffee. ☕ Now" in decorated
    assert await ada.hear(f"/decorate {DAY}") == decorated
    assert await ada.hear("/decorate", reply_to=ada.write(DAY)) == decorated
    assert (await first_inline(ada, DAY))["message_text"] == decorated
    for member in (ada, ada.in_chat(group)):
        reply = await member.say(f"/emoji {DAY}")
        await member.press(reply, "Decorate")
        assert reply["text"] == decorated
    assert await bo.in_chat(group).press(reply, "Fewer emoji") == say("not_yours")
    assert "Decorate" not in buttons_of(await ada.say("happy birthday"))
    assert await ada.hear("/decorate") == say("decorate_usage")


async def test_fewer_and_more_also_after_a_restart(bot, ada):
    reply = await ada.say(f"/decorate {DAY} The meeting is on Monday.")
    counts = [len(emoji_in(reply["text"]))]
    await bot.restart()
    for label in ("Fewer emoji", "More emoji", "More emoji"):
        await ada.press(reply, label)
        counts.append(len(emoji_in(reply["text"])))
    assert counts[1] < counts[0] == counts[2] < counts[3]
    assert "More emoji" not in buttons_of(reply)
    await ada.press(reply, "Back")
    assert emoji_of(reply)


async def test_formatting_keeps_its_places_all_the_way_to_another_chat(bot, ada):
    reply = await ada.say(f"/decorate {STYLED}", entities=styled(f"/decorate {STYLED}"))
    assert "☕" in reply["text"] and "`" not in reply["text"]
    assert entities_of(reply["text"], reply["entities"]) == STYLES
    sent = await first_inline(ada, query_of(reply))
    assert (sent["message_text"], sent["entities"]) == (reply["text"], reply["entities"])

    reply = await ada.say(STYLED, entities=styled(STYLED))
    await bot.restart()
    await ada.press(reply, emoji := emoji_of(reply)[0])
    assert reply["text"] == f"{STYLED} {emoji}"
    assert entities_of(reply["text"], reply["entities"]) == STYLES


async def test_a_link_in_somebody_elses_text_is_not_stored(bot, ada, on_disk):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Somebody"}
    await ada.say(STYLED, entities=styled(STYLED), forward_origin=origin)
    assert not on_disk("zebedee")


async def test_a_long_result_is_sent_whole_and_by_its_owner_only(bot, ada, bo):
    reply = await ada.say(f"/decorate {DAY * 4}")
    assert (await first_inline(ada, query_of(reply)))["message_text"] == reply["text"]
    await ada.press(await ada.say("/forget"), "Erase everything")
    for member in (bo, ada):
        answer = await member.type_inline(query_of(reply))
        assert (answer["results"], answer["button"]["text"]) == ([], say("inline_expired"))


async def test_send_to_outlasts_a_restart_and_needs_inline_mode(bot, ada, telegram):
    reply = await ada.say("happy birthday")
    await ada.press(reply, "🎂")
    telegram.me["supports_inline_queries"] = False
    await bot.restart()
    assert (await first_inline(ada, query_of(reply)))["message_text"] == "happy birthday 🎂"
    assert "Send to…" not in buttons_of(await ada.say(f"/decorate {DAY}"))


async def test_at_telegrams_limit_it_gets_fewer_emoji_and_loses_no_text(bot, ada):
    text = f"{DAY} ".ljust(4093, "x")
    decorated = await ada.hear("/decorate", reply_to=ada.write(text))
    (added,) = emoji_in(decorated)
    assert decorated.replace(f" {added}", "") == text


async def test_an_edit_into_grave_news_makes_it_sober(bot, ada):
    reply = await ada.say(f"/decorate {DAY}")
    await ada.edit(ada.last, f"/decorate {DAY} Then my dad died.")
    added = set(emoji_in(reply["text"]))
    assert added and added <= emoji_kinds()["grave"] | emoji_kinds()["death"]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Had a pizza. I want to kill myself.", "support_line"),
        ("See you at 5. Bring the form.", "nothing_to_decorate"),
        ("오늘은 정말 좋은 날이에요", "unsupported"),
    ],
)
async def test_what_is_not_decorated_gets_a_word_instead(bot, ada, text, key):
    assert await ada.hear(f"/decorate {text}") == say(key)


async def test_the_mood_can_be_hidden(bot, ada):
    await ada.press(await ada.say("/settings"), "Hide the mood")
    assert (await ada.say("happy birthday"))["text"] == say("moodless_suggestion")
    await ada.say("/settings mood on")
    assert (await ada.say("happy birthday"))["text"] == "Mood: positive"


def test_any_formatting_comes_back_over_the_same_characters():
    chance = random.Random(3)
    for _ in range(300):
        parts = ["".join(chance.choices("a好😀`.", k=chance.randint(1, 4))) for _ in range(5)]
        kinds = chance.choices(["bold", "code", "pre", "url", "spoiler"], k=5)
        entities = [
            MessageEntity(kind, units(" " + "".join(parts[:at])), units(parts[at]))
            for at, kind in enumerate(kinds)
        ]
        formatted = Formatted.from_telegram(f" {''.join(parts)}\n", entities)
        text, back = formatted.inserting([(0, "🎉 ")]).with_emoji("🎂").for_telegram()
        assert text[2:-2] == "".join(parts)
        covered = entities_of(text, [one.to_dict() for one in back])
        assert covered == list(zip(kinds, parts, strict=True))
