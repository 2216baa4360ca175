"""HTTP for python-telegram-bot on aiohttp, at a fraction of the processor time of its httpx."""

from functools import cached_property
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from aiohttp_socks import ProxyConnectionError, ProxyConnector, ProxyError, ProxyTimeoutError
from telegram.error import TimedOut
from telegram.request import BaseRequest, RequestData

from ..settings import Settings, SettingsError, usable_proxy
from ..telegram.retry import NeverSentError

REQUEST_TIMEOUT_SECONDS = 10
CONNECT_TIMEOUT_SECONDS = 5
# A request on a connection that the server is just closing would be lost.
KEEP_ALIVE_SECONDS = 5
_NOT_CONNECTED = (
    aiohttp.ClientConnectorError,
    aiohttp.ClientHttpProxyError,
    aiohttp.ConnectionTimeoutError,
    ProxyConnectionError,
    ProxyError,
    ProxyTimeoutError,
)


class Transport(BaseRequest):
    def __init__(self, settings: Settings) -> None:
        self._proxy = _proxy_for(settings)

    @property
    def read_timeout(self) -> float:
        return REQUEST_TIMEOUT_SECONDS

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        # The authorities that the library itself trusts: certifi's, or those of SSL_CERT_FILE.
        options: dict[str, Any] = {"ssl": httpx.create_ssl_context()}
        options["keepalive_timeout"] = KEEP_ALIVE_SECONDS
        if self._proxy and self._proxy.startswith("socks"):
            socks = ProxyConnector.from_url(self._proxy, rdns=True, **options)
            return aiohttp.ClientSession(connector=socks)
        return aiohttp.ClientSession(connector=aiohttp.TCPConnector(**options), proxy=self._proxy)

    async def initialize(self) -> None:
        """The first request opens the session."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        *_: Any,
        **__: Any,
    ) -> tuple[int, bytes]:
        form = aiohttp.FormData(request_data.json_parameters if request_data else {})
        for field, file in request_data.multipart_data.items() if request_data else ():
            form.add_field(field, file[1], filename=file[0], content_type=file[2])
        seconds = read_timeout or self.read_timeout
        timeout = aiohttp.ClientTimeout(
            CONNECT_TIMEOUT_SECONDS + seconds, connect=CONNECT_TIMEOUT_SECONDS, sock_read=seconds
        )
        # Only the kind of error is passed on: its text can hold the address, and so the token.
        try:
            async with self._session.request(
                method, url, data=form, timeout=timeout, allow_redirects=False
            ) as response:
                return response.status, await response.read()
        except _NOT_CONNECTED as error:
            raise NeverSentError(type(error).__name__) from error
        except (aiohttp.ClientError, OSError, EOFError) as error:  # it may have arrived
            raise TimedOut(type(error).__name__) from error


def _proxy_for(settings: Settings) -> str | None:
    if settings.proxy:
        return settings.proxy.get_secret_value()
    server, proxies = urlsplit(settings.api_url), getproxies()
    scheme = server.scheme if server.scheme in proxies else "all"
    if scheme not in proxies or proxy_bypass(server.netloc):
        return None
    proxy = proxies[scheme]
    try:
        return usable_proxy(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError as error:
        raise SettingsError(f"The proxy in {scheme}_proxy is not usable: {error}.") from None
