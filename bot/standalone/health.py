"""``/health``: 200 while the bot hears Telegram and can read its database. And ``/metrics``."""

import asyncio
from collections.abc import Callable

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from tornado.httpserver import HTTPServer
from tornado.web import Application, RequestHandler, url

from ...storage import StorageError
from ..service import Service
from ..settings import SettingsError


def serve_health(service: Service, port: int, hears_telegram: Callable[[], bool]) -> HTTPServer:
    class Health(RequestHandler):
        async def get(self) -> None:
            try:
                database = bool(await asyncio.to_thread(service.store.database.format_version))
            except StorageError:
                database = False
            state = {"telegram": hears_telegram(), "database": database}
            self.set_status(200 if all(state.values()) else 503)
            self.write(state)

    class Metrics(RequestHandler):
        async def get(self) -> None:
            await asyncio.to_thread(service.suggester.refresh)
            service.metrics.model.info({"version": service.suggester.version})
            self.set_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
            self.write(generate_latest(service.metrics.registry))

    routes = [url("/(?:health)?", Health), url("/metrics", Metrics)]
    application = Application([*routes], log_function=lambda handler: None)
    try:
        return application.listen(port, service.settings.health_host)
    except OSError as error:
        raise SettingsError(f"MOJIMATE_HEALTH_PORT is not usable: {error.strerror}.") from None
