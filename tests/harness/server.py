"""The Bot API over real HTTP on loopback."""

import asyncio
import json
import re
import socket
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice

from tornado.httpclient import AsyncHTTPClient, HTTPClientError
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from . import rules
from .rules import Refusal, require

TOKEN = "424242:fake-token-for-loopback-only"
BOT = {"id": 424242, "is_bot": True, "first_name": "Mojimate", "username": "moji_bot"}
TEXT_FIELDS = {"text", "caption", "callback_query_id", "inline_query_id", "guest_query_id"}
TEXT_FIELDS |= {"parse_mode", "url", "secret_token", "language_code", "name", "sticker"}
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
COUNTED = {"sendMessage", "sendDocument", "editMessageText", "setMessageReaction"}
NOT_SENT_BY_DEFAULT = {"message_reaction", "chat_member"}


async def until(condition, timeout=60):
    """Wait for something that another task or process will bring about."""
    async with asyncio.timeout(timeout):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@dataclass
class Fault:
    method: str
    refusal: Refusal | None  # None: carry the call out, then hang up without an answer
    times: float
    chat: int | None


class _Endpoint(RequestHandler):
    def initialize(self, telegram):
        self.telegram = telegram

    async def post(self, token, method):
        values = {name: raw[0].decode() for name, raw in self.request.body_arguments.items()}
        values = {k: v if k in TEXT_FIELDS else json.loads(v) for k, v in values.items()}
        values |= {name: files[0] for name, files in self.request.files.items()}
        fault = self.telegram.fault_for(method, values)
        try:
            if token != self.telegram.token:
                raise Refusal("Unauthorized", 401)
            if fault and fault.refusal:
                raise fault.refusal
            body = {"ok": True, "result": await self.telegram.call(method, values)}
        except Refusal as refusal:
            self.set_status(refusal.code)
            body = refusal.body
        if fault and not fault.refusal:
            self.request.connection.close()
        else:
            self.write(json.dumps(body))


