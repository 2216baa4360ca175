"""Telegram is slow, away, or says no."""

import asyncio
import math
import time
from itertools import count

import httpx
import pytest
from harness import TOKEN, FakeTelegram, Member, Refusal, emoji_of, free_port, until

from mojimate.bot import pacing
from mojimate.bot.lanes import FLOOD_BACKLOG
from mojimate.classifiers import MojimateError, Suggester

CHEER = "happy birthday"
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


@pytest.mark.parametrize(
    "refusal",
    [
        Refusal("Too Many Requests", 429, retry_after=1),
        Refusal("Bad Gateway", 502),
        Refusal("Internal Server Error", 500),
    ],
    ids=str,
)
async def test_a_refused_reply_is_sent_again_and_arrives_once(bot, ada, telegram, refusal):
    await ada.say(CHEER)
    telegram.fail("sendMessage", refusal)
    assert "🦆" in await ada.hear("/feedback 🦆")
    assert (len(ada.chat.said), len(bot.rows(ada))) == (2, 1)


async def test_a_reply_that_may_have_arrived_is_not_repeated(bot, ada, telegram):
    telegram.fail("sendMessage", None)
    reply = await ada.say(CHEER)
    await ada.press(reply, "🎂")
    assert reply["text"] == f"{CHEER} 🎂"


async def test_a_reply_that_timed_out_is_not_repeated(runner, ada, telegram, monkeypatch):
    async def slowly(method, values):
        result = await call(method, values)
        await asyncio.sleep(0.7 if method == "sendMessage" else 0)
        return result

    call = telegram.call
    monkeypatch.setattr("mojimate.bot.connection.REQUEST_TIMEOUT_SECONDS", 0.5)
    monkeypatch.setattr(telegram, "call", slowly)
    await runner.start()
    await ada.say(CHEER)
    await ada.say("/feedback 🦆")
    assert (len(ada.chat.said), len(runner.rows(ada))) == (2, 1)


@pytest.mark.parametrize("refusal", [Refusal("chat not found"), Refusal("Forbidden", 403)], ids=str)
async def test_a_bad_request_or_a_block_is_not_retried_and_loses_nothing(
    bot, ada, telegram, refusal
):
    await ada.say(CHEER)
    telegram.fail("sendMessage", refusal)
    assert await ada.say("/feedback 🦆") is None
    assert emoji_of(await ada.say(CHEER))[0] == "🦆"


async def test_an_update_that_the_library_cannot_read_stops_nothing(bot, ada, telegram, caplog):
    telegram.post("callback_query", {"id": "1", "data": "a secret"})
    assert await ada.say(CHEER)
    assert ("could not be read" in caplog.text, "secret" in caplog.text) == (True, False)


async def test_a_reply_whose_receipt_cannot_be_read_is_not_followed_by_an_apology(
    bot, ada, telegram
):
    telegram.on_send = lambda message: message.update(link_preview_options="not an object")
    assert "🎂" in await ada.hear(CHEER)


async def test_a_link_in_their_text_gets_no_preview(bot, ada, telegram):
    await ada.press(await ada.say(f"{CHEER} example.org"), "🎂")
    assert telegram.called("editMessageText")[0]["link_preview_options"]["is_disabled"]


async def test_a_flood_limit_in_one_chat_holds_up_no_other(bot, ada, bo, telegram):
    telegram.fail("sendMessage", Refusal("Too Many Requests", 429, retry_after=200), chat=ada.id)
    ada.post(CHEER)
    await until(lambda: not telegram.faults[0].times)
    bo.post(CHEER)
    await until(lambda: bo.chat.said)
    assert ada.chat.said == []


async def test_a_flooding_person_delays_nobody_and_loses_no_correction(
    runner, ada, bo, monkeypatch
):
    monkeypatch.setattr(pacing, "PRIVATE_PACE", pacing.Pace(interval=0.1, burst=1))
    await runner.start(rate_limit=True)
    for number in range(150):
        ada.post(f"so tired on day {number}")
    ada.post("/feedback 🦆")
    bo.post(CHEER)
    await runner.settle()
    order = [call["chat_id"] for call in runner.telegram.called("sendMessage")]
    assert bo.id in order[:FLOOD_BACKLOG]
    assert len(order) < 2 * FLOOD_BACKLOG
    assert [row.text for row in runner.rows(ada)] == ["so tired on day 149"]


