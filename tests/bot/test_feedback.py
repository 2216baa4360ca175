"""Corrections: how they are given, and what they change at once."""

import sqlite3
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa
from harness import buttons_of, emoji_of, until

from mojimate.bot.conversation.translator import Translator
from mojimate.classifiers import Suggester
from mojimate.classifiers.safety.care import emoji_kinds
from mojimate.storage import Via

say = Translator()
TIRED = "so tired today"
FORWARDED = {"type": "hidden_user", "date": 1, "sender_user_name": "Somebody"}


@pytest.mark.parametrize(
    ("label", "emoji", "mood"),
    [("😭", ("😭",), None), ("positive", (), "positive"), ("负面 😭", ("😭",), "negative")],
)
async def test_a_correction_is_one_row_with_all_that_led_to_it(bot, ada, label, emoji, mood):
    suggested = emoji_of(await ada.say(TIRED))
    assert "Undo" in buttons_of(await ada.say(f"/feedback {label}"))
    (row,) = bot.rows(ada)
    assert (row.text, row.emoji, row.mood, row.person) == (TIRED, emoji, mood, ada.id)
    assert list(row.suggested) == suggested
    assert row.version == bot.settings.load_suggester().version


async def test_it_corrects_the_message_replied_to_theirs_or_the_suggestion(bot, ada):
    await ada.say("good morning")
    first, suggestion = ada.last, await ada.say(TIRED)
    await ada.say("happy birthday")
    await ada.say("/feedback 🦆", reply_to=first)
    await ada.say("/feedback 🐸", reply_to=suggestion)
    assert [(row.text, row.emoji) for row in bot.rows(ada)] == [
        ("good morning", ("🦆",)),
        (TIRED, ("🐸",)),
    ]


async def test_a_bare_emoji_in_reply_to_a_suggestion_is_a_correction(bot, ada):
    suggestion = await ada.say(TIRED)
    assert "🦆" in await ada.hear("🦆", reply_to=suggestion)
    assert "🎂" in emoji_of(await ada.say("happy birthday", reply_to=suggestion))
    assert [row.text for row in bot.rows(ada)] == [TIRED]


async def test_bare_feedback_and_not_right_offer_buttons(bot, ada):
    suggestion = await ada.say(TIRED)
    refused = emoji_of(suggestion)
    await ada.press(await ada.say("/feedback"), "Positive")
    await ada.press(suggestion, "Not right")
    await ada.press(suggestion, "Back")
    await ada.press(suggestion, "Not right")
    assert set(refused).isdisjoint(buttons_of(suggestion))
    second = list(buttons_of(suggestion))[1]
    await ada.press(suggestion, second)
    assert [(row.emoji, row.mood) for row in bot.rows(ada)] == [((second,), "positive")]


@pytest.mark.parametrize(
    "label", ["banana", "😭 banana", "positive negative", "😀😃😄😁😆😅", "😭" * 500]
)
async def test_a_label_that_is_neither_emoji_nor_mood_is_explained(bot, ada, label):
    await ada.say(TIRED)
    assert await ada.hear(f"/feedback {label}") == say("bad_label", most=5)
    assert bot.rows(ada) == []


async def test_without_a_readable_message_nothing_is_stored(bot, ada):
    assert await ada.hear("/feedback 😭") == say("nothing_to_correct")
    assert await ada.hear("/feedback 😭", reply_to=await ada.say("/help")) == say("too_old")
    await ada.say("오늘은 정말 좋은 날이에요")
    assert await ada.hear("/feedback 😭") == say("cannot_learn")
    assert bot.rows(ada) == []


async def test_it_learns_at_once_for_that_person_alone_until_undo(bot, ada, bo):
    await ada.say(TIRED)
    confirmation = await ada.say("/feedback positive 🦆")
    again = await ada.say("So TIRED, today!!")
    assert (emoji_of(again)[0], again["text"].split()[-1]) == ("🦆", "positive")
    assert "🦆" not in await bo.hear(TIRED)
    await ada.press(confirmation, "Undo")
    assert "🦆" not in await ada.hear(TIRED)


