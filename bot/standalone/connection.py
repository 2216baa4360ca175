"""Reaching Telegram: through a proxy or a local server if need be, and patiently."""

import asyncio
from time import monotonic

from telegram.error import BadRequest, Conflict, RetryAfter, TelegramError
from telegram.ext import ApplicationBuilder

from ...classifiers import MojimateError
from ..logs import log
from ..settings import Settings
from ..tasks import AnyApplication
from ..telegram.retry import Request, Result, is_bad_token, is_not_found, retry
from .transport import Transport

REMINDER_SECONDS = 300


def build_application(settings: Settings) -> AnyApplication:
    builder = ApplicationBuilder().token(settings.require_token()).job_queue(None).updater(None)
    builder.base_url(f"{settings.api_url}/bot").base_file_url(f"{settings.api_url}/file/bot")
    transport = Transport(settings)
    return builder.request(transport).get_updates_request(transport).build()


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
