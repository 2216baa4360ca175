"""Which handler an update is for, and running it in its sender's lane."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from telegram import CallbackQuery, Chat, Message, Update
from telegram.ext import BaseHandler

from ..storage import StorageError, fingerprint
from .buttons import PREFIX, parse_press
from .commands import BUTTONS, Menu, commands_with
from .core import Core
from .handlers import feedback, groups, inline, personal, suggest
from .logs import describe, log
from .reading import STAND_INS, Invocation, command_in, mentions, replied_to, sender_of, text_of
from .turn import Turn
from .turnstile import Turnstile

Handler = Callable[[Turn], Awaitable[None]]
_CHAT_TYPES = (Chat.PRIVATE, Chat.GROUP, Chat.SUPERGROUP)


@dataclass(frozen=True)
class Route:
    handler: Handler
    person: int | None
    receipt: int | None = None
    asked: bool = True  # if not, even a failure is met with silence


class Router(BaseHandler[Update, Any, None]):
    """The one handler that does the work. It returns as soon as the update is in its lane."""

    def __init__(self, core: Core) -> None:
        super().__init__(_unused, block=True)
        self._core = core
        self._commands = {core.names[one.name]: one for one in commands_with(core.features)}
        self.turnstile = Turnstile()

    @property
    def commands(self) -> frozenset[str]:
        return frozenset(self._commands)

    def check_update(self, update: object) -> Route | None:
        if not isinstance(update, Update):
            return None
        features, user = self._core.features, update.effective_user
        person = user.id if user and not user.is_bot and user.id not in STAND_INS else None
        # Channel posts and business messages are none of these.
        if message := update.message:
            return self._route_message(message)
        if message := update.edited_message:
            return self._route_edit(message)
        if query := update.callback_query:
            ours = isinstance(query.data, str) and query.data.startswith(PREFIX)
            return Route(_press, person, fingerprint(query.id)) if ours else None
        if update.message_reaction and person:
            return Route(feedback.reaction, person, asked=False)
        if features.inline and update.inline_query:
            return Route(inline.inline_query, person)
        if features.inline and update.chosen_inline_result:
            return Route(inline.chosen_result, person, asked=False)
        if features.inline and (message := update.guest_message):
            receipt = fingerprint(message.guest_query_id)
            return Route(inline.guest_message, sender_of(message), receipt)
        return None

    async def handle_update(
        self, update: Update, application: Any, check_result: object, context: Any
    ) -> None:
        assert isinstance(check_result, Route)
        lane = lane_of(update, check_result)
        await self.turnstile.reach_front(lane)
        try:
            await self._core.lanes.submit(lane, partial(self._run, update, check_result, lane))
        finally:
            self.turnstile.leave(lane, asyncio.current_task())

    async def _run(self, update: Update, route: Route, lane: int) -> None:
        turn = Turn(self._core, update, route.person, route.receipt)
        turn.flooded = self._core.lanes.is_flooded(lane)
        turn.speak()
        try:
            await route.handler(turn)
        except Exception as error:
            log.error("An update failed: %s", describe(error))
            if route.asked:
                await turn.tell("not_saved" if isinstance(error, StorageError) else "failed")
        await turn.toast()  # or the button would spin on

    def _route_message(self, message: Message) -> Route | None:
        features, sender = self._core.features, sender_of(message)
        if message.chat.type not in _CHAT_TYPES or message.is_automatic_forward:
            return None
        if message.migrate_to_chat_id or message.migrate_from_chat_id:
            return Route(groups.migrated, None, asked=False) if features.groups else None
        if sender is None and not message.sender_chat:
            return None  # another bot
        text, private = text_of(message), message.chat.type == Chat.PRIVATE
        # An album without words is many messages, and gets one answer.
        which = message.id if text else message.media_group_id or message.id
        date = 0 if which != message.id else int(message.date.timestamp())
        route = partial(Route, person=sender, receipt=fingerprint(message.chat_id, which, date))
        if command := command_in(message):
            handler = self._command_handler(command, private)
            return route(handler) if handler else None
        if private:
            if not features.private_text or not (message.text or message.effective_attachment):
                return None
            return route(feedback.private_reply if replied_to(message) else suggest.private_message)
        if not features.groups or not text or message.via_bot:
            return None
        if mentions(message, self._core.bot.username) and not message.forward_origin:
            return route(_mention)
        return route(groups.overheard, asked=False)

    def _route_edit(self, message: Message) -> Route | None:
        if message.chat.type not in _CHAT_TYPES or not text_of(message):
            return None
        private = message.chat.type == Chat.PRIVATE
        handler = suggest.edited_message if private else groups.edited_in_group
        return Route(handler, sender_of(message), asked=False)

    def _command_handler(self, invocation: Invocation, private: bool) -> Handler | None:
        if invocation.addressee not in (None, self._core.bot.username.lower()):
            return None
        command = self._commands.get(invocation.name)
        if command is None:
            nobody_elses = private and self._core.features.alone
            return partial(_command, personal.unknown_command, "") if nobody_elses else None
        misplaced = private and command.menu is Menu.GROUP_ADMIN
        return partial(
            _command, _groups_only if misplaced else command.handler, invocation.argument
        )


class Usher(BaseHandler[Update, Any, None]):
    """Stands before all of the host's handlers, and only notes the order of arrival."""

    def __init__(self, router: Router) -> None:
        super().__init__(_unused, block=True)
        self._router = router

    def check_update(self, update: object) -> Route | None:
        return self._router.check_update(update)

    async def handle_update(
        self, update: Update, application: Any, check_result: object, context: Any
    ) -> None:
        assert isinstance(check_result, Route)
        self._router.turnstile.join(lane_of(update, check_result))


def lane_of(update: Update, route: Route) -> int:
    chat = update.effective_chat
    return route.person or (chat.id if chat else 0)


async def _command(
    handler: Callable[[Turn, str], Awaitable[None]], argument: str, turn: Turn
) -> None:
    if not await turn.core.keeper.was_answered(turn.receipt):
        await turn.load_person()
        await handler(turn, argument)


async def _mention(turn: Turn) -> None:
    await _command(suggest.emoji_command, suggest.words_of(turn, turn.message), turn)


async def _groups_only(turn: Turn, argument: str) -> None:
    await turn.tell("groups_only")


async def _press(turn: Turn) -> None:
    query = turn.update.callback_query
    assert isinstance(query, CallbackQuery)
    if await turn.core.keeper.was_answered(turn.receipt):
        return
    await turn.load_person()
    press = parse_press(str(query.data))
    button = BUTTONS.get(press.action) if press else None
    if (
        not press
        or not button
        or len(press.numbers) != button.numbers
        or not (query.message and query.message.is_accessible)
    ):
        await turn.tell("expired")
    elif button.owned and press.numbers[0] != turn.person_id:
        await turn.tell("not_yours")
    else:
        if turn.private or button.owned:
            turn.speak(press.language)
        await button.handler(turn, *press.numbers)


async def _unused(update: Update, context: Any) -> None:
    """A handler must be given a callback, though ours do their work in ``handle_update``."""