async def test_a_later_correction_replaces_an_earlier_one(bot, ada):
    await ada.say(TIRED)
    await ada.say("/feedback 🦆")
    await ada.say("/feedback 🐸")
    emoji = emoji_of(await ada.say(TIRED))
    assert (emoji[0], "🦆" in emoji, len(bot.rows(ada))) == ("🐸", False, 1)
    assert "🐸" in await ada.hear("/undo")
    assert emoji_of(await ada.say(TIRED))[0] == "🦆"


async def test_undo_brings_back_the_pick_that_a_correction_replaced(bot, ada):
    await ada.press(await ada.say("happy birthday"), "🎂")
    (pick,) = bot.rows(ada)
    await ada.say("/feedback 🦆")
    assert [row.emoji for row in bot.rows(ada)] == [("🦆",)]
    await ada.say("/undo")
    assert bot.rows(ada) == [pick]


async def test_a_message_and_a_correction_take_two_transactions_each_and_one_run_of_the_model(
    bot, ada, monkeypatch
):
    def count(*_):
        if threading.current_thread().name.split("-")[-1] not in ("housekeeping", "eraser_0"):
            transactions.append(1)

    transactions = []
    monkeypatch.setattr("mojimate.bot.service.async_store.DEFER_SECONDS", 600)
    sa.event.listen(sa.pool.Pool, "checkout", count)
    try:
        await ada.say(TIRED)
        assert len(transactions) == 2
        monkeypatch.setattr(Suggester, "answer", None)
        assert "Saved" in await ada.hear("/feedback 🦆")
    finally:
        sa.event.remove(sa.pool.Pool, "checkout", count)
    assert len(transactions) == 4


@pytest.mark.parametrize("then", ["another message", "a stop", "a pause"])
async def test_the_id_of_a_reply_reaches_the_disk(bot, ada, bo, monkeypatch, then):
    seconds = 0.01 if then == "a pause" else 600
    monkeypatch.setattr("mojimate.bot.service.async_store.DEFER_SECONDS", seconds)
    reply = await ada.say(TIRED)
    if then == "another message":
        await bo.say(TIRED)
    elif then == "a stop":
        await bot.restart()
    await until(lambda: bot.store.asks.latest(ada.id, reply=reply["message_id"]), timeout=10)


async def test_a_reply_to_a_suggestion_corrects_it_though_a_crash_lost_its_id(
    bot, ada, monkeypatch
):
    monkeypatch.setattr("mojimate.storage.recent.Asks.set_reply", lambda *_: None)
    suggestion = await ada.say(TIRED)
    await ada.say("happy birthday")
    await bot.restart()
    await ada.say("/feedback 🦆", reply_to=suggestion)
    assert [(row.text, row.emoji) for row in bot.rows(ada)] == [(TIRED, ("🦆",))]


async def test_emoji_that_somebody_keeps_choosing_rise_where_they_fit(bot, ada):
    for text in ("lol", "lmao that's hilarious", "hahaha so funny"):
        await ada.say(text)
        await ada.say("/feedback 🗿")
    assert "🗿" in emoji_of(await ada.say("haha that is too funny"))
    assert "🗿" not in emoji_of(await ada.say("good night"))


async def test_no_correction_overrides_tact_and_the_person_is_told(bot, ada):
    await ada.say("my dad died last night")
    assert "won't offer 😂" in await ada.hear("/feedback 😂")
    assert "😂" not in await ada.hear("my dad died last night")


async def test_skin_tone_applies_to_suggestions(bot, ada):
    await ada.say("/settings tone 3")
    await ada.say(TIRED)
    await ada.say("/feedback 👍")
    assert emoji_of(await ada.say(TIRED))[0] == "👍🏽"


