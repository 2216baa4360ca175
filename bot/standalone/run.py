"""The bot by itself: ``install`` with everything on, fed by polling or a webhook."""

import asyncio
import signal
from contextlib import AsyncExitStack, suppress
from functools import partial

from telegram import (
    BotCommandScope,
    BotCommandScopeAllChatAdministrators,
    BotCommandScopeAllGroupChats,
    BotCommandScopeChat,
    BotCommandScopeDefault,
)

from ...classifiers import MojimateError
from ..conversation.translator import FALLBACK, catalogues
from ..dispatch.commands import Menu
from ..logs import configure_logging, log
from ..plugin import Mojimate, install
from ..settings import Settings
from ..tasks import AnyApplication
from . import process
from .connection import build_application, persist
from .health import serve_health
from .polling import Poller
from .webhook import Webhook

MENU_PATIENCE_SECONDS = 120


def install_alone(
    application: AnyApplication, settings: Settings, *, exclusive: bool = True
) -> Mojimate:
    everything = dict.fromkeys(["private_text", "inline", "groups", "alone"], True)
    return install(application, settings, prefix="", rename=None, exclusive=exclusive, **everything)


def run_until_stopped(settings: Settings) -> None:
    async def run() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        bot = StandaloneBot(settings)
        heartbeat = asyncio.create_task(process.heartbeat())
        await bot.serve(stop)
        heartbeat.cancel()

    configure_logging(settings.log_level)
    process.tune()
    asyncio.run(run())


class StandaloneBot:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.application = build_application(settings)
        self.moji = install_alone(self.application, settings)
        bot, url = self.application.bot, settings.webhook_url
        self._source = Webhook(bot, self.moji, settings, url) if url else Poller(bot, self.moji)

    async def serve(self, stop: asyncio.Event) -> None:
        """Run until ``stop`` is set, then finish the work in hand."""
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._shut_down)
            if port := self._settings.health_port:
                stack.callback(serve_health(self.moji.service, port, self._source.is_healthy).stop)
            receiving, stopping = map(asyncio.create_task, (self._receive(), stop.wait()))
            await asyncio.wait([receiving, stopping], return_when=asyncio.FIRST_COMPLETED)
            stopping.cancel()
            receiving.cancel()
            with suppress(asyncio.CancelledError):
                await receiving

    async def _receive(self) -> None:
        application = self.application
        await persist(application.initialize)
        await application.start()
        await self._source.start()
        self.moji.watch_alerts()
        log.info("@%s is running. Data: %s", application.bot.username, self._settings.data_dir)
        if not self._settings.admin_ids:
            log.info("No admin yet: send /id to the bot and put the number in MOJIMATE_ADMIN_IDS.")
        menus = asyncio.create_task(self._set_menus())
        try:
            await self._source.run()
        finally:
            menus.cancel()

    async def _set_menus(self) -> None:
        admins = map(BotCommandScopeChat, self._settings.admin_ids)
        scopes: list[tuple[BotCommandScope, Menu]] = [
            (BotCommandScopeDefault(), Menu.PRIVATE),
            (BotCommandScopeAllGroupChats(), Menu.GROUP),
            (BotCommandScopeAllChatAdministrators(), Menu.GROUP | Menu.GROUP_ADMIN),
            *((admin, Menu.PRIVATE | Menu.ADMIN) for admin in admins),
        ]
        # Telegram's menus know only two-letter languages, so no variants.
        languages = {
            None if tag == FALLBACK else one.code: tag
            for tag, one in catalogues().items()
            if not one.is_variant
        }
        for scope, menu in scopes:
            try:
                for code, language in languages.items():
                    commands = self.moji.menu(menu, language)
                    request = partial(self.application.bot.set_my_commands, commands, scope, code)
                    await asyncio.wait_for(persist(request, quietly=True), MENU_PATIENCE_SECONDS)
            except (MojimateError, TimeoutError):  # as for an admin who has never written to it
                log.warning("A command menu (%s) was not set; its commands work.", scope.type)

    async def _shut_down(self) -> None:
        application = self.application
        await self._source.stop_intake()
        if application.running:
            await application.stop()
        await self.moji.close()
        await self._source.close()
        await application.shutdown()
        await application.bot.shutdown()  # the application leaves it open if it never started