async def test_a_crowd_is_classified_in_batches_and_one_failure_spoils_no_other(
    bot, telegram, monkeypatch
):
    def find(self, messages):
        sizes.append(len(messages))
        if any(message.text == "poison" for message in messages):
            raise ValueError
        return really_find(self, messages)

    sizes, really_find, bot.errors_expected = [], Suggester.find, True
    monkeypatch.setattr(Suggester, "find", find)
    monkeypatch.setattr("mojimate.bot.lanes.MAX_LANES", 8)
    monkeypatch.setattr("mojimate.bot.lanes.RESUME_AT_LANES", 4)
    texts = ["poison", *[CHEER, "祝你生日快乐", "so tired"] * 10]
    members = [Member(telegram, 5000 + number) for number in range(len(texts))]
    for member, text in zip(members, texts, strict=True):
        member.post(text)
    await bot.settle()
    answers = [member.chat.said[0]["text"] for member in members]
    assert "went wrong" in answers[0]
    assert ["🎂" in answer for answer in answers[1:]] == [True, True, False] * 10
    assert 1 < max(sizes) <= 8


async def test_a_flooding_group_delays_nobody(runner, ada, group, telegram, monkeypatch):
    monkeypatch.setattr(pacing, "MAX_WAIT_SECONDS", 2)
    await runner.start(rate_limit=True)
    for number in range(100):
        Member(telegram, 5000 + number, chat=group).post(f"/emoji {CHEER}")
    ada.post(CHEER)
    await until(lambda: ada.chat.said)
    assert len(group.said) <= pacing.GROUP_PACE.burst + 1


@pytest.mark.parametrize(
    ("chats", "seconds", "most"),
    [([-1] * 40, 60, 20), (range(1, 200), 1, 30)],
    ids=["group", "all"],
)
async def test_the_pace_keeps_telegrams_limits(monkeypatch, chats, seconds, most):
    async def sleep(wait):
        clock[0] += wait

    clock, sent, pacer = [0.0], [], pacing.Pacer(enabled=True)
    monkeypatch.setattr(pacing, "monotonic", lambda: clock[0])
    monkeypatch.setattr(pacing.asyncio, "sleep", sleep)
    for chat in chats:
        assert await pacer.admit(chat, asked=True)
        sent.append(clock[0])
    assert not await pacer.admit(chats[-1], asked=False)
    busiest = max(sum(start <= moment < start + seconds for moment in sent) for start in sent)
    assert most - 2 <= busiest <= most


async def test_it_waits_for_telegram_at_the_start_and_through_an_outage(
    runner, ada, telegram, caplog
):
    await telegram.stop()
    runner.launch()
    await until(lambda: "cannot be reached" in caplog.text)
    telegram.start()
    assert await ada.say(CHEER)
    telegram.fail("sendMessage", Refusal("Bad Gateway", 502), times=math.inf)
    ada.post("/feedback 🦆")
    await until(lambda: runner.rows(ada))
    await runner.taken_in()
    await asyncio.sleep(0.1)
    await telegram.stop()
    await asyncio.sleep(1)
    telegram.faults.clear()
    telegram.start()
    await runner.settle()
    assert len(ada.chat.said) == 2
    assert await ada.say(CHEER)


async def test_a_second_poller_is_named_and_outlasted(runner, ada, telegram, caplog):
    telegram.fail("getUpdates", Refusal("Conflict: terminated by other getUpdates", 409), times=2)
    await runner.start()
    assert await ada.say(CHEER)
    assert caplog.text.count("Another program is using this token") == 1


async def test_a_token_revoked_while_running_ends_the_bot_clearly(bot, ada, telegram):
    telegram.token = "1:other"
    ada.post(CHEER)
    await until(bot.serving.done)
    with pytest.raises(MojimateError, match="rejected TELEGRAM_BOT_TOKEN") as failure:
        await bot.stop()
    assert TOKEN not in str(failure.value)