async def test_a_redelivered_update_is_answered_and_stored_once(bot, ada, telegram):
    updates = [ada.write(TIRED), ada.write("/feedback 🦆"), ada.write("/help")]
    for message in updates * 2:
        await telegram.deliver("message", message)
    assert (len(ada.chat.said), len(bot.rows(ada))) == (3, 1)
    await ada.say("/undo")
    await bot.restart()
    for message in updates:
        await telegram.deliver("message", message)
    assert (len(ada.chat.said), bot.rows(ada)) == (4, [])


async def test_a_double_tap_stores_one_row_and_the_unchanged_edit_is_harmless(bot, ada, telegram):
    reply = await ada.say("happy birthday")
    as_seen = dict(reply)
    await ada.press(as_seen, "🎂")
    assert await ada.press(as_seen, "🎂") == ""
    assert telegram.refused.pop() == ("editMessageText", "message is not modified")
    assert len(bot.rows(ada)) == 1


async def test_a_quick_correction_does_not_overtake_its_message(bot, ada, bo):
    texts = [f"so tired on day {word}" for word in ["one", "two", "three", "four", "five", "six"]]
    for text in texts:
        for member in (ada, bo):
            member.post(text)
            member.post("/feedback 🦆")
    await bot.settle()
    assert [row.text for row in bot.rows(ada)] == [row.text for row in bot.rows(bo)] == texts


async def test_editing_a_correction_does_not_run_it_again(bot, ada):
    await ada.say(TIRED)
    await ada.say("/feedback 🦆")
    await ada.edit(ada.last, "/feedback 🐸")
    assert ([row.emoji for row in bot.rows(ada)], len(ada.chat.said)) == ([("🦆",)], 2)


async def test_a_reaction_to_their_own_message_is_a_pick_until_removed(bot, ada):
    suggestion = await ada.say("I love you")
    message = ada.last
    await ada.react(suggestion, ["👍"])
    assert bot.rows(ada) == []
    await ada.react(message, ["❤"])
    assert [(row.via, row.emoji, row.text) for row in bot.rows(ada)] == [
        (Via.REACTION, ("❤️",), None)
    ]
    await ada.react(message, [], old=["❤"])
    assert bot.rows(ada) == []


async def test_a_forwarded_text_is_answered_and_corrected_but_never_stored(bot, ada, on_disk):
    await ada.say("/settings share on")
    reply = await ada.say("happy birthday Zebedee", forward_origin=FORWARDED)
    await ada.press(reply, "🎂")
    assert reply["text"] == "happy birthday Zebedee 🎂"
    assert say("saved_without_text") in await ada.hear("/feedback 🦆")
    assert emoji_of(await ada.say("happy birthday Zebedee", forward_origin=FORWARDED))[0] == "🦆"
    assert not on_disk("ebedee")
    await bot.restart()
    assert await ada.hear("/feedback 🐸") == say("too_old")


async def test_a_forwarded_command_is_not_obeyed(bot, ada):
    await ada.say("/settings share on", forward_origin=FORWARDED)
    assert bot.store.people.recall(ada.id)[0].share is None


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("mojimate.storage.database.BUSY_TIMEOUT_SECONDS", 0)


