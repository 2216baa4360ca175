"""Chats and their members, who act as Telegram's apps do."""

import re
import time
from itertools import count

from .rules import units
from .server import BOT

ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group"}
_ENTITIES = {"bot_command": r"^/\w+(@\w+)?", "mention": r"(?<![\w/])@\w+"}


def entities_in(text):
    return [
        {"type": kind, "offset": units(text[: found.start()]), "length": units(found[0])}
        for kind, pattern in _ENTITIES.items()
        for found in re.finditer(pattern, text, re.ASCII)
    ]


class Chat:
    def __init__(self, telegram, id, type="supergroup"):
        telegram.chats[id] = self
        self.telegram, self.id, self.type = telegram, id, type
        self.messages, self.reactions, self.files = {}, {}, []
        self.admins, self.topics = set(), set()
        self.allowed_reactions = self.moved_to = None
        self.closed = self.hides_members = self.is_direct = False
        self._ids = count(1)

    def as_json(self):
        return {"id": self.id, "type": self.type, "is_direct_messages": self.is_direct}

    @property
    def said(self):
        """The bot's messages that are in the chat now."""
        return [message for message in self.messages.values() if message["from"] == BOT]

    def add(self, sender, content, reply_to=None, thread=None):
        message = {"message_id": next(self._ids), "date": int(time.time())}
        message |= {"chat": self.as_json(), "from": sender, **content}
        if thread:
            message |= {"message_thread_id": thread, "is_topic_message": True}
            reply_to = reply_to or self.messages[thread]
        if reply_to:  # only one level deep
            message["reply_to_message"] = reply_to | {"reply_to_message": None}
        self.messages[message["message_id"]] = message
        return message

    def post_from_channel(self, text):
        """A linked channel's post, to which every comment poses as a reply."""
        fields = {"sender_chat": {"id": -100777, "type": "channel"}, "is_automatic_forward": True}
        return self.add(
            {"id": 777000, "is_bot": False, "first_name": "Telegram"}, {"text": text, **fields}
        )

    async def publish(self, text):
        """Post as a channel's admin, and return the post."""
        content = {"text": text, "entities": entities_in(text), "sender_chat": self.as_json()}
        post = self.add(None, content)
        await self.telegram.deliver("channel_post", post)
        return post

    def open_topic(self, member):
        opening = self.add(member.user, {"forum_topic_created": {"name": "Topic", "icon_color": 1}})
        self.topics.add(opening["message_id"])
        return opening["message_id"]


class Member:
    """Somebody in one chat: by default their private chat with the bot."""

    def __init__(self, telegram, id, language="en", chat=None):
        self.telegram, self.id = telegram, id
        self.user = {"id": id, "is_bot": False, "first_name": "Ada", "language_code": language}
        self.chat = chat or telegram.chats.get(id) or Chat(telegram, id, "private")
        self.extra = {}

    def in_chat(self, chat):
        return Member(self.telegram, self.id, self.user["language_code"], chat)

    def anonymously(self, as_chat=None):
        hidden = self.in_chat(self.chat)
        hidden.user, hidden.extra = ANONYMOUS, {"sender_chat": as_chat or self.chat.as_json()}
        return hidden

    def write(self, text=None, *, caption=None, reply_to=None, thread=None, **fields):
        """Put a message into the chat, without telling the bot yet."""
        content = {}
        if text is not None:
            content = {"text": text, "entities": entities_in(text)}
        if caption is not None:
            photo = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]
            content = {"photo": photo, "caption": caption, "caption_entities": entities_in(caption)}
        if self.chat.is_direct:
            content["direct_messages_topic"] = {"topic_id": self.id, "user": self.user}
        self.last = self.chat.add(self.user, content | self.extra | fields, reply_to, thread)
        return self.last

    def post(self, text=None, **options):
        """Send a message and do not wait."""
        return self.telegram.post("message", self.write(text, **options))

    async def say(self, text=None, **options):
        """Send a message, and return the bot's answer in this chat, if there is one."""
        message = self.write(text, **options)
        await self.telegram.deliver("message", message)
        answers = [one for one in self.chat.said if one["message_id"] > message["message_id"]]
        assert len(answers) <= 1
        return answers[0] if answers else None

    async def hear(self, text=None, **options):
        """The answer's text, after the emoji on its buttons."""
        answer = await self.say(text, **options)
        return " ".join([*emoji_of(answer), answer["text"]])

    async def edit(self, message, text):
        message.update(text=text, entities=entities_in(text), edit_date=int(time.time()))
        await self.telegram.deliver("edited_message", message)

    async def press(self, message, label):
        """Press a button, and return the toast."""
        return await self.send_data(message, buttons_of(message)[label]["callback_data"])

    async def send_data(self, message, data):
        query = {"from": self.user, "chat_instance": "1", "message": message, "data": data}
        answer = await self.telegram.query("callback_query", query)
        assert answer is not None, "the button was never answered"
        return answer["text"]

    async def react(self, message, new, old=()):
        change = {"chat": self.chat.as_json(), "message_id": message["message_id"]}
        change |= {"user": self.user, "date": int(time.time())}
        for name, emoji in (("new_reaction", new), ("old_reaction", old)):
            change[name] = [{"type": "emoji", "emoji": one} for one in emoji]
        await self.telegram.deliver("message_reaction", change)

    async def change_bots_status(self, old, new, date=None):
        change = {"chat": self.chat.as_json(), "from": self.user, "date": date or int(time.time())}
        for name, status in (("old_chat_member", old), ("new_chat_member", new)):
            change[name] = {"status": status, "user": BOT}
        await self.telegram.deliver("my_chat_member", change)

    async def type_inline(self, text):
        query = {"from": self.user, "query": text, "offset": ""}
        return await self.telegram.query("inline_query", query)

    async def choose_inline(self, text, result):
        chosen = {"from": self.user, "query": text, "result_id": result["id"]}
        await self.telegram.deliver("chosen_inline_result", chosen)

    async def summon_guest(self, text, **options):
        return await self.telegram.query(
            "guest_message", self.write(text, **options), "guest_query_id"
        )


def buttons_of(message):
    rows = (message.get("reply_markup") or {}).get("inline_keyboard", [])
    return {button["text"]: button for row in rows for button in row}


def emoji_of(message):
    """The emoji on a suggestion's buttons."""
    buttons = buttons_of(message).items()
    return [label for label, one in buttons if ":pick:" in one.get("callback_data", "")]


def entities_of(text, entities):
    """Each entity's type, with the text that it covers."""
    raw = text.encode("utf-16-le")
    return [
        (one["type"], raw[2 * one["offset"] :][: 2 * one["length"]].decode("utf-16-le"))
        for one in entities
    ]