async def test_after_a_days_downtime_it_skips_suggestions_but_keeps_corrections(runner, ada):
    yesterday = int(time.time()) - 23 * 3600
    for text in ("good morning", "/emoji", "so tired", "/feedback 🦆"):
        ada.post(text, date=yesterday)
    await runner.start()
    await runner.settle()
    assert [row.text for row in runner.rows(ada)] == ["so tired"]
    assert ["Saved" in message["text"] for message in ada.chat.said] == [True]


async def test_update_ids_may_start_again_lower(runner, ada, telegram, monkeypatch):
    monkeypatch.setattr("mojimate.bot.standalone.LONG_POLL_SECONDS", 0.05)
    await runner.start()
    await ada.say(CHEER)
    await asyncio.sleep(0.5)
    telegram.update_ids = count(7)
    assert await ada.say(CHEER)


async def test_it_replaces_an_earlier_webhook_and_choice_of_updates(runner, ada, telegram):
    telegram.setWebhook("https://old.example/hook")
    await runner.start()
    wanted = {"message_reaction", "guest_message", "chosen_inline_result", "edited_message"}
    assert wanted <= set(telegram.allowed_updates)
    assert await ada.say(CHEER)


async def test_the_menus_show_each_audience_its_commands(bot, admin, telegram):
    await until(lambda: (admin.id, "zh") in telegram.menus)
    menus = telegram.menus
    assert [place for (place, code), menu in menus.items() if "retrain" in menu] == [admin.id] * 2
    assert "mode" in menus["all_chat_administrators", None]
    assert "mode" not in menus["all_group_chats", None]
    assert menus["default", "zh"]["feedback"] == "纠正表情或情绪"


async def test_the_proxy_carries_polling_and_replies(runner, ada, telegram):
    await runner.start(api_url=f"http://127.0.0.1:{free_port()}", proxy=telegram.url)
    assert await ada.say(CHEER)


async def test_a_local_server_serves_files_too(bot, telegram):
    assert bot.standalone.application.bot.base_file_url.startswith(f"{telegram.url}/file/bot")


@pytest.mark.parametrize("configured", [None, "our-own_secret"])
async def test_a_webhook_always_checks_a_secret_and_bears_redelivery(
    runner, ada, telegram, configured
):
    port = free_port()
    hook = {"webhook_url": "https://bot.example/hook", "webhook_port": port}
    await runner.start(webhook_secret=configured, **hook)
    await until(lambda: len(telegram.called("setWebhook")) == 2)
    await asyncio.sleep(0.1)
    secret = telegram.webhook["secret_token"]
    assert secret == configured or len(secret) > 32
    updates = [{"update_id": 1, "message": ada.write(text)} for text in (CHEER, "/feedback 🦆")]
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}") as client:
        for headers in ({}, {SECRET_HEADER: "wrong"}):
            assert (await client.post("/hook", json=updates[0], headers=headers)).status_code == 403
        for update in updates * 2:
            sent = await client.post("/hook", json=update, headers={SECRET_HEADER: secret})
            assert sent.status_code == 200
    store = runner.store
    await runner.stop()
    assert (len(ada.chat.said), len(store.feedback.of(ada.id))) == (2, 1)
    store.close()


async def test_the_health_endpoint_tells_whether_telegram_is_heard(runner, telegram):
    port = free_port()
    await telegram.stop()
    runner.launch(health_port=port)
    await asyncio.sleep(0)
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}") as client:
        away = await client.get("/health")
        assert (away.status_code, away.json()) == (503, {"telegram": False, "database": True})
        telegram.start()
        await until(lambda: telegram.allowed_updates)
        assert (await client.get("/health")).status_code == 200


async def test_a_port_in_use_is_named(runner):
    other = FakeTelegram()
    other.start()
    await runner.start(webhook_url="https://bot.example/hook", webhook_port=other.port)
    with pytest.raises(MojimateError, match="MOJIMATE_WEBHOOK_PORT is not usable"):
        await runner.stop()
    await other.stop()