async def test_with_a_locked_database_it_suggests_and_confirms_nothing(
    impatient, bot, ada, data_dir
):
    bot.errors_expected = True
    await ada.say("good morning")
    with closing(sqlite3.connect(data_dir / "mojimate.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        reply = await ada.say("happy birthday")
        assert await ada.hear("/feedback 🦆") == say("not_saved")
        assert await ada.press(reply, "🎂") == say("pick_not_saved")
        assert reply["text"] == "happy birthday 🎂"
    assert bot.rows(ada) == []
    await ada.say("/feedback 🦆")
    assert [row.text for row in bot.rows(ada)] == ["happy birthday"]


async def test_with_a_full_disk_it_suggests_and_confirms_nothing(bot, ada, caplog):
    def no_more_pages(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")  # SQLite then answers as a full disk does

    bot.errors_expected = True
    sa.event.listen(sa.pool.Pool, "checkout", no_more_pages)
    try:
        assert emoji_of(await ada.say("生日快乐" * 1000))
        assert await ada.hear("/feedback 🦆") == Translator("zh-Hans")("not_saved")
    finally:
        sa.event.remove(sa.pool.Pool, "checkout", no_more_pages)
    assert bot.rows(ada) == []
    assert "disk is full" in caplog.text
    assert "生日" not in caplog.text


@pytest.mark.parametrize(
    ("corrected", "same", "others"),
    [
        (
            "he's so cooked",
            "he is so cooked",
            ["he's not cooked", "he cooked dinner", "he's so cute"],
        ),
        ("今天好累 ich will nicht mehr arbeiten", "今天太累了 ich will nicht mehr arbeiten", []),
        ("I love pizza", "i really love pizza", ["I love sushi", "I don't love pizza"]),
        ("今天好累", "今天太累了", ["今天不累", "今天好冷"]),
        ("這個東西好難", "这个东西太难了", ["这个东西好贵"]),
        ("я так устал", "я очень устал", ["я не устал", "я так рад"]),
    ],
)
async def test_a_correction_carries_over_to_what_means_the_same(
    bot, ada, bo, corrected, same, others
):
    await ada.say(corrected)
    await ada.say("/feedback 🦆")
    assert emoji_of(await ada.say(same))[0] == "🦆"
    for text in others:
        assert emoji_of(await ada.say(text))[0] != "🦆", text
    assert "🦆" not in await bo.hear(same)
    await ada.say("/undo")
    assert "🦆" not in await ada.hear(same)


async def test_the_rest_of_the_offer_follows_a_corrected_mood(bot, ada):
    assert "🎉" in await ada.hear("I got the job")
    await ada.say("/feedback 😭 negative")
    first, *rest = emoji_of(await ada.say("I got the job"))
    assert first == "😭" and rest
    assert set(rest).isdisjoint(emoji_kinds()["merry"] | emoji_kinds()["glad"])


async def test_words_and_bans_in_private_are_that_persons_own(bot, ada, bo, group, on_disk):
    for line in ("/teach zorble 🦆", "/teach деплой 🐸", "/ban 🎂"):
        await ada.say(line)
    for text, emoji in (("we zorbled it", "🦆"), ("still zorbling", "🦆"), ("ждём деплоя", "🐸")):
        assert emoji_of(await ada.say(text))[0] == emoji
        assert emoji not in await bo.hear(text)
    assert "🎂" not in await ada.in_chat(group).hear("/emoji happy birthday")
    assert "🦆" not in await ada.hear("my dad died while zorbling")
    assert "zorble 🦆" in await ada.hear("/teach")
    await ada.say("/unban 🎂")
    assert "🎂" in await ada.hear("happy birthday")
    assert on_disk('"zorble"')
    await ada.press(await ada.say("/forget"), "Erase everything")
    assert not on_disk('"zorble"')


async def test_a_correction_of_a_plain_message_stays_off_other_plain_ones(bot, ada):
    for text in ("the zorblat is ready", "I put the zorblat on the desk", "where is the zorblat?"):
        await ada.say(text)
        await ada.say("/feedback 🦆")
    for text in ("the meeting is at five", "the table is in the kitchen", "what time is it?"):
        assert "🦆" not in await ada.hear(text)


async def test_among_what_fits_a_plain_message_a_habit_still_leads(bot, ada):
    for text in ("the report is ready", "the table is in the kitchen"):
        await ada.say(text)
        await ada.say("/feedback 📝")
    assert emoji_of(await ada.say("I put the file on the desk"))[0] == "📝"


async def test_unban_in_private_speaks_of_no_group(bot, ada):
    assert await ada.hear("/unban 😀") == say("own_unban_usage")
    await ada.say("/ban 😀")
    assert await ada.hear("/unban 😀") == say("own_unbanned", emoji="😀")
