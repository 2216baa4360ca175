"""Inside somebody else's application."""

import asyncio
import logging
from contextlib import AsyncExitStack

import jieba
import pytest
from harness import TOKEN, Chat, buttons_of, emoji_of, until
from telegram import Update
from telegram.ext import (
    ApplicationBuilder,
    ApplicationHandlerStop,
    CallbackQueryHandler,
    CommandHandler,
    ConversationHandler,
    Defaults,
    MessageHandler,
    TypeHandler,
    filters,
)

from mojimate.bot import CommandClashError, install
from mojimate.classifiers import MojimateError, Suggester

CHEER = "happy birthday <Tom> & *Jerry_."


async def nothing(update, context):
    pass


class Host:
    def __init__(self, telegram, stack):
        self.telegram, self._stack = telegram, stack
        self.builder = (
            ApplicationBuilder().token(TOKEN).base_url(f"{telegram.url}/bot").job_queue(None)
        )

    def build(self):
        self.application = self.builder.build()
        return self.application

    async def run(self, **options):
        application = self.application
        self.moji = install(application, **options)
        self._stack.push_async_callback(self.moji.close)
        await self._stack.enter_async_context(application)
        await application.start()
        self._stack.push_async_callback(application.stop)
        await application.updater.start_polling(allowed_updates=self.moji.allowed_updates)
        self._stack.push_async_callback(application.updater.stop)
        await until(lambda: self.telegram.allowed_updates)
        self.telegram.settle = self.settle
        return self.moji

    async def settle(self):
        await until(lambda: not self.telegram.pending)
        await self.application.update_queue.join()
        await self.moji.idle()


@pytest.fixture
async def host(telegram):
    async with AsyncExitStack() as stack:
        yield Host(telegram, stack)


@pytest.mark.parametrize("parse_mode", ["HTML", "MarkdownV2"])
async def test_the_commands_work_under_the_hosts_defaults(host, ada, parse_mode):
    host.builder.defaults(Defaults(parse_mode=parse_mode, block=False, do_quote=True))
    host.build()
    await host.run(inline=True)
    reply = await ada.say(f"/emoji {CHEER}")
    await ada.press(reply, "🎂")
    assert reply["text"] == f"{CHEER} 🎂"
    assert "<Tom>" in await ada.hear("/feedback 🦆")
    assert "/moji_forget" in await ada.hear("/moji_privacy")
    assert (await ada.type_inline(CHEER))["results"]
    assert await ada.say("/moji_export")


async def test_all_else_is_opt_in_and_the_hosts_updates_still_reach_it(host, ada, group, telegram):
    async def record(update, context):
        seen.append(update.update_id)

    seen, application = [], host.build()
    application.add_handler(MessageHandler(filters.ALL, record))
    application.add_handler(CallbackQueryHandler(record, "^theirs"))
    moji = await host.run()
    for text in ("happy birthday", "/start", "/help", "/privacy", "/moji_mode react", "/roll"):
        assert await ada.say(text) is None
    assert await ada.in_chat(group).say("@moji_bot happy birthday") is None
    reply = await ada.say("/emoji happy birthday")
    theirs = {"from": ada.user, "chat_instance": "1", "message": reply, "data": "theirs:1"}
    assert await telegram.query("callback_query", theirs) is None
    assert len(seen) == 9
    assert "inline_query" not in moji.allowed_updates
    assert all(b["callback_data"].startswith("moji:") for b in buttons_of(reply).values())


async def test_what_is_opted_into_works(host, ada, group):
    host.build()
    await host.run(private_text=True, groups=True, prefix="e_")
    assert "🎂" in emoji_of(await ada.say("happy birthday"))
    assert "/e_cooldown" in await ada.in_chat(group).hear("/e_mode suggest")
    assert "🎂" in emoji_of(await ada.in_chat(group).say("happy birthday!!"))


