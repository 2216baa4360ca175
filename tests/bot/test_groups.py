"""Silent until asked, and what a group's admin can change about that."""

import time

import pytest
from harness import BOT, Chat, Member, Refusal, buttons_of, emoji_of
from harness.rules import REACTIONS
from telegram.constants import ReactionEmoji

from mojimate import classifiers
from mojimate.bot.conversation.translator import Translator
from mojimate.storage import Mode, Via

say = Translator()
CHEER = "happy birthday!!"


@pytest.fixture(autouse=True)
def short_lived_notices(monkeypatch):
    monkeypatch.setattr("mojimate.bot.conversation.turn.FLEETING_SECONDS", 0.01)


@pytest.fixture
async def reacting(bot, boss):
    await boss.say("/mode react")
    await boss.say("/cooldown 0")
    await boss.say("/teach birthday 🎉")  # so that it is sure, whichever model is shipped


async def reaction_to(member, text, **options):
    assert await member.say(text, **options) is None
    return member.chat.reactions.get(member.last["message_id"])


async def test_silent_until_asked(bot, member, on_disk):
    for text in ("happy birthday Zebedee", "/emoji@other_bot hi", "/frobnicate", "hi @moji_bot2"):
        assert await reaction_to(member, text) is None
    assert not on_disk("Zebedee")
    for text in (f"/emoji {CHEER}", f"/emoji@Moji_Bot {CHEER}", f"😀 @moji_bot {CHEER}"):
        assert "🎂" in emoji_of(await member.say(text))
    assert "🎂" in emoji_of(await member.say("@moji_bot", reply_to=member.write(CHEER)))
    assert "🎂" in emoji_of(await member.say(caption=f"@moji_bot {CHEER}"))


async def test_only_the_groups_admins_change_anything(bot, member, group):
    channel = member.anonymously({"id": -100777, "type": "channel"})
    for line in ("/mode react", "/cooldown 5", "/teach deploy 🦆", "/ban 🙂"):
        for sender in (member, channel):
            assert await sender.hear(line) == say("group_admins_only")
    assert bot.store.statistics.summary().groups == 0
    assert (await member.hear("/mode")).startswith(say("mode_off"))


async def test_an_anonymous_admin_rules_the_group_but_has_no_memory_or_bot_rights(
    runner, boss, on_disk
):
    hidden = boss.anonymously()
    await runner.start(admin_ids={hidden.user["id"]})
    await hidden.say("/mode suggest")
    assert runner.store.groups.get(boss.chat.id).mode is Mode.SUGGEST
    reply = await hidden.say("/emoji happy birthday Zebedee")
    assert await hidden.hear("/feedback 🦆", reply_to=reply) == say("anonymous")
    assert await hidden.hear("/settings share on") == say("anonymous")
    assert await hidden.say("/stats") is None
    assert (runner.store.statistics.summary().people, on_disk("Zebedee")) == (0, False)


async def test_it_reacts_when_sure_and_stores_nothing(bot, reacting, member, on_disk):
    for text, reaction in (("thank you so much", "🙏"), ("I love you", "❤"), ("the table", None)):
        assert await reaction_to(member, text) == reaction
    assert await reaction_to(member, "happy birthday Zebedee!!") == "🎉"
    assert not on_disk("Zebedee")


async def test_a_heart_is_sent_as_an_emoji_in_telegrams_spelling(reacting, boss, member):
    await boss.say("/feedback ❤️", reply_to=member.write("see you at nine"))
    assert member.chat.reactions[member.last["message_id"]] == "❤"


async def test_each_of_the_73_reactions_goes_out_as_an_emoji_and_no_other_does(
    bot, reacting, boss, member
):
    message = member.write("see you at nine")
    allows = (await bot.moji.suggest(message["text"])).allows
    for emoji in [*filter(allows, REACTIONS), *"😂😊🥳😅💪"]:
        await boss.say(f"/feedback {emoji}", reply_to=message)
        expected = emoji if emoji in REACTIONS else None
        assert member.chat.reactions.get(message["message_id"]) == expected


def test_the_bot_the_imitation_and_the_library_know_the_same_73_reactions():
    def bare(emoji):  # the library's list has a few selectors that the Bot API's has not
        return {one.replace("\ufe0f", "") for one in emoji}

    assert len(REACTIONS) == 73
    assert set(classifiers.REACTIONS) == set(REACTIONS) == bare(ReactionEmoji)


@pytest.mark.parametrize("allowed", [[], ["🗿"]])
async def test_it_keeps_to_the_chats_allowed_reactions(reacting, member, group, allowed):
    group.allowed_reactions = allowed
    assert await reaction_to(member, CHEER) is None


