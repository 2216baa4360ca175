"""The admin reviews what was learned, in the chat."""

import asyncio

import pytest
from harness import Member, buttons_of, emoji_of, until
from harness.records import correction
from harness.slang import ENGLISH

from mojimate.bot.conversation.translator import Translator
from mojimate.bot.maintenance.retraining import retrain_now

say = Translator()
FRESH = ENGLISH.fresh[0]


@pytest.fixture
async def taught(runner, admin, bo):
    await runner.start(admin_ids={admin.id, bo.id})
    for person, text in ENGLISH.by_five_people():
        runner.store.people.set_consent(person, True)
        runner.store.feedback.add(correction(person, text, "🐷"))
    return runner


async def test_a_held_lesson_is_reported_approved_rejected_and_its_authors_blocked(
    taught, admin, ada, bo
):
    assert await admin.hear("/lessons") == say("no_lessons")
    report = await admin.hear("/retrain")
    await taught.settle()
    assert "“zorpy” → 🐷 (people: 5), held: the emoji can demean" in report
    assert ["/lessons" in message["text"] for message in bo.chat.said] == [True]
    assert "🐷" not in await ada.hear(FRESH)

    page = await admin.say("/lessons")
    while "“zorpy” →" not in page["text"]:
        await admin.press(page, "›")
    assert sum(text in page["text"] for text in ENGLISH.taught) == 3
    forged = buttons_of(page)["Approve"]["callback_data"].replace(f":{admin.id}:", f":{ada.id}:")
    assert await ada.send_data(ada.chat.said[-1], forged) == say("admins_only")
    await admin.press(page, "Approve")
    assert emoji_of(await ada.say(FRESH))[0] == "🐷"
    await admin.press(page, "Reject")
    assert "rejected" in page["text"] and "🐷" not in await ada.hear(FRESH)

    for _ in ("asked", "confirmed"):
        assert taught.moji.service.lessons.blocked() == []
        await admin.press(page, "Block the authors")
    assert taught.moji.service.lessons.blocked() == [1, 2, 3, 4, 5]
    await until(lambda: "I have removed" in admin.chat.said[-1]["text"])


async def test_admins_hear_once_of_lessons_held_by_the_command_lines_retrain(
    taught, admin, telegram
):
    await asyncio.to_thread(retrain_now, taught.settings, lambda stage: None)
    for _ in range(2):
        await asyncio.to_thread(taught.moji.service.housekeeping.do_round)
        await Member(telegram, 7).say("/id")
    await taught.restart()
    await Member(telegram, 7).say("/id")
    assert ["wait for your approval" in message["text"] for message in admin.chat.said] == [True]
