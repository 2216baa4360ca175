"""A strict stand-in for Telegram's server, and the people who write to the bot through it."""

from .people import Chat, Member, buttons_of, emoji_of, entities_of
from .process import MOJIMATE, mojimate, mojimate_async, start_process
from .rules import Refusal
from .server import BOT, TOKEN, FakeTelegram, free_port, until

__all__ = [
    "BOT",
    "MOJIMATE",
    "TOKEN",
    "Chat",
    "FakeTelegram",
    "Member",
    "Refusal",
    "buttons_of",
    "emoji_of",
    "entities_of",
    "free_port",
    "mojimate",
    "mojimate_async",
    "start_process",
    "until",
]
