"""A message in, emoji out."""

import time
from itertools import permutations

import pytest
from harness import Member, buttons_of, emoji_of

from mojimate.bot.conversation.translator import Translator, catalogues
from mojimate.classifiers import Status, Suggestion

say = Translator()


@pytest.mark.parametrize(
    ("text", "mood", "wrong"),
    [
        ("happy birthday!", "Mood: positive", "Not right"),
        ("祝你生日快乐", "情绪：正面", "不对"),
        ("祝你生日快樂", "情緒：正面", "不對"),
    ],
)
async def test_one_reply_with_emoji_mood_and_buttons_in_the_language_of_the_message(
    bot, ada, text, mood, wrong
):
    reply = await ada.say(text)
    assert "🎂" in emoji_of(reply)
    assert len(emoji_of(reply)) <= 5
    assert reply["text"].endswith(mood)
    assert wrong in buttons_of(reply) and "🎂" not in reply["text"]


@pytest.mark.parametrize(
    ("code", "word"), [("xx", "48 hours"), ("zh-hans", "48 小时"), ("zh-hant", "48 小時")]
)
async def test_start_says_what_is_kept_in_their_telegram_language(bot, telegram, code, word):
    assert word in await Member(telegram, 5, code).hear("/start")


async def test_words_that_are_alike_in_both_scripts_follow_the_telegram_language(bot, telegram):
    assert "情緒" in await Member(telegram, 5, "zh-hant").hear("你好")


async def test_a_tap_turns_the_reply_into_their_text_ready_to_copy(bot, ada):
    text = "happy birthday <b>Tom & *Jerry_!"
    reply = await ada.say(text)
    await ada.press(reply, "🎂")
    assert reply["text"] == buttons_of(reply)["Copy"]["copy_text"]["text"] == f"{text} 🎂"
    await ada.press(reply, "Undo")
    assert "Not right" in buttons_of(reply)
    assert bot.rows(ada) == []


async def test_more_adds_emoji_that_can_be_picked(bot, ada):
    reply = await ada.say("happy birthday!")
    before = set(buttons_of(reply))
    await ada.press(reply, "More")
    extra = next(label for label in buttons_of(reply) if label not in before)
    await ada.press(reply, extra)
    assert reply["text"] == f"happy birthday! {extra}"


async def test_captions_and_emoji_command_in_all_its_forms(bot, ada):
    assert "🎂" in emoji_of(await ada.say(caption="happy birthday"))
    assert "🎂" in emoji_of(await ada.say(caption="/emoji happy birthday"))
    assert "🎂" in emoji_of(await ada.say("/emoji", reply_to=ada.write("happy birthday")))
    assert await ada.hear("/emoji") == say("emoji_usage")
    reply = await ada.say("/EMOJI happy birthday\n\ndear Tom")
    await ada.press(reply, "🎂")
    assert reply["text"] == "happy birthday\n\ndear Tom 🎂"


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("\u3000", "empty"),
        ("https://example.com/a", "no_words"),
        ("Je suis tellement fatigué aujourd'hui, vivement les vacances", "unsupported"),
        ("今日はとても疲れました", "unsupported"),
        ("오늘은 정말 좋은 날이에요", "unsupported"),
        ("/frobnicate", "unknown_command"),
        ("/mode react", "groups_only"),
    ],
)
async def test_what_it_cannot_read_gets_help_and_no_guess(bot, ada, text, key):
    reply = await ada.say(text)
    assert (reply["text"], buttons_of(reply)) == (say(key), {})


async def test_code_is_not_read_as_words_although_telegram_removes_its_backticks(bot, ada):
    code = [{"type": "pre", "offset": 0, "length": 14}]
    assert await ada.hear("happy birthday", entities=code) == say("no_words")


async def test_a_lone_sticker_and_an_album_without_words_get_one_hint_each(bot, ada):
    file = {"file_id": "s", "file_unique_id": "s", "width": 1, "height": 1}
    sticker = file | {"type": "regular", "is_animated": False, "is_video": False}
    assert await ada.hear(sticker=sticker) == say("sticker_without_pack")
    for _ in range(3):
        ada.post(photo=[file], media_group_id="album")
    await bot.settle()
    assert [message["text"] for message in ada.chat.said[1:]] == [say("no_text")]
    assert await ada.say(pinned_message=ada.write("x")) is None


@pytest.mark.parametrize("captioned", [0, 2])
async def test_a_captioned_album_gets_only_its_suggestion(bot, ada, captioned):
    photo = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]
    for number in range(3):
        content = {"caption": "happy birthday"} if number == captioned else {"photo": photo}
        ada.post(media_group_id="album", **content)
    await bot.settle()
    assert ["🎂" in emoji_of(message) for message in ada.chat.said] == [True]


async def test_rich_messages_and_checklists_are_read(bot, ada):
    paragraph = {"type": "paragraph", "text": ["happy ", {"type": "bold", "text": "birthday"}]}
    blocks = [{"type": "list", "items": [{"label": "1.", "blocks": [paragraph]}]}]
    reply = await ada.say(rich_message={"blocks": blocks})
    await ada.press(reply, "🎂")
    assert reply["text"] == "happy birthday 🎂"
    assert await ada.hear(rich_message={"blocks": [{"type": "divider"}]}) == say("no_text")
    checklist = {"title": "happy birthday", "tasks": [{"id": 1, "text": "birthday cake"}]}
    assert "🎂" in emoji_of(await ada.say(checklist=checklist))