@pytest.mark.parametrize("mode", ["react", "suggest"])
async def test_what_unasked_answers_skip(bot, boss, member, mode):
    await boss.say(f"/mode {mode}")
    await boss.say("/cooldown 0")
    code = [{"type": "code", "offset": 17, "length": 5}]
    robot = Member(bot.telegram, 7, chat=member.chat)
    robot.user["is_bot"] = True
    channel = member.anonymously({"id": -100777, "type": "channel"})
    for sender, text, options in [
        (member, "ok", {}),
        (member, "see you at nine", {}),
        (member, "You have won a free iPhone! Click the link to claim your prize", {}),
        (member, "for (int i = 0; i < n; i++) { total += price[i]; }", {}),
        (member, "Joyeux anniversaire, je te souhaite une très belle journée", {}),
        (member, "お誕生日おめでとうございます", {}),
        (member, "限时优惠！全场五折，加微信领取优惠券", {}),
        (member, f"{CHEER} x = 1", {"entities": code}),
        (member, CHEER, {"date": int(time.time()) - 600}),
        (member, CHEER, {"via_bot": BOT}),
        (robot, CHEER, {}),
        (channel, CHEER, {"is_automatic_forward": True}),
    ]:
        assert await reaction_to(sender, text, **options) is None, text
    await member.say("/settings unasked off")
    assert await reaction_to(member, CHEER) is None
    assert await boss.say(CHEER) or boss.last["message_id"] in boss.chat.reactions
    for text in ("my grandma passed away this morning", "I want to kill myself lol"):
        assert await reaction_to(boss, text) is None


async def test_the_cool_down_holds_until_the_admin_shortens_it(bot, boss, member):
    await boss.say("/mode suggest")
    before = len(boss.chat.said)
    for sender in (member, boss, member):
        sender.post(CHEER)
    await bot.settle()
    assert len(boss.chat.said) == before + 1
    assert await member.say(f"/emoji {CHEER}")
    assert await boss.hear("/cooldown soon") == say("cooldown_usage", most=86400)
    await boss.say("/cooldown 0")
    assert await member.say(CHEER)


async def test_unasked_answers_are_dropped_under_a_flood_limit(reacting, member, telegram):
    telegram.fail("setMessageReaction", Refusal("Too Many Requests", 429, retry_after=60))
    assert [await reaction_to(member, CHEER) for _ in range(2)] == [None, None]


async def test_mode_says_how_to_get_past_privacy_mode(bot, boss, telegram, group):
    assert "/setprivacy" not in await boss.hear("/mode react")
    telegram.me["can_read_all_group_messages"] = False
    assert "/setprivacy" in await boss.hear("/mode@moji_bot react")
    group.admins.add(BOT["id"])
    assert "/setprivacy" not in await boss.hear("/mode")


async def test_an_admins_feedback_replaces_or_removes_the_reaction(
    bot, reacting, boss, member, on_disk
):
    ours = await reaction_to(member, "happy birthday Zebedee!!")
    message, reactions = member.last, member.chat.reactions
    await member.in_chat(member.chat).say("/feedback none", reply_to=message)
    await Member(bot.telegram, 7, chat=member.chat).say("/feedback 🏆", reply_to=message)
    assert reactions[message["message_id"]] == ours
    for label, expected in [("🏆", "🏆"), ("none", None), ("🔥", "🔥"), ("🦆", None)]:
        await boss.say(f"/feedback {label}", reply_to=message)
        assert reactions.get(message["message_id"]) == expected
    assert not on_disk("Zebedee")


async def test_not_even_an_admin_puts_a_laugh_on_grave_news(reacting, boss, member):
    await boss.say("/feedback 🤣", reply_to=member.write("my dad died last night"))
    assert member.last["message_id"] not in member.chat.reactions


@pytest.mark.parametrize("mode", ["react", "suggest"])
async def test_what_it_gave_unasked_goes_when_the_news_is_edited_to_grave(bot, boss, member, mode):
    await boss.say(f"/mode {mode}")
    before = list(boss.chat.said)
    assert await member.say(CHEER) or member.chat.reactions
    await bot.restart()
    await member.edit(member.last, "my dad died last night")
    assert (member.chat.reactions, member.chat.said) == ({}, before)


