"""Reaching Telegram: through a proxy or a local server if need be, and patiently."""

import asyncio
import os
from time import monotonic

from httpx import InvalidURL
from telegram.error import BadRequest, Conflict, RetryAfter, TelegramError
from telegram.ext import ApplicationBuilder

from ...classifiers import MojimateError
from ..logs import log
from ..settings import Settings, SettingsError, with_socks_version
from ..tasks import AnyApplication
from ..telegram.retry import Request, Result, is_bad_token, is_not_found, retry

REQUEST_TIMEOUT_SECONDS = 10
REMINDER_SECONDS = 300
_PROXY_VARIABLES = ("all_proxy", "http_proxy", "https_proxy")


def build_application(settings: Settings) -> AnyApplication:
    builder = (
        ApplicationBuilder()
        .token(settings.require_token())
        .base_url(f"{settings.api_url}/bot")
        .base_file_url(f"{settings.api_url}/file/bot")
        .read_timeout(REQUEST_TIMEOUT_SECONDS)
        .job_queue(None)
    )
    if settings.proxy:
        proxy = settings.proxy.get_secret_value()
        builder = builder.proxy(proxy).get_updates_proxy(proxy)
    proxies = [name for name in os.environ if name.lower() in _PROXY_VARIABLES]
    os.environ.update({name: with_socks_version(os.environ[name]) for name in proxies})
    try:
        return builder.updater(None).build()
    except (ValueError, InvalidURL):  # httpx's own text would quote the proxy's password
        raise SettingsError(
            f"The proxy in {' or '.join(proxies) or 'MOJIMATE_PROXY'} is not usable: give an "
            "address that starts with http://, https:// or socks5://."
        ) from None


async def persist(request: Request[Result], *, quietly: bool = False) -> Result:
    """Repeat a request until Telegram answers it. Only a refusal for good ends that."""
    complained: float | None = None

    async def wait(error: TelegramError, seconds: float) -> bool:
        nonlocal complained
        if is_bad_token(error) or isinstance(error, BadRequest):
            return False
        is_due = complained is None or monotonic() - complained > REMINDER_SECONDS
        if is_due and not quietly and not isinstance(error, RetryAfter):
            complained = monotonic()
            log.warning("%s Trying again until that changes.", trouble(error))
        return await asyncio.sleep(seconds, True)

    try:
        result = await retry(request, wait)
    except TelegramError as error:
        raise MojimateError(trouble(error)) from None  # the library's own text quotes the token
    if complained is not None:
        log.info("Telegram answers again.")
    return result


def trouble(error: TelegramError) -> str:
    if is_bad_token(error):
        return "Telegram rejected TELEGRAM_BOT_TOKEN: copy it again from @BotFather (/mybots)."
    if is_not_found(error):
        return "The server answers 404: check TELEGRAM_API_URL, the proxy and the token."
    if isinstance(error, BadRequest):
        return f"Telegram refused: {error.message}."
    if isinstance(error, Conflict):
        return "Another program is using this token to fetch updates: stop one of the two."
    cause = type(error.__cause__ or error).__name__
    return f"Telegram cannot be reached ({cause}); where it is blocked, set MOJIMATE_PROXY."
