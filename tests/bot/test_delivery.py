"""Telegram is slow, away, or says no."""

import asyncio
import math
import threading
import time
from contextlib import closing, suppress
from itertools import count

import httpx
import pytest
from harness import TOKEN, FakeTelegram, Member, Refusal, buttons_of, emoji_of, free_port, until
from harness.server import SECRET_HEADER

from mojimate.bot import Settings, SettingsError
from mojimate.bot.conversation.translator import Translator
from mojimate.bot.service import batcher
from mojimate.bot.standalone.connection import build_application
from mojimate.bot.telegram import rate_limit
from mojimate.classifiers import MojimateError, Suggester
from mojimate.storage.feedback import FeedbackTable

CHEER = "happy birthday"


def webhook():
    return {"webhook_url": "https://bot.example/hook", "webhook_port": free_port()}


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
    monkeypatch.setattr("mojimate.bot.standalone.transport.REQUEST_TIMEOUT_SECONDS", 0.5)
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
    monkeypatch.setattr(rate_limit, "PRIVATE", rate_limit.Limit(1, 3600))
    await runner.start(rate_limit=True)
    for number in range(150):
        ada.post(f"so tired on day {number}")
    ada.post("/feedback 🦆")
    bo.post(CHEER)
    await runner.taken_in()
    await until(lambda: bo.chat.said)
    assert len(ada.chat.said) == 1
    assert [row.text for row in runner.rows(ada)] == ["so tired on day 149"]


async def test_a_crowd_is_classified_in_batches_and_one_failure_spoils_no_other(
    bot, telegram, monkeypatch
):
    def answer(self, requests):
        sizes.append(len(requests))
        if any(request.doc.text == "poison" for request in requests):
            raise ValueError
        return really_answer(self, requests)

    sizes, really_answer, bot.errors_expected = [], Suggester.answer, True
    monkeypatch.setattr(Suggester, "answer", answer)
    monkeypatch.setattr(batcher, "BATCH_CHARACTERS", 60)
    texts = ["poison", *[CHEER, "祝你生日快乐", "so tired"] * 10]
    members = [Member(telegram, 5000 + number) for number in range(len(texts))]
    for member, text in zip(members, texts, strict=True):
        member.post(text)
    await bot.settle()
    answers = [member.chat.said[0] for member in members]
    assert "went wrong" in answers[0]["text"]
    assert ["🎂" in emoji_of(answer) for answer in answers[1:]] == [True, True, False] * 10
    assert 1 < max(sizes) <= 8


async def test_replies_go_out_and_updates_are_fetched_while_the_model_works(
    bot, telegram, monkeypatch
):
    def answer(self, requests):
        sizes.append(len(requests))
        if len(sizes) == 3:
            release.wait(60)
        return really_answer(self, requests[:1]) * len(requests)

    def taken_in():
        return bot.moji.metrics.get_sample_value("mojimate_updates_total", {"kind": "message"})

    sizes, really_answer, release = [], Suggester.answer, threading.Event()
    monkeypatch.setattr(Suggester, "answer", answer)
    monkeypatch.setattr("mojimate.bot.standalone.polling.SLOW_SECONDS", 60)
    monkeypatch.setattr(batcher, "TIME_LIMIT_SECONDS", 60)
    members = [Member(telegram, 5000 + number) for number in range(110)]
    for member in members:
        member.post(CHEER)
    await until(lambda: sum(len(one.chat.said) for one in members) == 50 and taken_in() == 110, 20)
    release.set()
    await bot.settle()
    assert sizes == [25, 25, 25, 25, 10]


async def test_a_flooding_group_delays_nobody(runner, ada, group, telegram):
    await runner.start(rate_limit=True)
    for number in range(100):
        Member(telegram, 5000 + number, chat=group).post(f"/emoji {CHEER}")
    ada.post(CHEER)
    await until(lambda: ada.chat.said)
    assert len(group.said) <= rate_limit.GROUP.messages


