"""Which handler an update is for, and running it once, in its sender's order."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any

from telegram import Chat, Message, Update
from telegram.ext import BaseHandler

from ...storage import StorageError, digest
from ..alerts import Alert
from ..conversation.keyboards import PREFIX
from ..conversation.turn import Installation, Turn
from ..handlers import admin, feedback, groups, inline, reactions, stickers, suggest
from ..logs import explain, log
from ..service import Caller, RepeatedUpdateError
from ..service.records import CALLER
from ..tasks import Queues
from ..telegram.messages import (
    Invocation,
    command_in,
    mentions,
    person_of,
    replied_to,
    sender_of,
    text_of,
)
from .arrival_order import ArrivalOrder
from .commands import Menu, commands_with, press

# With this many updates in hand, no more are taken in.
MAX_IN_HAND = 512
_CHAT_TYPES = (Chat.PRIVATE, Chat.GROUP, Chat.SUPERGROUP)

Handler = Callable[[Turn], Awaitable[None]]


@dataclass(frozen=True)
class Route:
    handler: Handler
    person: int | None
    receipt: int | None = None
    asked: bool = True  # if not, even a failure is met with silence


class Router(BaseHandler[Update, Any, None]):
    """The one handler that does the work. It returns as soon as the update is in its queue."""

    def __init__(self, installation: Installation) -> None:
        super().__init__(self._take_from_host, block=True)
        self._installation, self._features = installation, installation.features
        self.commands = {installation.names[one.name]: one for one in commands_with(self._features)}
        self._queues = Queues(installation.tasks)
        self._intake, self._in_hand = asyncio.Lock(), asyncio.Semaphore(MAX_IN_HAND)
        self._arrival_order = ArrivalOrder()
        self._loop: asyncio.AbstractEventLoop | None = None

    def check_update(self, update: object) -> Route | None:
        if not isinstance(update, Update):
            return None
        person = person_of(update.effective_user)
        # Business messages are none of these.
        if message := update.message:
            return self._route_message(message)
        if message := update.edited_message:
            return self._route_edit(message)
        if (post := update.channel_post or update.edited_channel_post) and self._features.groups:
            return self._route_post(post, edited=update.channel_post is None)
        if (member := update.my_chat_member) and member.chat.type != Chat.PRIVATE:
            receipt = digest(update.update_id, member.chat.id)
            route = Route(groups.membership, None, receipt, asked=False)
            return route if self._features.groups else None
        if query := update.callback_query:
            ours = isinstance(query.data, str) and query.data.startswith(PREFIX)
            return Route(press, person, digest(query.id)) if ours else None
        # Update ids can start again, so an id alone would not tell two updates apart.
        if (change := update.message_reaction) and person:
            receipt = digest(update.update_id, person, change.message_id)
            return Route(feedback.reaction, person, receipt, asked=False)
        if not self._features.inline:
            return None
        if update.inline_query:
            return Route(inline.inline_query, person)
        if chosen := update.chosen_inline_result:
            receipt = digest(update.update_id, person, chosen.result_id)
            return Route(inline.chosen_result, person, receipt, asked=False)
        if message := update.guest_message:
            return Route(inline.guest_message, sender_of(message), digest(message.guest_query_id))
        return None

    async def note_arrival(self, update: Update, context: Any) -> None:
        """For a handler that stands before all of a concurrent host's."""
        if route := self.check_update(update):
            self._arrival_order.join(_queue_of(update, route))

    async def _take_from_host(self, update: Update, context: Any) -> None:
        if route := self.check_update(update):
            async with self._arrival_order.first(_queue_of(update, route)):
                await self.take_in(update, route)
        if not context.application.running:
            # It is stopping, or fed by hand through process_update(): nothing else would wait.
            await self._installation.tasks.idle()

    async def take_in(self, update: Update, route: Route) -> asyncio.Future[None]:
        """Queue an update. The future is done once its effect is committed."""
        self.watch_alerts()
        arrived, metrics = monotonic(), self._installation.service.metrics
        metrics.updates.labels(next(k for k in Update.ALL_TYPES if getattr(update, k, None))).inc()
        async with self._intake:  # it is fair, so updates that wait for room keep their order
            await self._installation.outbox.wait_for_room()
            await self._in_hand.acquire()
            task = self._queues.add(_queue_of(update, route), partial(self._run, update, route))
        task.add_done_callback(lambda _: self._in_hand.release())
        task.add_done_callback(lambda _: metrics.latency.observe(monotonic() - arrived))
        return task

    def watch_alerts(self) -> None:
        """Pass them on to the admins. A host's event loop is known only by now."""

        def report(alert: Alert) -> None:
            installation.tasks.spawn(admin.alert_admins(installation, alert))

        installation, loop = self._installation, asyncio.get_running_loop()
        if loop is not self._loop:
            self._loop = loop
            installation.service.alerts.listen(lambda one: loop.call_soon_threadsafe(report, one))

    async def _run(self, update: Update, route: Route) -> None:
        language = update.effective_user.language_code if update.effective_user else None
        caller = Caller(route.person, language, update.update_id, route.receipt)
        turn = Turn(self._installation, update, caller)
        CALLER.set(caller)
        try:
            await route.handler(turn)
        except RepeatedUpdateError:
            return
        except Exception as error:
            log.error("An update failed: %s", explain(error))
            turn.service.metrics.errors.labels("update").inc()
            if route.asked:
                turn.tell("not_saved" if isinstance(error, StorageError) else "failed")
        turn.toast()  # or the button would spin on
        if route.asked:
            await turn.service.store_receipt()

    def _route_message(self, message: Message) -> Route | None:
        features, sender = self._features, sender_of(message)
        if message.chat.type not in _CHAT_TYPES or message.is_automatic_forward:
            return None
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            return Route(groups.migrated, None, asked=False) if features.groups else None
        if sender is None and not message.sender_chat:
            return None  # another bot
        text, private = text_of(message), message.chat.type == Chat.PRIVATE
        if message.media_group_id and text:
            self._installation.captioned_albums[message.chat_id, message.media_group_id] = None
        # An album without words is many messages, and gets one answer.
        which = message.id if text else message.media_group_id or message.id
        date = 0 if which != message.id else int(message.date.timestamp())
        route = partial(Route, person=sender, receipt=digest(message.chat_id, which, date))
        if command := command_in(message):
            handler = self._command_handler(command, private)
            return route(handler) if handler else None
        if private:
            has_content = text or message.text or "rich_message" in message.api_kwargs
            if not features.private_text or not (has_content or message.effective_attachment):
                return None
            if message.sticker:
                return route(stickers.sticker_message)
            return route(feedback.private_reply if replied_to(message) else suggest.private_message)
        if not features.groups or not text or message.via_bot:
            return None
        if mentions(message, self._installation.bot.username) and not message.forward_origin:
            return route(lambda turn: suggest.emoji_command(turn, turn.words_of(message)))
        return route(reactions.overheard, asked=False)

    def _route_post(self, post: Message, *, edited: bool) -> Route | None:
        if post.chat.type != Chat.CHANNEL or not text_of(post):
            return None
        if edited:
            return Route(reactions.edited_in_group, None, asked=False)
        receipt = digest(post.chat_id, post.id, int(post.date.timestamp()))
        if not (command := command_in(post)):
            return Route(reactions.overheard, None, receipt, asked=False)
        if command.name != self._installation.names["mode"] or not self._is_for_us(command):
            return None
        handler = partial(groups.channel_mode_command, argument=command.argument)
        return Route(handler, None, receipt, asked=False)

    def _is_for_us(self, invocation: Invocation) -> bool:
        return invocation.addressee in (None, self._installation.bot.username.lower())

    def _route_edit(self, message: Message) -> Route | None:
        if message.chat.type not in _CHAT_TYPES or not text_of(message):
            return None
        private = message.chat.type == Chat.PRIVATE
        handler = suggest.edited_message if private else reactions.edited_in_group
        return Route(handler, sender_of(message), asked=False)

    def _command_handler(self, invocation: Invocation, private: bool) -> Handler | None:
        if not self._is_for_us(invocation):
            return None
        command = self.commands.get(invocation.name)
        if command is None:
            return partial(_tell, "unknown_command") if private and self._features.alone else None
        if private and command.groups_only:
            return partial(_tell, "groups_only")
        if not private and Menu.GROUP_ADMIN in command.menu and not self._features.groups:
            return None
        return partial(command.run, argument=invocation.argument)


def _queue_of(update: Update, route: Route) -> int:
    chat = update.effective_chat
    return route.person or (chat.id if chat else 0)


async def _tell(key: str, turn: Turn) -> None:
    await turn.load()
    turn.tell(key)