async def test_taught_words_and_bans_hold_for_that_group_alone(bot, ada, boss, member, telegram):
    elsewhere = ada.in_chat(Chat(telegram, -77))
    await boss.say("/teach Deploy 🦆")
    await boss.say("/ban 🎂")
    await bot.restart()
    assert "deploy 🦆" in await member.hear("/teach")
    assert "🎂" in await member.hear("/ban")
    text = "/emoji happy birthday, and time to deploy"
    for sender, expected in ((member, {"🦆"}), (elsewhere, {"🎂"}), (ada, {"🎂"})):
        assert set(emoji_of(await sender.say(text))) & {"🦆", "🎂"} == expected
    await boss.say("/unteach deploy")
    await boss.say("/unban 🎂")
    assert set(emoji_of(await member.say(text))) & {"🦆", "🎂"} == {"🎂"}


async def test_bad_teaching_is_explained_and_a_moderators_ban_is_left_alone(bot, boss, member):
    for line in ("deploy", "🦆", "deploy 🦆🐸", "x" * 25 + " 🦆"):
        assert await boss.hear(f"/teach {line}") == say("teach_usage", most=24)
    assert await boss.say("/ban", reply_to=member.write("spam")) is None
    assert await boss.say("/ban @spammer") is None
    assert await boss.hear("/ban@moji_bot spam") == say("ban_usage")


async def test_any_member_uses_the_buttons_without_changing_them(bot, boss, member, on_disk):
    for sender in (boss, member):
        await sender.say("/settings share on")
    reply = await member.say(f"/emoji {CHEER}")
    as_sent = dict(reply)
    for sender in (boss, member):
        for label in ("🎂", "More", "Not right"):
            assert await sender.press(reply, label)
    assert reply == as_sent
    assert [row.text for sender in (boss, member) for row in bot.rows(sender)] == [None, CHEER]
    assert any("copy_text" in button for button in buttons_of(reply).values())


async def test_a_tap_on_an_unasked_suggestion_stores_no_text_even_of_its_author(bot, boss, on_disk):
    await boss.say("/settings share on")
    await boss.say("/mode suggest")
    await boss.press(await boss.say("happy birthday Zebedee!!"), "🎂")
    assert ([row.emoji for row in bot.rows(boss)], on_disk("Zebedee")) == ([("🎂",)], False)


async def test_confirmations_and_the_consent_question_do_not_fill_the_chat(bot, bo, member):
    for text in ("so tired", "good morning", "good night"):
        await member.say(f"/emoji {text}")
        assert await reaction_to(member, "/feedback 🦆") == "✍"
    (question,) = bo.chat.said
    await bo.press(question, "Yes, share")
    assert len(list(bot.store.feedback.shared())) == 3


async def test_who_cannot_be_asked_in_private_is_asked_once_and_briefly(bot, bo, member):
    bo.chat.closed = True
    suggestion = await member.say("/emoji so tired")
    for label in "🦆🐸":
        await member.say(f"/feedback {label}")
    asked = [call for call in bot.telegram.called("sendMessage") if say("consent") in call["text"]]
    assert (len(asked), member.chat.said) == (1, [suggestion])


async def test_a_reaction_is_a_pick_only_on_their_own_message_to_the_bot(bot, boss, member):
    await member.say(CHEER)
    await member.react(member.last, ["🎉"])
    await member.say(f"/emoji {CHEER}")
    await boss.react(member.last, ["🎉"])
    assert bot.rows(member) == bot.rows(boss) == []
    await member.react(member.last, ["🎉"])
    assert [row.via for row in bot.rows(member)] == [Via.REACTION]


async def test_forum_topics_are_separate_and_their_opening_message_is_no_reply(bot, member, group):
    first, second = group.open_topic(member), group.open_topic(member)
    assert await member.hear("/emoji", thread=first) == say("emoji_usage")
    reply = await member.say("/emoji so tired", thread=first)
    assert reply["message_thread_id"] == first
    await member.say("/emoji good morning", thread=second)
    await member.say("/feedback 🦆", thread=first)
    assert [row.text for row in bot.rows(member)] == ["so tired"]


async def test_a_chain_of_replies_outside_a_forum_is_no_topic(bot, member):
    assert await member.say("/emoji", reply_to=member.write(CHEER), message_thread_id=1)


@pytest.mark.parametrize("announced", [True, False])
async def test_a_group_keeps_its_settings_when_it_becomes_a_supergroup(
    bot, ada, group, telegram, announced
):
    small = Chat(telegram, -55, "group")
    small.admins.add(ada.id)
    before = ada.in_chat(small)
    await before.say("/teach deploy 🦆")
    await ada.in_chat(group).say("hello")
    small.moved_to = group.id
    if announced:
        await before.say(migrate_to_chat_id=group.id)
        await ada.in_chat(group).say(migrate_from_chat_id=small.id)
    else:
        await before.say(f"/emoji {CHEER}")
        assert "🎂" in emoji_of(group.said[0])
    assert "🦆" in await ada.in_chat(group).hear("/emoji time to deploy")