async def test_no_second_holds_more_than_30_sends_even_after_a_stall(runner, telegram, monkeypatch):
    async def stalling(method, values):
        if method == "sendMessage":
            await opened.wait()
        return await call(method, values)

    call, opened, telegram.flood_limit = telegram.call, asyncio.Event(), 30
    monkeypatch.setattr(telegram, "call", stalling)
    await runner.start(rate_limit=True)
    members = [Member(telegram, 5000 + number) for number in range(65)]
    for member in members:
        member.post("/id")
    await runner.taken_in()
    await asyncio.sleep(1.5)
    opened.set()
    await runner.settle()
    assert all(member.chat.said for member in members)


async def test_a_group_gets_at_most_20_messages_a_minute(monkeypatch):
    clock, sent, limit = [0.0], [], rate_limit.RateLimit(enabled=True)
    monkeypatch.setattr(rate_limit, "monotonic", lambda: clock[0])
    for _ in range(rate_limit.OVERALL.messages):
        clock[0] += limit.delay(-1)
        async with limit.counting(-1):
            sent.append(clock[0])
    assert max(sum(start <= moment < start + 60 for moment in sent) for start in sent) == 20


async def test_a_flood_limit_in_a_group_holds_up_nothing_else_of_that_person(
    bot, ada, group, telegram
):
    telegram.fail("sendMessage", Refusal("Too Many Requests", 429, retry_after=200), chat=group.id)
    telegram.settle = None
    ada.in_chat(group).post(f"/emoji {CHEER}")
    await until(lambda: not telegram.faults[0].times)
    ada.post(CHEER)
    (reply,) = await until(lambda: ada.chat.said)
    data = buttons_of(reply)["Not right"]["callback_data"]
    await telegram.query(
        "callback_query", {"from": ada.user, "chat_instance": "1", "message": reply, "data": data}
    )
    await ada.type_inline(CHEER)
    await until(lambda: len(telegram.answers) == 2)
    assert group.said == []


@pytest.mark.parametrize("way", ["polling", "webhook"])
async def test_telegram_hears_of_an_update_only_after_its_commit_and_before_any_reply(
    runner, ada, bo, telegram, monkeypatch, way
):
    def slow_add(self, *arguments, **options):
        reached.set()
        release.wait(30)
        return add(self, *arguments, **options)

    add, reached, release = FeedbackTable.add, threading.Event(), threading.Event()
    monkeypatch.setattr(FeedbackTable, "add", slow_add)
    await runner.start(**(webhook() if way == "webhook" else {}))
    telegram.fail("sendMessage", Refusal("Too Many Requests", 429, retry_after=200))
    for text in (CHEER, "/feedback 🦆", "/settings share off"):
        ada.post(text)
    taking_in = asyncio.create_task(runner.taken_in())
    await until(reached.is_set)
    await asyncio.sleep(0.7)
    assert len(telegram.pending) == 2
    release.set()
    await taking_in
    assert (len(runner.rows(ada)), runner.store.people.recall(ada.id)[0].share) == (1, False)
    assert ada.chat.said == []


async def test_a_text_that_hangs_the_model_gets_an_apology_once_and_stops_nobody(
    bot, ada, bo, telegram, monkeypatch
):
    def answer(self, requests):
        if any(request.doc.text == "poison" for request in requests):
            release.wait(60)
        return really_answer(self, requests)

    await bo.say(CHEER)
    really_answer, release, bot.errors_expected = Suggester.answer, threading.Event(), True
    monkeypatch.setattr(Suggester, "answer", answer)
    monkeypatch.setattr(batcher, "TIME_LIMIT_SECONDS", 1)
    assert await ada.hear("poison") == Translator()("failed")
    await bot.restart()
    await telegram.deliver("message", ada.last)
    assert (len(ada.chat.said), "🎂" in await bo.hear(CHEER)) == (1, True)
    release.set()