class FakeTelegram:
    """``refused`` lists every request that broke a rule; a test fails if it leaves one there."""

    def __init__(self):
        self.token = TOKEN
        self.port = 0
        self.me = BOT | {"can_join_groups": True, "can_read_all_group_messages": True}
        self.me |= {"supports_inline_queries": True, "supports_guest_queries": True}
        self.chats = {}
        self.calls = []
        self.refused = []
        self.faults = []
        self.pending = deque()
        self.open_queries = set()
        self.answers = {}
        self.webhook = {}
        self.webhook_error = {}
        self.flood_limit = None  # the most messages that it takes in one second
        self._recent = deque()
        self.allowed_updates = None
        self.menus = {}
        self.packs = {}
        self.update_ids = count(1000)
        self.on_send = None  # called with each message that the bot sends
        self.settle = None  # awaited after a person has acted, until the bot is done with it
        self._news = asyncio.Event()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        sockets = bind_sockets(self.port, "127.0.0.1", backlog=1024)
        self.port = sockets[0].getsockname()[1]
        # A request that comes through us as a proxy has a whole address in place of a path.
        routes = [(r".*/bot([^/]+)/(\w+)", _Endpoint, {"telegram": self})]
        self._server = HTTPServer(Application(routes, log_function=lambda handler: None))
        self._server.add_sockets(sockets)

    async def stop(self):
        self._server.stop()
        await self._server.close_all_connections()
        self._news.set()
        await asyncio.sleep(0)

    def fail(self, method, refusal, times=1, chat=None):
        self.faults.append(Fault(method, refusal, times, chat))

    def fault_for(self, method, values):
        for fault in self.faults:
            if (
                fault.times
                and fault.method == method
                and fault.chat in (None, values.get("chat_id"))
            ):
                fault.times -= 1
                return fault

    def post(self, kind, content):
        """Queue an update, unless the bot has not asked for its kind."""
        update = {"update_id": next(self.update_ids), kind: json.loads(json.dumps(content))}
        wanted = self.allowed_updates
        is_wanted = kind in wanted if wanted else kind not in NOT_SENT_BY_DEFAULT
        if is_wanted and (kind not in ("message", "edited_message") or self._shows(content)):
            self.pending.append(update)
            self._news.set()
        return update

    def _shows(self, message):
        """Privacy mode, as Telegram's FAQ describes it."""
        chat = self.chats[message["chat"]["id"]]
        if self.me["can_read_all_group_messages"] or chat.id > 0 or BOT["id"] in chat.admins:
            return True
        if command := re.match(r"/\w+(?:@(\w+))?", message.get("text", "")):
            if command[1]:
                return command[1].lower() == BOT["username"]
            if chat.messages.get(message["message_id"] - 1, {}).get("from") == BOT:
                return True
        is_service = "text" not in message and "caption" not in message
        return is_service or (message.get("reply_to_message") or {}).get("from") == BOT

    async def push(self, port):
        """Offer what is pending to the webhook, each chat's in order, until a 200 or a failure."""

        async def push_chat(updates):
            for update in updates:
                try:
                    body = json.dumps(update)
                    await client.fetch(url, method="POST", headers=headers, body=body)
                except (OSError, HTTPClientError) as error:
                    self.webhook_error = {"last_error_date": int(time.time())}
                    self.webhook_error["last_error_message"] = str(error)
                    return
                self.pending.remove(update)

        url = f"http://127.0.0.1:{port}/{self.webhook['url'].split('/', 3)[3]}"
        headers, chats = {SECRET_HEADER: self.webhook["secret_token"]}, {}
        for update in self.pending:
            content = next(value for name, value in update.items() if name != "update_id")
            chats.setdefault((content.get("chat") or content.get("from", {})).get("id"), []).append(
                update
            )
        client = AsyncHTTPClient(force_instance=True, max_clients=40)
        await asyncio.gather(*map(push_chat, chats.values()))
        client.close()

    async def deliver(self, kind, content):
        self.last_update = (kind, content)
        self.post(kind, content)
        if self.settle:
            await self.settle()

    async def query(self, kind, content, id_field="id"):
        """Deliver a query that wants an answer, and return that answer."""
        query_id = str(next(self.update_ids))
        self.open_queries.add(query_id)
        await self.deliver(kind, content | {id_field: query_id})
        return self.answers.get(query_id)

    def called(self, method):
        return [values for name, values in self.calls if name == method]

    async def call(self, method, values):
        if method == "getUpdates":
            return await self.getUpdates(**values)
        try:
            if not hasattr(self, method):
                raise Refusal("Not Found", 404)
            if self.flood_limit and method in COUNTED:
                self._count_against_flood_limit()
            result = getattr(self, method)(**values)
        except Refusal as refusal:
            if refusal.code in (400, 404) and "parameters" not in refusal.body:
                self.refused.append((method, str(refusal)))
            raise
        self.calls.append((method, values))
        return result

    def _count_against_flood_limit(self):
        self._recent.append(time.monotonic())
        while self._recent[0] <= self._recent[-1] - 1:
            self._recent.popleft()
        require(len(self._recent) <= self.flood_limit, "too many messages in one second")

    async def getUpdates(self, offset=0, limit=100, timeout=0, allowed_updates=None):
        if self.webhook:
            raise Refusal("Conflict: can't use getUpdates method while webhook is active", 409)
        self.allowed_updates = allowed_updates or self.allowed_updates
        while self.pending and self.pending[0]["update_id"] < offset:
            self.pending.popleft()
        if not self.pending and timeout:
            self._news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), timeout)
        return list(islice(self.pending, limit))

    def getMe(self):
        return self.me

    def deleteWebhook(self, drop_pending_updates=False):
        require(not drop_pending_updates, "dropping updates would lose corrections")
        self.webhook = {}
        return True

    def setWebhook(self, url, allowed_updates=None, **options):
        require(url.startswith("https://"), "bad webhook: An HTTPS URL must be provided")
        self.webhook = {"url": url, **options}
        self.allowed_updates = allowed_updates or self.allowed_updates
        return True

    def getWebhookInfo(self):
        info = {"has_custom_certificate": False, "pending_update_count": len(self.pending)}
        return info | self.webhook_error | {"url": self.webhook.get("url", "")}

    def setMyCommands(self, commands, scope=None, language_code=None):
        rules.check_commands(commands)
        place = scope.get("chat_id", scope["type"]) if scope else "default"
        self.menus[place, language_code] = {one["command"]: one["description"] for one in commands}
        return True

    def getChat(self, chat_id):
        chat = self._chat(chat_id)
        if chat.allowed_reactions is None:
            return chat.as_json()
        listed = [{"type": "emoji", "emoji": emoji} for emoji in chat.allowed_reactions]
        return chat.as_json() | {"available_reactions": listed}

    def getChatMember(self, chat_id, user_id):
        chat = self._chat(chat_id)
        may_ask = not chat.hides_members or BOT["id"] in (user_id, *chat.admins)
        require(may_ask, "CHAT_ADMIN_REQUIRED")
        return self._member(chat_id, user_id)

    def getChatAdministrators(self, chat_id):
        return [self._member(chat_id, admin) for admin in self._chat(chat_id).admins]

    def _member(self, chat_id, user_id):
        user = {"id": user_id, "is_bot": user_id == BOT["id"], "first_name": "Member"}
        if user_id not in self._chat(chat_id).admins:
            return {"status": "member", "user": user}
        rights = "be_edited manage_chat delete_messages manage_video_chats restrict_members "
        rights += (
            "promote_members change_info invite_users post_stories edit_stories delete_stories"
        )
        member = {"status": "administrator", "user": user, "is_anonymous": False}
        return member | {f"can_{right}": False for right in rights.split()}

    def sendMessage(self, chat_id, text, parse_mode=None, entities=(), **options):
        rules.check_text(text, parse_mode, entities)
        return self._send(chat_id, {"text": text, "entities": list(entities)}, **options)

    def add_pack(self, name, emoji):
        """A sticker for each emoji, with a file id such as ``cats-🎂``."""
        plain = {"width": 1, "height": 1, "is_animated": False, "is_video": False}
        plain |= {"type": "regular", "set_name": name}
        self.packs[name] = [
            plain | {"emoji": one, "file_id": f"{name}-{one}", "file_unique_id": f"{name}-{one}"}
            for one in emoji
        ]
        return self.packs[name]

    def getStickerSet(self, name):
        require(name in self.packs, "STICKERSET_INVALID")
        pack = {"name": name, "title": name.title(), "sticker_type": "regular"}
        return pack | {"stickers": self.packs[name]}

    def sendSticker(self, chat_id, sticker, **options):
        known = {one["file_id"]: one for pack in self.packs.values() for one in pack}
        require(sticker in known, "wrong file identifier")
        return self._send(chat_id, {"sticker": known[sticker]}, **options)

    def sendDocument(self, chat_id, document, caption, parse_mode=None, **options):
        rules.check_text(caption, parse_mode, limit=1024)
        self._chat(chat_id).files.append(document)
        return self._send(chat_id, {"caption": caption}, **options)

    def editMessageText(self, chat_id, message_id, text, reply_markup=None, entities=(), **options):
        rules.check_text(text, options.get("parse_mode"), entities)
        rules.check_keyboard(reply_markup)
        message = self._chat(chat_id).messages.get(message_id)
        require(message and message["from"] == BOT, "message to edit not found")
        changed = (message["text"], message.get("reply_markup")) != (text, reply_markup)
        require(changed, "message is not modified")
        message.update(text=text, reply_markup=reply_markup, entities=list(entities))
        return message

    def deleteMessage(self, chat_id, message_id):
        require(self._chat(chat_id).messages.pop(message_id, None), "message to delete not found")
        return True

    def setMessageReaction(self, chat_id, message_id, reaction=()):
        chat = self._chat(chat_id)
        require(message_id in chat.messages, "message to react not found")
        rules.check_reaction(reaction, chat.allowed_reactions)
        chat.reactions.pop(message_id, None)
        if reaction:
            chat.reactions[message_id] = reaction[0]["emoji"]
        return True

    def answerCallbackQuery(self, callback_query_id, text="", **options):
        require(rules.units(text) <= 200, "MESSAGE_TOO_LONG")
        return self._answer(callback_query_id, {"text": text, **options})

    def answerInlineQuery(self, inline_query_id, results, **options):
        rules.check_results(results)
        return self._answer(inline_query_id, {"results": results, **options})

    def answerGuestQuery(self, guest_query_id, result):
        rules.check_results([result])
        self._answer(guest_query_id, result)
        return {"inline_message_id": guest_query_id}

    def _answer(self, query_id, answer):
        require(query_id in self.open_queries, "query is too old or query ID is invalid")
        self.open_queries.remove(query_id)
        self.answers[query_id] = answer
        return True

    def _chat(self, chat_id):
        chat = self.chats.get(chat_id)
        if chat is None or chat.closed:
            raise Refusal("Forbidden: bot was blocked, or never started, by the user", 403)
        if chat.moved_to:
            raise Refusal("group chat was upgraded", migrate_to_chat_id=chat.moved_to)
        return chat

    def _send(self, chat_id, content, reply_markup=None, reply_parameters=None, **options):
        rules.check_keyboard(reply_markup)
        chat, thread = self._chat(chat_id), options.get("message_thread_id")
        require(thread is None or thread in chat.topics, "message thread not found")
        topic = options.get("direct_messages_topic_id")
        require(bool(topic) == chat.is_direct, "direct messages topic must be specified")
        content = content | ({"direct_messages_topic": {"topic_id": topic}} if topic else {})
        target = chat.messages.get(reply_parameters["message_id"]) if reply_parameters else None
        if reply_parameters and not reply_parameters.get("allow_sending_without_reply"):
            require(target, "message to be replied not found")
        message = chat.add(BOT, content | {"reply_markup": reply_markup}, target, thread)
        if self.on_send:
            self.on_send(message)
        return message
