"""Consent, settings, and a person's right to their data."""

import json
import sqlite3
import time
from contextlib import closing
from datetime import timedelta

from harness import buttons_of, until

from mojimate.bot.conversation.translator import Translator
from mojimate.bot.service import recent_asks
from mojimate.storage import Chore, Person, Store

say = Translator()


async def test_the_first_correction_asks_for_consent_once_and_one_tap_gives_it(bot, ada):
    await ada.say("so tired today")
    first = await ada.say("/feedback 🦆")
    await ada.say("good morning")
    assert list(buttons_of(await ada.say("/feedback 🐸"))) == ["Undo"]
    assert list(bot.store.feedback.shared()) == []
    await ada.press(first, "Yes, share")
    assert [row.text for row in bot.store.feedback.shared()] == ["so tired today", "good morning"]
    assert list(buttons_of(first)) == ["Undo"]
    await ada.say("/settings share off")
    assert list(bot.store.feedback.shared()) == []


async def test_a_tap_keeps_no_text_without_consent(bot, ada):
    await ada.press(await ada.say("happy birthday"), "🎂")
    (row,) = bot.rows(ada)
    assert (row.text, row.emoji, row.situation) == (None, ("🎂",), "birthday")
    await ada.press(ada.chat.said[-1], "Yes, share")
    assert bot.rows(ada)[0].text == "happy birthday"


async def test_settings_as_buttons_and_as_text(bot, ada):
    panel = await ada.say("/settings")
    for label in ("👍🏿", "Share with everyone", "Groups: only if I ask", "繁體"):
        await ada.press(panel, label)
    assert {"✓ 👍🏿", "✓ 繁體", "✓ 分享給大家"} <= set(buttons_of(panel))
    assert "情緒" in await ada.hear("happy birthday")
    for line in ("tone 1", "语言 zh", "share OFF", "unasked on"):
        await ada.say(f"/settings {line}")
    assert bot.store.people.recall(ada.id)[0] == Person(ada.id, False, True, 1, "zh-Hans", True)
    await ada.say("/settings language auto")
    for line in ("tone 6", "tone", "colour 1", "share maybe"):
        assert (await ada.hear(f"/settings {line}")).startswith(say("settings_usage"))


async def test_export_is_their_own_data_and_only_in_private(bot, ada, bo, group):
    for member, text in ((ada, "累死了"), (bo, "good morning")):
        await member.say(text)
        await member.say("/feedback 🦆")
    assert await ada.in_chat(group).hear("/export") == say("private_only")
    await ada.say("/export")
    data = json.loads(ada.chat.files[0]["body"])
    assert [(row["text"], row["emoji"]) for row in data["feedback"]] == [("累死了", ["🦆"])]
    assert [row["text"] for row in data["recent_messages"]] == ["累死了"]
    assert (data["settings"]["id"], group.files) == (ada.id, [])


async def test_forget_asks_first_and_then_leaves_no_byte(bot, ada, bo, on_disk):
    for member, text in ((ada, "so tired of Zebedee"), (bo, "so tired of Quentin")):
        await member.say(text)
        await member.say("/feedback 🦆")
        await member.say("/settings share on")
    await ada.press(await ada.say("/forget"), "Cancel")
    assert on_disk("Zebedee")
    question = await ada.say("/forget")
    await ada.press(question, "Erase everything")
    assert question["text"].splitlines() == [say("forgotten"), say("settings_reset")]
    assert (on_disk("Zebedee"), on_disk("Quentin")) == (False, True)
    assert await ada.hear("/feedback 🐸") == say("nothing_to_correct")
    assert bot.store.people.recall(ada.id)[0] == Person(ada.id)


async def test_nobody_presses_anothers_forget_button(bot, ada, bo, group):
    await ada.say("/settings tone 2")
    question = await ada.in_chat(group).say("/forget")
    assert await bo.in_chat(group).press(question, "Erase everything") == say("not_yours")
    assert bot.store.people.recall(ada.id)[0].skin_tone == 2


async def test_an_erasure_that_is_held_up_says_so_and_is_resumed(bot, ada, data_dir, on_disk):
    await ada.say("so tired of Zebedee")
    question = await ada.say("/forget")
    with closing(sqlite3.connect(data_dir / "mojimate.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM mojimate_asks").fetchall()
        await ada.press(question, "Erase everything")
    assert question["text"].splitlines() == [say("forgotten_soon"), say("settings_reset")]
    await bot.restart()
    await until(lambda: not bot.store.chores.due(Chore.SCRUB))
    assert not on_disk("Zebedee")


async def test_messages_leave_the_disk_after_48_hours_without_any_update(
    bot, ada, data_dir, on_disk
):
    await ada.say("so tired of Zebedee", date=int(time.time()) - 48 * 3600)
    await ada.say("so tired of Quentin")
    await bot.restart()
    await until(lambda: not on_disk("Zebedee"))
    with Store(data_dir / "mojimate.db") as store:
        assert [ask.text for ask in store.asks.of(ada.id)] == ["so tired of Quentin"]


async def test_texts_leave_the_memory_of_a_quiet_bot_too(bot, ada, monkeypatch):
    monkeypatch.setattr(recent_asks, "SWEEP_INTERVAL", timedelta(milliseconds=10))
    await ada.say("so tired of Zebedee")
    ask, asks = bot.store.asks.latest(ada.id), bot.moji.service.asks
    assert asks.answer_to(ask)
    monkeypatch.setattr(recent_asks, "now", lambda: ask.created + timedelta(hours=48))
    await until(lambda: not asks.answer_to(ask), timeout=10)


async def test_privacy_names_what_is_kept_and_the_ways_out(bot, ada):
    policy = await ada.hear("/privacy")
    assert all(word in policy for word in ("48 hours", "/export", "/forget", "share"))


async def test_forgetting_says_what_returns_and_claims_no_more_than_it_does(bot, ada):
    await ada.say("/settings unasked off")
    bot.store.lessons.block(ada.id, 1)
    question = await ada.say("/forget")
    await ada.press(question, "Erase everything")
    await until(lambda: question["text"].startswith("Erased"))
    assert bot.store.lessons.blocked_numbers() == [1]
    assert "/settings unasked off" in question["text"] and "anything" not in question["text"]
    assert "blocked" in await ada.hear("/privacy") and "everything" not in say("export")