async def test_half_a_surrogate_pair_is_ordinary_bad_input(bot, ada, group):
    text = f"{CHEER} \ud83d"
    reply = await ada.say(text)
    await ada.press(reply, "🎂")
    assert reply["text"] == f"{CHEER} \ufffd 🎂"
    assert "Saved" in await ada.hear("/feedback 🦆")
    assert await ada.hear("/feedback \udc00") == Translator()("bad_label", most=5)
    assert await ada.in_chat(group).say(f"\ud83d @moji_bot {CHEER}")
    assert (await ada.type_inline(text))["results"]
    assert (await bot.moji.feedback(text, "🐸", ada.id)).text == f"{CHEER} \ufffd"


@pytest.mark.parametrize("method", ["getMe", "getUpdates", "sendMessage"])
async def test_one_404_is_no_rejected_token(runner, ada, telegram, method):
    telegram.fail(method, Refusal("Not Found", 404))
    await runner.start()
    assert await ada.say(CHEER)


def test_a_socks_proxy_in_the_environment_is_taken_and_a_bad_one_is_named(monkeypatch):
    settings = Settings.load(token=TOKEN)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("all_proxy", "socks://127.0.0.1:1080")
    assert build_application(settings).bot.token == TOKEN
    monkeypatch.setenv("all_proxy", "gopher://me:hunter2@127.0.0.1:1080")
    with pytest.raises(SettingsError, match="all_proxy is not usable") as failure:
        build_application(settings)
    assert "hunter2" not in str(failure.value)


async def test_by_webhook_an_update_that_cannot_be_parsed_blocks_no_chat(runner, ada, telegram):
    await runner.start(**webhook())
    telegram.post("callback_query", {"id": "1", "chat": ada.chat.as_json()})
    assert await ada.say(CHEER)


async def test_health_fails_while_telegram_cannot_reach_the_webhook(
    runner, ada, telegram, monkeypatch
):
    async def status_after_a_check():
        checks = len(telegram.called("getWebhookInfo"))
        await until(lambda: len(telegram.called("getWebhookInfo")) > checks + 1)
        async with httpx.AsyncClient() as client:
            return (await client.get(f"http://127.0.0.1:{port}/health")).status_code

    monkeypatch.setattr("mojimate.bot.standalone.webhook.CHECK_SECONDS", 0.02)
    await runner.start(health_port=(port := free_port()), **webhook())
    assert await status_after_a_check() == 200
    ada.post(CHEER)
    await telegram.push(free_port())
    assert await status_after_a_check() == 503
    await runner.settle()
    assert await status_after_a_check() == 200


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
    monkeypatch.setattr("mojimate.bot.standalone.polling.LONG_POLL_SECONDS", 0.05)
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
    assert {place for (place, code), menu in menus.items() if "retrain" in menu} == {admin.id}
    assert "mode" in menus["all_chat_administrators", None]
    assert "mode" not in menus["all_group_chats", None]
    assert menus["default", "zh"]["feedback"] == "纠正表情或情绪"


async def test_the_proxy_carries_polling_and_replies(runner, ada, telegram):
    await runner.start(api_url=f"http://127.0.0.1:{free_port()}", proxy=telegram.url)
    assert await ada.say(CHEER)


@pytest.mark.parametrize("variable", ["MOJIMATE_PROXY", "all_proxy"])
async def test_a_socks_proxy_carries_everything_and_resolves_the_name(
    runner, ada, telegram, monkeypatch, variable
):
    async def copy(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)

    async def socks(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\5\0")
        length = (await reader.readexactly(5))[4]
        names.add((await reader.readexactly(length + 2))[:-2])
        writer.write(b"\5\0\0\1" + bytes(6))
        answers, requests = await asyncio.open_connection("127.0.0.1", telegram.port)
        await asyncio.gather(copy(reader, requests), copy(answers, writer))

    names = set()
    monkeypatch.setenv("no_proxy", "")
    with closing(await asyncio.start_server(socks, "127.0.0.1", port := free_port())):
        monkeypatch.setenv(variable, f"socks5h://127.0.0.1:{port}")
        await runner.start(api_url=f"http://localhost:{free_port()}")
        assert await ada.say(CHEER)
        await runner.stop()
    assert names == {b"localhost"}


async def test_no_proxy_exempts_a_local_server(runner, ada, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    await runner.start()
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
