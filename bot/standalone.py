"""The bot by itself: ``install`` with everything on, fed by polling or a webhook."""

import asyncio
import re
import secrets
import signal
from contextlib import AsyncExitStack, suppress
from functools import partial
from time import monotonic
from urllib.parse import urlsplit

from telegram import (
    BotCommandScope,
    BotCommandScopeAllChatAdministrators,
    BotCommandScopeAllGroupChats,
    BotCommandScopeChat,
    BotCommandScopeDefault,
    Update,
)
from telegram.error import TelegramError
from tornado.netutil import bind_sockets

from ..classifiers import MojimateError
from .catalogue import ENGLISH, SIMPLIFIED
from .commands import Menu
from .connection import REQUEST_TIMEOUT_SECONDS, build_application, persist
from .courier import UNREADABLE
from .health import serve_health
from .lanes import AnyApplication
from .logs import configure_logging, describe, log
from .plugin import Mojimate, install
from .settings import Settings, SettingsError

LONG_POLL_SECONDS = 25
SILENCE_IS_TROUBLE_SECONDS = 90
WEBHOOK_CHECK_SECONDS = 30
MENU_PATIENCE_SECONDS = 120
# Telegram's menus know only two-letter languages.
MENU_LANGUAGES = {None: ENGLISH, "zh": SIMPLIFIED}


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
        await StandaloneBot(settings).serve(stop)

    configure_logging(settings.log_level)
    asyncio.run(run())


class StandaloneBot:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.application = build_application(settings)
        self.moji = install_alone(self.application, settings)
        self._last_heard: float | None = None
        self._offset: int | None = None

    async def serve(self, stop: asyncio.Event) -> None:
        """Run until ``stop`` is set, then finish the work in hand."""
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._shut_down)
            if self._settings.health_port:
                stack.callback(serve_health(self._settings, self.moji.store, self._hears).stop)
            receiving, stopping = map(asyncio.create_task, (self._receive(), stop.wait()))
            await asyncio.wait([receiving, stopping], return_when=asyncio.FIRST_COMPLETED)
            stopping.cancel()
            receiving.cancel()
            with suppress(asyncio.CancelledError):
                await receiving

    async def _receive(self) -> None:
        application, webhook = self.application, self._settings.webhook_url
        await persist(application.initialize)
        await application.start()
        await (self._listen(webhook) if webhook else persist(application.bot.delete_webhook))
        self._last_heard = monotonic()
        log.info("@%s is running. Data: %s", application.bot.username, self._settings.data_dir)
        if not self._settings.admin_ids:
            log.info("No admin yet: send /id to the bot and put the number in MOJIMATE_ADMIN_IDS.")
        menus = asyncio.create_task(self._set_menus())
        try:
            await (self._watch_webhook() if webhook else self._poll())
        finally:
            menus.cancel()

    async def _poll(self) -> None:
        """Unlike the library's poller, this fetches no faster than the lanes take updates in."""
        bot, patience = self.application.bot, LONG_POLL_SECONDS + REQUEST_TIMEOUT_SECONDS
        wanted = {"timeout": LONG_POLL_SECONDS, "allowed_updates": self.moji.allowed_updates}
        while True:
            # Unparsed, because get_updates() would fail for ever on one update that it cannot read.
            request = wanted | {"offset": self._offset}
            updates = await persist(
                partial(bot._post, "getUpdates", request, read_timeout=patience)
            )
            # All before the offset is confirmed now, and after a quiet week ids start anywhere.
            self._last_heard, self._offset = monotonic(), None
            for data in updates:
                try:
                    update = Update.de_json(data, bot)
                except UNREADABLE as error:
                    log.warning("Skipped an update that could not be read: %s", describe(error))
                else:
                    await self.application.process_update(update)
                self._offset = data["update_id"] + 1

    async def _listen(self, url: str) -> None:
        settings, updater = self._settings, self.application.updater
        assert updater is not None
        # Without a secret the library would take an update from anybody.
        configured = settings.webhook_secret
        secret = configured.get_secret_value() if configured else secrets.token_urlsafe(32)
        try:
            for probe in bind_sockets(settings.webhook_port, settings.webhook_host):
                probe.close()
        except OSError as error:
            raise SettingsError(f"MOJIMATE_WEBHOOK_PORT is not usable: {error.strerror}.") from None
        kinds, bot = self.moji.allowed_updates, self.application.bot
        # First by ourselves, for the same patience and the same clear errors as everywhere.
        await persist(partial(bot.set_webhook, url, allowed_updates=kinds, secret_token=secret))
        await updater.start_webhook(
            settings.webhook_host,
            settings.webhook_port,
            re.escape(urlsplit(url).path.strip("/")),
            webhook_url=url,
            allowed_updates=kinds,
            secret_token=secret,
            bootstrap_retries=-1,
        )

    async def _watch_webhook(self) -> None:
        while True:
            await asyncio.sleep(WEBHOOK_CHECK_SECONDS)
            registered = await persist(self.application.bot.get_webhook_info)
            if registered.url == self._settings.webhook_url:
                self._last_heard = monotonic()
            else:
                log.warning("Another program has used this token and taken the webhook away.")

    async def _set_menus(self) -> None:
        scopes: list[tuple[BotCommandScope, Menu]] = [
            (BotCommandScopeDefault(), Menu.PRIVATE),
            (BotCommandScopeAllGroupChats(), Menu.GROUP),
            (BotCommandScopeAllChatAdministrators(), Menu.GROUP | Menu.GROUP_ADMIN),
        ]
        scopes += [
            (BotCommandScopeChat(a), Menu.PRIVATE | Menu.ADMIN) for a in self._settings.admin_ids
        ]
        for scope, menu in scopes:
            try:
                for code, language in MENU_LANGUAGES.items():
                    commands = self.moji.menu(menu, language)
                    request = partial(self.application.bot.set_my_commands, commands, scope, code)
                    await asyncio.wait_for(persist(request, quietly=True), MENU_PATIENCE_SECONDS)
            except (
                MojimateError,
                TimeoutError,
            ):  # as for an admin who has never written to the bot
                log.warning("A command menu (%s) was not set; its commands work.", scope.type)

    def _hears(self) -> bool:
        heard = self._last_heard
        return heard is not None and monotonic() - heard < SILENCE_IS_TROUBLE_SECONDS

    async def _shut_down(self) -> None:
        application = self.application
        if application.updater and application.updater.running:
            await application.updater.stop()
        if application.running:
            await application.stop()
        await self.moji.close()
        if self._offset is not None:
            with suppress(TelegramError):  # then they come again, and their receipts stop them
                await application.bot.get_updates(
                    self._offset, limit=1, timeout=0, allowed_updates=self.moji.allowed_updates
                )
        await application.shutdown()
        await application.bot.shutdown()  # the application leaves it open if it never started