async def test_it_leaves_the_hosts_errors_logging_menu_and_dictionary_alone(
    host, ada, telegram, monkeypatch, caplog
):
    async def on_error(update, context):
        errors.append(context.error)

    def broken(self, requests):
        raise ValueError(requests[0].doc.text)

    def state():
        loggers = [logging.getLogger(name) for name in (None, "httpx", "telegram", "alembic")]
        return [(one.level, list(one.handlers)) for one in loggers], len(jieba.dt.FREQ)

    errors, before, application = [], state(), host.build()
    application.add_error_handler(on_error)
    await host.run()
    await ada.say("/emoji 祝你生日快乐")
    monkeypatch.setattr(Suggester, "answer", broken)
    assert "went wrong" in await ada.hear("/emoji a secret")
    assert "ValueError" in caplog.text
    assert "secret" not in caplog.text
    assert (errors, telegram.menus, state()) == ([], {}, before)
    assert (list(application.error_handlers), application.post_init) == ([on_error], None)


async def test_order_holds_in_a_concurrent_host_that_dwells_on_some_updates(host, ada):
    async def gate(update, context):
        if "spam" in update.message.text:
            raise ApplicationHandlerStop
        await asyncio.sleep(0.2 if "tired" in update.message.text else 0)

    host.builder.concurrent_updates(True)
    host.build().add_handler(TypeHandler(Update, gate), group=-1)
    moji = await host.run()
    for text in ("/emoji good morning", "/emoji so tired", "/emoji spam", "/feedback 🦆"):
        ada.post(text)
    await host.settle()
    assert [row.text for row in moji.store.feedback.of(ada.id)] == ["so tired"]
    assert len(ada.chat.said) == 3


async def test_a_host_that_feeds_updates_by_hand_gets_them_done(host, ada):
    async with host.build() as application:
        moji = install(application)
        update = {"update_id": 1, "message": ada.write("/emoji happy birthday")}
        await application.process_update(Update.de_json(update, application.bot))
        assert len(ada.chat.said) == 1
        await moji.close()


async def test_a_clash_of_names_is_an_error_that_names_it(host, ada):
    step = CommandHandler("feedback", nothing)
    host.build().add_handler(
        ConversationHandler([CommandHandler("survey", nothing)], {1: [step]}, [])
    )
    with pytest.raises(CommandClashError, match="/feedback"):
        install(host.application)
    moji = await host.run(rename={"feedback": "fix"})
    assert "/fix 😭" in await ada.hear("/fix banana")
    assert {"emoji", "fix", "moji_privacy"} <= {command.command for command in moji.commands}
    with pytest.raises(CommandClashError, match="/emoji"):
        install(host.application)


async def test_the_handle(host, ada, on_disk):
    host.build()
    moji = await host.run()
    await moji.feedback("so tired of Zebedee", "🦆", ada.id)
    await moji.feedback("so tired of Quentin", "🦆", ada.id, own=False)
    assert (on_disk("Zebedee"), on_disk("Quentin")) == (True, False)
    assert (await moji.suggest("so tired of Zebedee", ada.id)).emoji[0].emoji == "🦆"
    with pytest.raises(MojimateError, match="label"):
        await moji.feedback("so tired", "banana", ada.id)
    await moji.forget(ada.id)
    assert not on_disk("Zebedee")
    with pytest.raises(MojimateError, match="Another bot is running"):
        install(ApplicationBuilder().token(TOKEN).build())
    await moji.close()
    assert host.application.handlers == {}
    await install(host.application).close()


async def test_react_puts_a_fitting_reaction_that_the_chat_allows(host, ada, group, telegram):
    async def react(update, context):
        returned.append(await moji.react(update.message))

    returned, strict = [], Chat(telegram, -77)
    strict.allowed_reactions = ["🥰"]
    host.build().add_handler(MessageHandler(filters.TEXT, react))
    moji = await host.run()
    for member in (ada, ada.in_chat(group), ada.in_chat(strict)):
        await member.say("I love you")
    await ada.say("go for it", reply_to=ada.write("I want to kill myself"))
    assert returned == ["❤", "❤", "🥰", None]
    assert [chat.reactions for chat in (ada.chat, group, strict)] == [{1: "❤"}, {1: "❤"}, {1: "🥰"}]
