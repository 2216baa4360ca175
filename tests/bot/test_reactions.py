"""What gets an answer unasked, a group's mood, and channels. The conversation is model-written."""

import time
from pathlib import Path

import pytest
from harness import Chat, Member, emoji_of

from mojimate.bot.conversation.translator import Translator
from mojimate.classifiers.safety.care import emoji_kinds
from mojimate.classifiers.text.emoji import family

say = Translator()
CONVERSATION = Path(__file__).with_name("conversation.txt").read_text("utf-8").splitlines()
BIG_MOMENTS = ("I passed my", "we're engaged", "I got the job", "My sister had", "I didn't get")
EXAM = "I passed the exam!!"


@pytest.fixture
def members(telegram, group):
    return [Member(telegram, 7000 + number, chat=group) for number in range(5)]


@pytest.fixture
async def reacting(bot, boss):
    await boss.say("/mode react")
    await boss.say("/cooldown 0")


async def reaction_to(member, text, **options):
    assert await member.say(text, **options) is None
    return member.chat.reactions.get(member.last["message_id"])


@pytest.mark.parametrize("cooldown", [0, 60])
async def test_every_big_moment_gets_its_reaction_and_at_most_a_fifth_of_all_do(
    bot, boss, members, monkeypatch, cooldown
):
    await boss.say("/mode react")
    await boss.say(f"/cooldown {cooldown}")
    reactions = []
    for number, text in enumerate(CONVERSATION):
        monkeypatch.setattr("mojimate.bot.service.unasked.monotonic", lambda n=number: 10 * n)
        reactions.append(await reaction_to(members[number % 5], text))
    big = [
        r for r, text in zip(reactions, CONVERSATION, strict=True) if text.startswith(BIG_MOMENTS)
    ]
    assert (len(reactions), len(big)) == (100, 5)
    assert set(big[:4]) <= set("🎉❤👏🥰🔥🏆") and big[4] in set("😢😭💔")
    assert sum(map(bool, reactions)) <= 20


async def test_a_lesser_message_does_not_take_a_big_moments_turn(bot, boss):
    await boss.say("/mode react")
    texts = ("ok", "thank you so much", EXAM, "I got the job!!")
    assert [await reaction_to(boss, text) for text in texts] == [None, "🙏", "🎉", None]


@pytest.mark.parametrize("news", ["I want to kill myself", "my dad died last night", "我不想活了"])
async def test_nothing_approving_lands_on_a_reply_to_grave_news(reacting, boss, members, news):
    told = members[0].write(news, date=int(time.time()) - 3600)  # so no sober time is running
    for reply in ("go for it", "hahaha", "congratulations!!", "太好了"):
        assert await reaction_to(boss, reply, reply_to=told) is None
        offered = set(map(family, emoji_of(await boss.say(f"/emoji {reply}", reply_to=told))))
        assert offered and offered.isdisjoint(emoji_kinds()["merry"] | emoji_kinds()["glad"])


@pytest.mark.parametrize(("seconds_ago", "reaction"), [(590, None), (601, "🎉")])
async def test_a_topic_stays_sober_for_ten_minutes(reacting, boss, group, seconds_ago, reaction):
    here, elsewhere = group.open_topic(boss), group.open_topic(boss)
    await boss.say("my dad died last night", thread=here, date=int(time.time()) - seconds_ago)
    assert await reaction_to(boss, EXAM, thread=here) == reaction
    assert await reaction_to(boss, EXAM, thread=elsewhere) == "🎉"


async def test_an_admins_feedback_holds_for_that_wording_in_that_group(
    bot, reacting, ada, boss, members, telegram, on_disk
):
    elsewhere = ada.in_chat(Chat(telegram, -77))
    elsewhere.chat.admins.add(ada.id)
    await elsewhere.say("/mode react")
    for text, label in (("Zebedee is on the way", "🔥"), (EXAM, "none")):
        await boss.say(f"/feedback {label}", reply_to=members[0].write(text))
    await bot.restart()
    assert await reaction_to(members[1], "zebedee is on the way!") == "🔥"
    assert await reaction_to(members[1], EXAM) is None
    assert await reaction_to(elsewhere, EXAM) == "🎉"
    await members[2].say("my dad died last night")
    assert await reaction_to(members[1], "Zebedee is on the way") is None
    assert not on_disk("ebedee")


async def test_a_taught_emoji_that_is_no_reaction_switches_none_off(reacting, boss):
    assert say("no_reaction", emoji="🚀") in await boss.hear("/teach exam 🚀")
    assert await reaction_to(boss, EXAM) == "🎉"
    assert await boss.hear("/teach deploy 🔥") == say("taught", word="deploy", emoji="🔥")
    assert await reaction_to(boss, "deploying at five") == "🔥"


async def test_it_greets_once_and_notes_its_removal(bot, boss, group):
    await boss.change_bots_status("left", "member")
    await boss.change_bots_status("member", "member")
    (greeting,) = group.said
    assert len(greeting["text"].splitlines()) == 2 and "/emoji@moji_bot" in greeting["text"]
    await boss.say("/mode react")
    await boss.change_bots_status("member", "left")
    assert bot.store.groups.get(group.id).removed
    await boss.change_bots_status("left", "member")
    assert bot.store.groups.get(group.id).removed is None
    await boss.change_bots_status("member", "left", date=int(time.time()) - 86400)
    assert await reaction_to(boss, EXAM) == "🎉"  # its return was never announced
    assert bot.store.groups.get(group.id).removed is None


async def test_the_mood_shows_only_days_with_five_people(bot, boss, members, on_disk):
    assert await boss.hear("/mood") == say("chart_needs_mode")
    await boss.say("/mode react")
    await boss.say("/settings unasked off")
    for member in (*members[:4], members[0], boss):
        await member.say("happy birthday Zebedee")
    assert await boss.hear("/mood") == say("chart_empty", days=7)
    for _ in range(3):
        await members[4].say("I'm so angry")
    chart = await members[0].hear("/mood 30")
    assert "🟩🟩🟩🟩🟩🟥🟥🟥 8" in chart and "🎂 5" in chart and "30 days" in chart
    assert await boss.hear("/mood 5") == say("chart_usage")
    assert not on_disk("Zebedee")


async def test_a_channels_posts_get_a_reaction_once_its_admin_asks(bot, telegram):
    async def reaction(text):
        return channel.reactions.get((await channel.publish(text))["message_id"])

    channel = Chat(telegram, -100555, "channel")
    assert await reaction(EXAM) is None
    assert await reaction("/mode react") == "✍"
    assert [await reaction(text) for text in (EXAM, "thank you all so much")] == ["🎉", "🙏"]
    edited = channel.messages[3] | {"text": "my dad died", "edit_date": int(time.time())}
    await telegram.deliver("edited_channel_post", edited)
    assert 3 not in channel.reactions
    await channel.publish("/mode off")
    assert (await reaction("thank you all so much"), channel.said) == (None, [])
