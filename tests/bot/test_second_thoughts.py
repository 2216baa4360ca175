"""Edits, an admin's removals and Undo: what the bot gave does not outlast its reason."""

import pytest
from harness import Member, buttons_of, emoji_of

from mojimate.bot.conversation.translator import Translator

say = Translator()
JOB, DEATH, DESPAIR = "I got the job!!", "my dad died", "I want to kill myself"


async def set_mode(boss, mode):
    await boss.say(f"/mode {mode}")
    await boss.say("/cooldown 0")


async def reaction_to(member, text, **options):
    await member.say(text, **options)
    return member.chat.reactions.get(member.last["message_id"])


@pytest.mark.parametrize("restart", [False, True])
async def test_every_answer_about_a_message_follows_its_edit(bot, boss, member, on_disk, restart):
    news = member.write(JOB)
    replies = [await boss.say(line, reply_to=news) for line in ("/emoji", "/decorate")]
    replies.append(await boss.anonymously().say("/emoji", reply_to=news))
    assert all("🎉" in " ".join([one["text"], *emoji_of(one)]) for one in replies)
    if restart:
        await bot.restart()
    await member.edit(news, "my dad Zebedee died")
    assert not any("🎉" in " ".join([one["text"], *buttons_of(one)]) for one in replies)
    assert boss.chat.said == replies and not on_disk("Zebedee")


async def test_a_second_answer_in_private_follows_the_edit_too(bot, ada):
    first, news = await ada.say(JOB), ada.last
    second = await ada.say("/emoji", reply_to=news)
    await ada.edit(news, DEATH)
    assert "🎉" not in emoji_of(second) == emoji_of(first)


async def test_an_edited_suggestion_keeps_its_askers_memory_not_the_authors(bot, bo, boss, member):
    await bo.say("/teach birthday 🐷")
    await boss.say("/settings language de")
    reply = await boss.say("/emoji", reply_to=member.write(JOB))
    await member.edit(member.last, "happy birthday")
    assert "🎂" in emoji_of(reply) and "🐷" not in emoji_of(reply)
    assert Translator("de")("button_wrong") in buttons_of(reply)


async def test_an_unasked_suggestion_goes_when_its_message_no_longer_matters(bot, boss, member):
    await set_mode(boss, "suggest")
    reply = await member.say("we got engaged!!")
    await member.edit(member.last, JOB)
    assert reply in member.chat.said
    for text in ("ok", "okay"):
        await member.edit(member.last, text)
        assert reply not in member.chat.said


@pytest.mark.parametrize("labels", [["🔥"], ["none"], ["🔥", "none", "🏆"]])
async def test_undo_takes_back_the_groups_correction(bot, boss, member, labels):
    await set_mode(boss, "react")
    shown, news, reactions = [await reaction_to(member, JOB)], member.last, member.chat.reactions
    for label in labels:
        await boss.say(f"/feedback {label}", reply_to=news)
        shown.append(reactions.get(news["message_id"]))
    assert shown == ["🎉", *(None if label == "none" else label for label in labels)]
    for before in reversed(shown[:-1]):
        assert await reaction_to(boss, "/undo") == "✍"
        assert reactions.get(news["message_id"]) == before == await reaction_to(member, JOB)
    assert bot.store.groups.get(boss.chat.id).corrections == {}


async def test_an_undo_right_behind_its_correction_does_not_overtake_it(bot, boss, member):
    await set_mode(boss, "react")
    boss.post("/feedback 🔥", reply_to=member.write(JOB))
    boss.post("/undo")
    await bot.settle()
    assert await reaction_to(member, JOB) == "🎉"


async def test_undo_leaves_another_admins_later_correction(bot, boss, member, telegram):
    other = Member(telegram, 7, chat=boss.chat)
    boss.chat.admins.add(other.id)
    await set_mode(boss, "react")
    await member.say(JOB)
    news = member.last
    for admin, label in ((boss, "🔥"), (other, "🏆")):
        await admin.say(f"/feedback {label}", reply_to=news)
    for admin, left in ((boss, "🏆"), (other, "🎉")):
        await admin.say("/undo")
        assert boss.chat.reactions[news["message_id"]] == left == await reaction_to(member, JOB)


async def test_undo_puts_no_reaction_back_on_an_edited_message(bot, boss, member):
    await set_mode(boss, "react")
    await member.say(JOB)
    await boss.say("/feedback none", reply_to=member.last)
    await member.edit(member.last, DEATH)
    await boss.say("/undo")
    assert member.last["message_id"] not in member.chat.reactions


@pytest.mark.parametrize("to_suggestion", [True, False])
async def test_feedback_none_removes_an_unasked_suggestion(bot, boss, member, to_suggestion):
    await set_mode(boss, "suggest")
    reply = await member.say(JOB)
    target = reply if to_suggestion else member.last
    assert await member.hear("/feedback none", reply_to=target) == say("group_admins_only")
    assert await reaction_to(boss, "/feedback none", reply_to=target) == "✍"
    assert reply not in boss.chat.said
    assert await member.say(JOB) is None
    await boss.say("/undo")
    assert await member.say(JOB)


async def test_feedback_none_learns_nothing_from_the_bots_own_words(bot, boss, member):
    notice = await boss.say("/mode suggest")
    assert await boss.hear("/feedback none", reply_to=notice) == say("reaction_usage")
    reply = await member.say(JOB)
    await bot.restart()
    assert await boss.hear("/feedback none", reply_to=reply) == say("too_old")
    assert reply not in boss.chat.said
    assert bot.store.groups.get(boss.chat.id).corrections == {}


async def test_in_a_group_the_kind_line_is_for_who_asks_about_their_own_text(bot, boss, member):
    await set_mode(boss, "suggest")
    assert await member.say(DESPAIR) is None
    told, line = member.last, say("support_line")
    for text, target in ((f"/emoji {DESPAIR}", None), ("/emoji", told), ("/decorate", told)):
        reply = await member.say(text, reply_to=target)
        assert (reply["text"], buttons_of(reply)) == (line, {})
    assert line not in await boss.hear("/emoji", reply_to=told)
    for guest, is_author in ((member, True), (boss, False)):
        result = await guest.summon_guest("@moji_bot", reply_to=told)
        assert (result["input_message_content"]["message_text"] == line) is is_author
    reply = await boss.say("/emoji", reply_to=member.write(JOB))
    await member.edit(member.last, DESPAIR)
    assert line not in reply["text"]
