"""The standalone bot in the test's own event loop, polling the fake Telegram over HTTP."""

import asyncio

from mojimate.bot import Settings
from mojimate.bot.standalone.run import StandaloneBot

from .server import until


class Runner:
    def __init__(self, telegram):
        self.telegram = telegram
        self.errors_expected = False
        self.serving = None

    def launch(self, **settings):
        self.settings = Settings.load(**settings)
        self.standalone = StandaloneBot(self.settings)
        self.moji, self.store = self.standalone.moji, self.standalone.moji.store
        self._stop = asyncio.Event()
        self.serving = asyncio.create_task(self.standalone.serve(self._stop))
        self.telegram.settle = self.settle

    async def start(self, **settings):
        self.telegram.allowed_updates = None
        self.launch(**settings)
        await until(lambda: self.telegram.allowed_updates or self.serving.done())

    async def taken_in(self):
        if self.settings.webhook_url:
            await self.telegram.push(self.settings.webhook_port)
        await until(lambda: not self.telegram.pending)

    async def settle(self):
        await self.taken_in()
        await self.moji.idle()

    async def stop(self):
        if self.serving:
            serving, self.serving = self.serving, None
            self._stop.set()
            await serving

    async def restart(self, **settings):
        await self.stop()
        await self.start(**settings)

    def rows(self, member):
        return self.store.feedback.of(member.id)
