"""``GET /health``: 200 while the bot hears Telegram and can read its database, else 503."""

import asyncio
from collections.abc import Callable

from tornado.httpserver import HTTPServer
from tornado.web import Application, RequestHandler

from ...storage import StorageError, Store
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


def serve_health(
    settings: Settings, store: Store, hears_telegram: Callable[[], bool]
) -> HTTPServer:
    assert settings.health_port is not None
    routes = [("/(?:health)?", _Health, {"store": store, "hears_telegram": hears_telegram})]
    application = Application(routes, log_function=lambda handler: None)
    try:
        return application.listen(settings.health_port, settings.health_host)
    except OSError as error:
        raise SettingsError(f"MOJIMATE_HEALTH_PORT is not usable: {error.strerror}.") from None
