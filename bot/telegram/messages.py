"""What a Telegram message says, where, and who can be held to it."""

import re
from dataclasses import dataclass
from typing import Any

from telegram import Message, MessageEntity, User

from ..unicode import storable, utf16
from .formatting import CODE_FENCES, Formatted

# Every anonymous admin, channel and automatic forward appears as one of these accounts.
STAND_INS = frozenset({1087968824, 136817688, 777000})
MAX_RICH_TEXT = 4096
_RICH_PARTS = ("summary", "text", "alternative_text", "blocks", "items", "cells", "caption")
# Copied from a right-to-left text of ours, a command brings these along.
_DIRECTION_MARKS = "\u200f\u2068\u2069"


@dataclass(frozen=True)
class Invocation:
    name: str
    addressee: str | None  # the bot named after @, in lower case
    argument: str  # with its line breaks, which ``context.args`` would lose


@dataclass(frozen=True)
class Place:
    chat: int
    thread: int = 0  # a forum's topic, or one person's in a channel's direct messages
    is_direct: bool = False

    def arguments(self) -> dict[str, Any]:
        topic = "direct_messages_topic_id" if self.is_direct else "message_thread_id"
        return {"chat_id": self.chat, topic: self.thread or None}


def place_of(message: Message) -> Place:
    if topic := message.direct_messages_topic:
        return Place(message.chat_id, topic.topic_id, is_direct=True)
    # Outside forums a chain of replies has a thread id too, but nothing can be sent to it.
    return Place(message.chat_id, message.message_thread_id or 0 if message.is_topic_message else 0)


def formatted_text_of(message: Message) -> Formatted:
    """The words of any kind of message."""
    if checklist := message.checklist:
        text = "\n".join([checklist.title, *(task.text for task in checklist.tasks)])
    elif rich := message.api_kwargs.get("rich_message"):
        text = _rich_text(rich)[:MAX_RICH_TEXT]
    else:
        text = message.text or message.caption or ""
    return Formatted.from_telegram(text, _entities(message))


def text_of(message: Message) -> str:
    return formatted_text_of(message).text


def words_of(message: Message, username: str) -> Formatted:
    """A message's text without the command or mention that addressed it to the bot."""
    text = formatted_text_of(message)
    if command := command_in(message):
        start = text.text.rindex(command.argument)
        return text.cut(start + len(command.argument), len(text.text)).cut(0, start)
    mention = re.compile(rf" ?@{re.escape(username)}\b[,:，：]?", re.IGNORECASE | re.ASCII)
    return text.without(mention).stripped()


def context_of(message: Message, bot: int, username: str) -> str | None:
    """The quote or the message that it answers, unless that is the bot's or a thread's root."""
    target = replied_to(message)
    if message.reply_to_message and (target is None or is_from(target, bot)):
        return None
    if message.quote:
        return storable(message.quote.text)
    return words_of(target, username).text if target else None


def command_in(message: Message) -> Invocation | None:
    """The command that a text or a caption starts with. A forwarded one is only a quotation."""
    for entity in _entities(message):
        if entity.type == MessageEntity.BOT_COMMAND and entity.offset == 0:
            if message.forward_origin:
                return None
            text = text_of(message)
            name, _, addressee = text[1 : entity.length].lower().partition("@")
            argument = text[entity.length :].strip(_DIRECTION_MARKS)
            return Invocation(name, addressee or None, argument.strip())
    return None


def mentions(message: Message, username: str) -> bool:
    units, ours = utf16(message.text or message.caption or ""), utf16(f"@{username}").lower()
    return any(
        entity.type == MessageEntity.MENTION
        and units[2 * entity.offset : 2 * (entity.offset + entity.length)].lower() == ours
        for entity in _entities(message)
    )


def replied_to(message: Message) -> Message | None:
    """In a forum's topic and in a post's comments, every message poses as a reply to the root."""
    target = message.reply_to_message
    is_root = target and (target.forum_topic_created or target.is_automatic_forward)
    return None if is_root else target


def is_from(message: Message, account: int) -> bool:
    return message.from_user is not None and message.from_user.id == account


def person_of(user: User | None) -> int | None:
    return user.id if user and not user.is_bot and user.id not in STAND_INS else None


def sender_of(message: Message) -> int | None:
    """The person who sent it, if a person did so under their own name."""
    return None if message.sender_chat else person_of(message.from_user)


def author_of(message: Message) -> int | None:
    """The person whose own words these are."""
    return None if message.forward_origin or message.via_bot else sender_of(message)


def _entities(message: Message) -> tuple[MessageEntity, ...]:
    return message.entities or message.caption_entities


def _rich_text(node: object, separator: str = "") -> str:
    """python-telegram-bot passes a rich message on as JSON: blocks of nested pieces of text."""
    if isinstance(node, list):
        return separator.join(_rich_text(one, separator) for one in node)
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    parts = (
        _rich_text(node[name], "" if name in ("text", "summary") else "\n")
        for name in _RICH_PARTS
        if name in node
    )
    fence = CODE_FENCES.get(node.get("type", ""), "")
    return fence + "\n".join(parts) + fence
