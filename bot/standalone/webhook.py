"""A webhook that answers 200 only once the update's effect is committed."""

import asyncio
import hmac
import json
import re
import secrets
import time
from functools import partial
from urllib.parse import urlsplit

from telegram import Bot, WebhookInfo
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPServerRequest
from tornado.web import Application, RequestHandler

from ..logs import log
from ..plugin import Mojimate
from ..settings import Settings, SettingsError
from .connection import persist

CHECK_SECONDS = 30
SILENCE_IS_TROUBLE_SECONDS = 90
MAX_BODY_BYTES = 4_000_000
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


def is_failing(info: WebhookInfo, since: float = 0.0) -> bool:
    """Telegram goes on naming an old error, which matters only while updates wait behind it."""
    failed = info.last_error_date
    return bool(info.pending_update_count and failed and failed.timestamp() >= int(since))


class Webhook:
    def __init__(self, bot: Bot, moji: Mojimate, settings: Settings, url: str) -> None:
        self._bot, self._settings, self._url, self._moji = bot, settings, url, moji
        configured = settings.webhook_secret
        self._secret = configured.get_secret_value() if configured else secrets.token_urlsafe(32)
        self._is_open = True
        self._last_delivery = self._last_well = 0.0
        self._server: HTTPServer | None = None

    def is_healthy(self) -> bool:
        return time.time() - self._last_well < SILENCE_IS_TROUBLE_SECONDS

    async def start(self) -> None:
        class Receiver(RequestHandler):
            async def post(self) -> None:
                self.set_status(await receive(self.request))

        receive = self._receive
        path = re.escape(urlsplit(self._url).path.strip("/"))
        host, port = self._settings.webhook_host, self._settings.webhook_port
        try:
            application = Application([(f"/{path}/?", Receiver)], log_function=lambda handler: None)
            self._server = application.listen(port, host, max_body_size=MAX_BODY_BYTES)
        except OSError as error:
            raise SettingsError(f"MOJIMATE_WEBHOOK_PORT is not usable: {error.strerror}.") from None
        register = partial(self._bot.set_webhook, allowed_updates=self._moji.allowed_updates)
        await persist(partial(register, self._url, secret_token=self._secret))

    async def run(self) -> None:
        while True:
            info = await persist(self._bot.get_webhook_info)
            self._last_well = 0.0
            if info.url != self._url:
                log.warning("Another program has used this token and taken the webhook away.")
            elif is_failing(info, since=self._last_delivery):
                log.warning("Telegram cannot deliver to the webhook: %s", info.last_error_message)
            else:
                self._last_well = time.time()
            await asyncio.sleep(CHECK_SECONDS)

    async def stop_intake(self) -> None:
        self._is_open = False

    async def close(self) -> None:
        if self._server:
            self._server.stop()
            await self._server.close_all_connections()

    async def _receive(self, request: HTTPServerRequest) -> int:
        given = request.headers.get(SECRET_HEADER, "")
        if not hmac.compare_digest(given.encode(), self._secret.encode()):
            return 403
        if not self._is_open:
            return 503
        self._last_delivery = time.time()
        try:
            data = json.loads(request.body)
        except (ValueError, RecursionError):
            data = None  # gets its 200 too: anything else would block its chat for a day
        await (await self._moji.take_in(data))
        return 200
