"""``/health``: 200 while the bot hears Telegram and can read its database. And ``/metrics``."""

import asyncio
from collections.abc import Callable

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from tornado.httpserver import HTTPServer
from tornado.web import Application, RequestHandler, url

from ...storage import StorageError, Store
from ..service import Service
from ..settings import Settings, SettingsError


class _Health(RequestHandler):
    def initialize(self, store: Store, hears_telegram: Callable[[], bool]) -> None:
        self._store = store
        self._hears_telegram = hears_telegram

    async def get(self) -> None:
        try:
            database = await asyncio.to_thread(self._store.database.format_version) is not None
        except StorageError:
            database = False
        state = {"telegram": self._hears_telegram(), "database": database}
        self.set_status(200 if all(state.values()) else 503)
        self.write(state)


class _Metrics(RequestHandler):
    def initialize(self, service: Service) -> None:
        self._service = service

    async def get(self) -> None:
        suggester, metrics = self._service.suggester, self._service.metrics
        await asyncio.to_thread(suggester.refresh)
        metrics.model.info({"version": suggester.version})
        self.set_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
        self.write(generate_latest(metrics.registry))


def serve_health(
    settings: Settings, service: Service, hears_telegram: Callable[[], bool]
) -> HTTPServer:
    assert settings.health_port is not None
    routes = [
        url("/(?:health)?", _Health, {"store": service.store, "hears_telegram": hears_telegram}),
        url("/metrics", _Metrics, {"service": service}),
    ]
    application = Application([*routes], log_function=lambda handler: None)
    try:
        return application.listen(settings.health_port, settings.health_host)
    except OSError as error:
        raise SettingsError(f"MOJIMATE_HEALTH_PORT is not usable: {error.strerror}.") from None
