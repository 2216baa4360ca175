"""What a Telegram message says, and who can be held to it."""

import re
from dataclasses import dataclass

from telegram import Message, MessageEntity

# Every anonymous admin, channel and automatic forward appears as one of these accounts.
STAND_INS = frozenset({1087968824, 136817688, 777000})
_CODE_FENCES: dict[str, str] = {MessageEntity.CODE: "`", MessageEntity.PRE: "```"}


@dataclass(frozen=True)
class Invocation:
    name: str
    addressee: str | None  # the bot named after @, in lower case
    argument: str  # with its line breaks, which ``context.args`` would lose


def text_of(message: Message) -> str:
    """The text or caption, with code back between the backticks that Telegram took off."""
    text = message.text or message.caption or ""
    code = [entity for entity in _entities(message) if entity.type in _CODE_FENCES]
    if code:
        units = text.encode("utf-16-le")
        for entity in sorted(code, key=lambda entity: entity.offset, reverse=True):
            start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
            fence = _CODE_FENCES[entity.type].encode("utf-16-le")
            units = units[:start] + fence + units[start:end] + fence + units[end:]
        text = units.decode("utf-16-le")
    return text.replace("\0", "").strip()  # PostgreSQL cannot store NUL


def command_in(message: Message) -> Invocation | None:
    """The command that a text or a caption starts with. A forwarded one is only a quotation."""
    for entity in _entities(message):
        if entity.type == MessageEntity.BOT_COMMAND and entity.offset == 0:
            if message.forward_origin:
                return None
            text = text_of(message)
            name, _, addressee = text[1 : entity.length].lower().partition("@")
            return Invocation(name, addressee or None, text[entity.length :].strip())
    return None


def mentions(message: Message, username: str) -> bool:
    read = message.parse_entity if message.text else message.parse_caption_entity
    return any(
        entity.type == MessageEntity.MENTION and read(entity).lower() == f"@{username.lower()}"
        for entity in _entities(message)
    )


def without_mention(text: str, username: str) -> str:
    mention = rf" ?@{re.escape(username)}\b[,:，：]?"
    return re.sub(mention, "", text, flags=re.IGNORECASE | re.ASCII).strip()


def replied_to(message: Message) -> Message | None:
    """In a forum every message poses as a reply to the one that opened its topic."""
    target = message.reply_to_message
    return None if target is None or target.forum_topic_created else target


def thread_of(message: Message) -> int:
    # Outside forums a chain of replies has a thread id too, but nothing can be sent to it.
    return (message.message_thread_id or 0) if message.is_topic_message else 0


def sender_of(message: Message) -> int | None:
    """The person who sent it, if a person did so under their own name."""
    user = message.from_user
    if message.sender_chat or user is None or user.is_bot or user.id in STAND_INS:
        return None
    return user.id


def author_of(message: Message) -> int | None:
    """The person whose own words these are."""
    return None if message.forward_origin or message.via_bot else sender_of(message)


def _entities(message: Message) -> tuple[MessageEntity, ...]:
    return message.entities or message.caption_entities
