"""``install(application)``: Mojimate inside a python-telegram-bot application."""

import asyncio
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from telegram import BotCommand, Message, Update
from telegram.ext import BaseHandler, CommandHandler, ConversationHandler, TypeHandler

from ..classifiers import MojimateError
from .conversation.translator import FALLBACK, Translator
from .conversation.turn import Features, Installation, Turn
from .dispatch.commands import Menu, commands_with
from .dispatch.router import Router
from .handlers.reactions import react_for_host
from .logs import explain, log
from .service import Caller, Service
from .settings import Settings
from .tasks import AnyApplication
from .telegram.messages import sender_of
from .telegram.retry import UNPARSABLE

# Only the first matching handler of a group runs, so ours has a group to itself, after the host's.
HANDLER_GROUP = 7700


class CommandClashError(MojimateError):
    """The host has a command of the same name as one of ours."""


class Mojimate:
    """The handle that ``install`` returns."""

    def __init__(self, application: AnyApplication, installation: Installation) -> None:
        self._application, self._installation = application, installation
        self.service = service = installation.service
        self.store = service.store
        self.suggest, self.feedback, self.undo = service.suggest, service.feedback, service.undo
        self.set_consent, self.forget = service.set_consent, service.forget
        self.decorate, self.metrics = service.decorate, service.metrics.registry
        self._router = router = Router(installation)
        self.watch_alerts = router.watch_alerts
        group = max([HANDLER_GROUP - 1, *application.handlers]) + 1
        self._handlers: list[tuple[BaseHandler[Any, Any, Any], int]] = [(router, group)]
        if application.concurrent_updates > 1:
            first = min([1 - HANDLER_GROUP, *application.handlers]) - 1
            self._handlers.append((TypeHandler(Update, router.note_arrival, block=True), first))
        for handler, its_group in self._handlers:
            application.add_handler(handler, its_group)

    @property
    def commands(self) -> list[BotCommand]:
        """The commands that anybody may use, to add to the host's menu."""
        return self.menu(Menu.PRIVATE)

    def menu(self, menu: Menu, language: str = FALLBACK) -> list[BotCommand]:
        features, names = self._installation.features, self._installation.names
        listed = [command.name for command in commands_with(features) if command.menu & menu]
        say = Translator(language, names)
        return [BotCommand(names[name], say(f"menu_{name}")) for name in listed]

    @property
    def allowed_updates(self) -> list[str]:
        """The kinds of update that the host must ask Telegram for, besides its own."""
        kinds = [Update.MESSAGE, Update.EDITED_MESSAGE]
        kinds += [Update.CALLBACK_QUERY, Update.MESSAGE_REACTION]
        if self._installation.features.inline:
            kinds += [Update.INLINE_QUERY, Update.CHOSEN_INLINE_RESULT, Update.GUEST_MESSAGE]
        if self._installation.features.groups:
            kinds += [Update.MY_CHAT_MEMBER, Update.CHANNEL_POST, Update.EDITED_CHANNEL_POST]
        return [str(kind) for kind in kinds]

    async def react(self, message: Message) -> str | None:
        """Put a fitting reaction on a message, if the chat allows one, and return it."""
        language = message.from_user.language_code if message.from_user else None
        caller = Caller(sender_of(message), language)
        return await react_for_host(Turn(self._installation, Update(0, message), caller))

    async def take_in(self, data: Any) -> asyncio.Future[None]:
        """Queue an update, as Telegram's JSON. The future is done once its effect is committed."""
        try:
            update = Update.de_json(data, self._application.bot)
            route = self._router.check_update(update)
        except UNPARSABLE as error:
            log.warning("Skipped an update that could not be read: %s", explain(error))
        else:
            if route:
                return await self._router.take_in(update, route)
        return asyncio.ensure_future(asyncio.sleep(0))

    async def idle(self) -> None:
        """Wait until every update taken in so far has been dealt with."""
        await self._installation.tasks.idle()

    async def close(self) -> None:
        """Remove the handlers, finish the work in hand and release the data folder."""
        while self._handlers:
            self._application.remove_handler(*self._handlers.pop())
        await self._installation.tasks.close()
        await self.service.close()


def install(
    application: AnyApplication,
    settings: Settings | None = None,
    *,
    private_text: bool = False,
    inline: bool = False,
    groups: bool = False,
    prefix: str = "moji_",
    rename: Mapping[str, str] | None = None,
    alone: bool = False,
    exclusive: bool = True,
) -> Mojimate:
    """Add Mojimate's commands and buttons. Call it after adding the host's own handlers.

    Args:
        settings: By default from the environment and ``.env``.
        private_text: Answer any text or sticker in a private chat.
        inline: Answer inline queries, and mentions in guest mode.
        groups: Answer mentions in groups, and give their admins the modes, words and bans.
        prefix: Goes before every command but ``/emoji`` and ``/feedback``.
        rename: Other names for commands, such as ``{"feedback": "fix"}``.
        alone: There are no other handlers, so take ``/start`` and unknown commands too.
        exclusive: Refuse a data folder that another bot is running on.
    """
    features = Features(private_text, inline, groups, alone)
    names = {c.name: prefix * c.prefixed + c.name for c in commands_with(features)}
    if unknown := sorted(set(rename or ()) - set(names)):
        raise MojimateError(f"rename: there is no /{unknown[0]}, only {', '.join(names)}.")
    names.update(rename or {})
    _check_names(names, set(_commands_of(chain.from_iterable(application.handlers.values()))))
    service = Service(settings or Settings.load(), exclusive=exclusive)
    return Mojimate(application, Installation(application, service, features, names))


def _check_names(names: Mapping[str, str], taken: set[str]) -> None:
    for ours, name in names.items():
        if not re.fullmatch(r"[a-z0-9_]{1,32}", name):
            raise MojimateError(f"/{name} cannot be a command: use up to 32 of a-z, 0-9 and _.")
        if name in taken:
            raise CommandClashError(
                f"The application has a /{name} command already. Give Mojimate's another name: "
                f'install(application, rename={{"{ours}": "emoji_{ours}"}}).'
            )
        taken.add(name)


def _commands_of(handlers: Iterable[BaseHandler[Any, Any, Any]]) -> Iterator[str]:
    for handler in handlers:
        if isinstance(handler, CommandHandler | Router):
            yield from handler.commands
        elif isinstance(handler, ConversationHandler):
            states = chain.from_iterable(handler.states.values())
            yield from _commands_of([*handler.entry_points, *states, *handler.fallbacks])
