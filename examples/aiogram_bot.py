"""Mojimate in an aiogram bot: pip install aiogram; TELEGRAM_BOT_TOKEN=... python aiogram_bot.py"""

import asyncio
import os

from aiogram import Bot, Dispatcher, F
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.filters import Command, CommandObject
from aiogram.types import Message, User

from mojimate.bot import Service
from mojimate.classifiers import MojimateError

dispatcher = Dispatcher()
dispatcher.message.filter(F.chat.type == "private")


@dispatcher.message(Command("feedback"), F.reply_to_message.text.as_("text"))
async def feedback(
    message: Message, command: CommandObject, text: str, moji: Service, event_from_user: User
) -> None:
    target, user = message.reply_to_message, event_from_user
    is_own = target is not None and target.from_user == user and not target.forward_origin
    try:
        await moji.feedback(text, command.args or "", user.id, own=is_own)
    except MojimateError as error:
        await message.answer(str(error))
    else:
        await message.answer("Saved. /undo takes it back, and /share lets it help everyone.")


@dispatcher.message(Command("undo"))
async def undo(message: Message, moji: Service, event_from_user: User) -> None:
    await message.answer("Undone." if await moji.undo(event_from_user.id) else "Nothing to undo.")


@dispatcher.message(Command("share", "unshare"))
async def share(
    message: Message, command: CommandObject, moji: Service, event_from_user: User
) -> None:
    await moji.set_consent(event_from_user.id, shares := command.command == "share")
    await message.answer("Shared, until you /unshare." if shares else "Just for you.")


@dispatcher.message(Command("forget"))
async def forget(message: Message, moji: Service, event_from_user: User) -> None:
    await moji.forget(event_from_user.id)
    await message.answer("Erased.")


@dispatcher.message(Command("decorate", magic=F.args.as_("text")))
async def decorate(message: Message, text: str, moji: Service, event_from_user: User) -> None:
    await message.answer(await moji.decorate(text, event_from_user.id))


@dispatcher.message(F.text.as_("text"), ~F.text.startswith("/"))
async def suggest(message: Message, text: str, moji: Service, event_from_user: User) -> None:
    suggestion = await moji.suggest(text, event_from_user.id)
    if suggestion.self_harm:
        await message.answer("Please talk to someone you trust, or see findahelpline.com.")
    else:
        await message.answer(" ".join(offer.emoji for offer in suggestion.emoji) or "No idea.")


@dispatcher.message()
async def usage(message: Message) -> None:
    await message.answer("Send a text, /decorate TEXT, or /feedback 😭 as a reply to your text.")


async def main() -> None:
    server = TelegramAPIServer.from_base(os.getenv("TELEGRAM_API_URL", "https://api.telegram.org"))
    bot = Bot(os.environ["TELEGRAM_BOT_TOKEN"], AiohttpSession(api=server))
    async with Service.open() as moji:
        await dispatcher.start_polling(bot, moji=moji)


if __name__ == "__main__":
    asyncio.run(main())