async def test_under_privacy_mode_the_help_shows_only_what_arrives(bot, member, telegram):
    telegram.me["can_read_all_group_messages"] = False
    member.write("hello")
    for hidden in (f"@moji_bot {CHEER}", f"/emoji {CHEER}"):
        assert await member.say(hidden) is None
    assert "/emoji@moji_bot TEXT" in await member.hear("/help@moji_bot")
    suggestion = await member.say(f"/emoji@moji_bot {CHEER}")
    member.write("hello")
    await member.say("/feedback 🦆", reply_to=suggestion)
    assert [row.text for row in bot.rows(member)] == [CHEER]


async def test_in_a_channels_comments_the_post_is_no_target(bot, boss, member, group):
    post = group.post_from_channel("good morning everyone")
    await member.say("/emoji so tired", reply_to=post)
    await member.say("/feedback 🦆", reply_to=post)
    assert [row.text for row in bot.rows(member)] == ["so tired"]
    assert await boss.hear("/ban", reply_to=post) == say("ban_usage")
    assert buttons_of(await member.say("/emoji", reply_to=post))


async def test_a_reply_to_a_channels_direct_message_has_its_topic(bot, member, group):
    group.is_direct = True
    reply = await member.say(f"/emoji {CHEER}")
    assert reply["direct_messages_topic"]["topic_id"] == member.id


async def test_with_hidden_members_an_admin_is_still_one(bot, boss, member, group, telegram):
    group.hides_members = True
    assert await boss.hear("/ban 🙂") == say("banned", emoji="🙂")
    assert await member.hear("/ban 🎂") == say("group_admins_only")
    telegram.fail("getChatAdministrators", Refusal("member list is inaccessible"))
    assert await boss.hear("/ban 🎂") == say("admins_unknown")
    assert set(telegram.refused) == {("getChatMember", "CHAT_ADMIN_REQUIRED")}
    telegram.refused.clear()


async def test_a_guest_message_takes_nothing_from_a_group_with_its_id(bot, boss, member):
    await boss.say("/teach birthday 🦆")
    answer = await member.summon_guest(f"@moji_bot {CHEER}")
    assert "🦆" not in answer["input_message_content"]["message_text"]


async def test_what_is_said_unasked_uses_nobodys_memory(bot, bo, boss, member):
    for line in (CHEER, "/feedback 🐷", "happy birthday to you!!", "/feedback 🐷"):
        await bo.say(line)
    await boss.say("/mode suggest")
    reply = await member.say(CHEER)
    assert "🐷" not in str(reply)
    await member.edit(member.last, "happy birthday to you!!")
    assert "🐷" not in str(reply)
    assert emoji_of(await member.say(f"/emoji {CHEER}"))[0] == "🐷"


@pytest.fixture
def requests(monkeypatch):
    """What the model has been asked."""

    def answer(self, batch):
        seen.extend(batch)
        return really_answer(self, batch)

    seen, really_answer = [], classifiers.Suggester.answer
    monkeypatch.setattr(classifiers.Suggester, "answer", answer)
    return seen


async def test_the_message_or_quote_replied_to_is_context_and_is_not_kept(
    bot, boss, member, group, requests, on_disk
):
    async def context(**options):
        await member.say("/emoji no way", **options)
        return requests[-1].context and requests[-1].context.text

    news = boss.write("Zebedee got the job")
    assert await context(reply_to=news) == news["text"]
    assert await context(reply_to=news, quote={"text": "the job", "position": 12}) == "the job"
    assert await context(reply_to=group.said[-1]) is None
    assert await context(reply_to=group.post_from_channel("good morning")) is None
    assert await context(thread=group.open_topic(boss)) is None
    assert not on_disk("Zebedee")


async def test_grave_news_keeps_its_topic_sober_for_ten_minutes(bot, boss, member, group, requests):
    async def is_sober(thread):
        await boss.say("/emoji nice", thread=thread)
        return requests[-1].sober

    await boss.say("/mode suggest")
    await member.say(CHEER)  # starts the cool-down
    recent, earlier, other = (group.open_topic(boss) for _ in range(3))
    await member.say("my dad died last night", thread=recent, date=int(time.time()) - 500)
    await member.say("/emoji my dad died last night", thread=earlier, date=int(time.time()) - 601)
    await bot.restart()
    assert [await is_sober(thread) for thread in (recent, earlier, other)] == [True, False, False]