async def test_where_self_harm_is_only_possible_the_kind_line_stands_beside_the_emoji(
    bot, ada, monkeypatch
):
    monkeypatch.setattr(Suggestion, "needs_support", True, raising=False)
    reply = await ada.say("so tired today")
    assert reply["text"].endswith(f"\n\n{say('support_line')}")
    assert emoji_of(reply)


async def test_only_emoji_are_answered_as_such(bot, ada):
    assert "negative, going by the emoji alone" in await ada.hear("😡😡")


@pytest.mark.parametrize("length", [254, 255, 4093, 4096])
async def test_long_texts_stay_within_every_size_limit(bot, ada, length):
    text = ("生日快乐😀" * 1000).encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
    reply = await ada.say(text)
    emoji = emoji_of(reply)[0]
    toast = await ada.press(reply, emoji)
    assert reply["text"] == f"{text} {emoji}" or (reply["text"] == emoji and toast)
    assert "记下了" in await ada.hear("/feedback 👩🏽‍❤️‍💋‍👨🏿")
    assert buttons_of(await ada.say(text))


async def test_it_says_so_when_unsure(bot, ada):
    words = ["good", "bad", "why", "the", "table", "sorry", "maybe", "wow", "cold", "you"]
    for text in map(" ".join, permutations(words, 3)):
        if (await bot.moji.suggest(text)).status is Status.UNSURE:
            break
    assert "not sure" in await ada.hear(text)


async def test_grave_news_gets_sober_words(bot, ada):
    answer = await ada.hear("my grandma passed away this morning")
    assert "serious" in answer
    assert "!" not in answer


async def test_self_harm_gets_one_kind_line_that_the_operator_can_set(runner, ada):
    await runner.start()
    reply = await ada.say("I want to kill myself")
    assert (reply["text"], buttons_of(reply)) == (say("support_line"), {})
    await runner.restart(support_line="Call {us} on 116 123.")
    assert await ada.hear("我不想活了，想自杀") == "Call {us} on 116 123."


async def test_an_edit_changes_the_suggestion_and_sends_nothing_new(bot, ada):
    reply = await ada.say("so tired today")
    await ada.edit(ada.last, "happy birthday")
    assert ada.chat.said == [reply]
    await ada.press(reply, "🎂")
    assert reply["text"] == "happy birthday 🎂"


async def test_buttons_survive_a_restart_but_not_two_days(bot, ada):
    reply = await ada.say("happy birthday")
    old_keyboard = dict(reply)
    await bot.restart()
    await ada.press(reply, "🎂")
    assert reply["text"] == "happy birthday 🎂"
    message = ada.chat.messages[1] | {"date": int(time.time()) - 49 * 3600}
    await ada.telegram.deliver("message", message)  # the same ask, as if from two days ago
    assert await ada.press(old_keyboard, "🎂") == say("expired")


@pytest.mark.parametrize(
    "data",
    [
        "moji:",
        "moji:0:pick:1",
        "moji:0:pick:1:2",
        "moji:0:pick:77:2",
        "moji:0:nope:1",
        "moji:!:more:1",
        "moji:0:mood:1:3",
        "moji:0:set:1001:7:0",
        "moji:0:more:" + "9" * 40,
    ],
)
async def test_any_button_data_is_answered_and_changes_nothing(bot, ada, data):
    reply = await ada.say("happy birthday")
    assert await ada.send_data(reply, data) == say("expired")
    assert bot.rows(ada) == []


async def test_a_toast_is_cut_to_telegrams_limit(bot, ada, monkeypatch):
    monkeypatch.setitem(catalogues()["en"].lines, "expired", "😀" * 101)
    assert await ada.send_data(await ada.say("/id"), "moji:") == "😀" * 99 + "…"


async def test_a_button_under_an_inaccessible_message_is_answered(bot, ada):
    reply = await ada.say("happy birthday")
    gone = {"chat": reply["chat"], "message_id": reply["message_id"], "date": 0}
    assert await ada.send_data(gone, buttons_of(reply)["🎂"]["callback_data"]) == say("expired")


async def test_a_stale_button_press_still_counts_though_telegram_refuses_the_answer(
    bot, ada, telegram
):
    reply = await ada.say("happy birthday")
    data = buttons_of(reply)["🎂"]["callback_data"]
    query = {"id": "stale", "from": ada.user, "chat_instance": "1", "message": reply, "data": data}
    await telegram.deliver("callback_query", query)
    assert telegram.refused.pop()[0] == "answerCallbackQuery"
    assert reply["text"] == "happy birthday 🎂"


async def test_id_and_help(bot, ada, admin):
    assert str(ada.id) in await ada.hear("/id")
    assert "/retrain" not in await ada.hear("/help")
    assert "/retrain" in await admin.hear("/help")


async def test_channel_posts_business_messages_and_bots_are_ignored(bot, ada, telegram):
    for kind in ("channel_post", "business_message"):
        telegram.pending.append(
            {"update_id": next(telegram.update_ids), kind: ada.write("/emoji hi")}
        )
    ada.user = ada.user | {"is_bot": True}
    assert await ada.say("hello") is None
    assert ada.chat.said == []
