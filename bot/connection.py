"""Reaching Telegram: through a proxy or a local server if need be, and patiently."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TypeVar

from telegram.error import BadRequest, Conflict, InvalidToken, RetryAfter, TelegramError
from telegram.ext import ApplicationBuilder

from ..classifiers import MojimateError
from .courier import FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS, retry_delay
from .lanes import AnyApplication
from .logs import log
from .settings import Settings

REQUEST_TIMEOUT_SECONDS = 10
REMINDER_SECONDS = 300
# Beyond these a webhook's updates stay with Telegram, where a crash cannot lose them.
MAX_QUEUED_UPDATES = 100

Result = TypeVar("Result")


class TokenRejectedError(MojimateError):
    def __init__(self) -> None:
        super().__init__(
            "Telegram rejected TELEGRAM_BOT_TOKEN: copy it again from @BotFather (/mybots)."
        )


def build_application(settings: Settings) -> AnyApplication:
    builder = (
        ApplicationBuilder()
        .token(settings.require_token())
        .base_url(f"{settings.api_url}/bot")
        .base_file_url(f"{settings.api_url}/file/bot")
        .read_timeout(REQUEST_TIMEOUT_SECONDS)
        .job_queue(None)
        .update_queue(asyncio.Queue(MAX_QUEUED_UPDATES))
    )
    if settings.proxy:
        proxy = settings.proxy.get_secret_value()
        builder = builder.proxy(proxy).get_updates_proxy(proxy)
    return builder.build()


async def persist(request: Callable[[], Awaitable[Result]], *, quietly: bool = False) -> Result:
    """Repeat a request until Telegram answers it. Only a refusal for good ends that."""
    backoff, complained = FIRST_RETRY_SECONDS, None
    while True:
        try:
            result = await request()
        except InvalidToken:
            raise TokenRejectedError from None  # the library's own text quotes the token
        except BadRequest as error:
            raise MojimateError(f"Telegram refused: {error.message}.") from None
        except RetryAfter as error:
            await asyncio.sleep(retry_delay(error))
        except TelegramError as error:
            is_due = complained is None or monotonic() - complained > REMINDER_SECONDS
            if is_due and not quietly:
                complained = monotonic()
                log.warning("%s Trying again until that changes.", trouble(error))
            await asyncio.sleep(backoff)
            backoff = min(2 * backoff, MAX_RETRY_SECONDS)
        else:
            if complained is not None:
                log.info("Telegram answers again.")
            return result


def trouble(error: TelegramError) -> str:
    if isinstance(error, Conflict):
        return "Another program is using this token to fetch updates: stop one of the two."
    cause = type(error.__cause__ or error).__name__
    return f"Telegram cannot be reached ({cause}); where it is blocked, set MOJIMATE_PROXY."
