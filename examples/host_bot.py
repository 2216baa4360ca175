"""A bot of your own, with Mojimate inside: TELEGRAM_BOT_TOKEN=... python host_bot.py"""

import os
import random

from telegram import BotCommand, Update
from telegram.constants import ParseMode
from telegram.ext import ApplicationBuilder, CommandHandler, ContextTypes, Defaults

from mojimate.bot import install


async def roll(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
    if update.message:
        points = random.randint(1, 6)
        verdict = "Yes, I won!" if points > 3 else "Oh no, bad luck."
        suggestion = await moji.suggest(verdict)
        emoji = "".join(offer.emoji for offer in suggestion.emoji[:1])
        await update.message.reply_text(f"<b>{points}</b> {verdict} {emoji}")


async def set_menu(_: object) -> None:
    await application.bot.set_my_commands([BotCommand("roll", "Roll a die"), *moji.commands])


async def close(_: object) -> None:
    await moji.close()


application = (
    ApplicationBuilder()
    .token(os.environ["TELEGRAM_BOT_TOKEN"])
    .base_url(os.environ.get("TELEGRAM_API_URL", "https://api.telegram.org") + "/bot")
    .defaults(Defaults(parse_mode=ParseMode.HTML))
    .post_init(set_menu)
    .post_stop(close)
    .build()
)
application.add_handler(CommandHandler("roll", roll))
moji = install(application)
application.run_polling(allowed_updates=moji.allowed_updates)
