"""The one loop that repeats a request to Telegram."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

import httpx
from telegram.error import (
    BadRequest,
    EndPointNotFound,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TelegramError,
    TimedOut,
)

FIRST_RETRY_SECONDS = 0.25
MAX_RETRY_SECONDS = 5.0
# What the library raises for an object that lacks a field, or has one of another kind.
UNPARSABLE = (TypeError, LookupError, AttributeError, ValueError)
_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)

Result = TypeVar("Result")
Request = Callable[[], Awaitable[Result]]


class NeverSentError(NetworkError):
    """There was no connection to send it on."""


async def retry(
    request: Request[Result], wait: Callable[[TelegramError, float], Awaitable[bool]]
) -> Result:
    """After each failure, ``wait`` is given the seconds to wait. If it declines, this raises."""
    backoff = FIRST_RETRY_SECONDS
    while True:
        try:
            return await request()
        except TelegramError as error:
            delay = error.retry_after if isinstance(error, RetryAfter) else backoff
            if not await wait(
                error, delay.total_seconds() if isinstance(delay, timedelta) else delay
            ):
                raise
            backoff = min(2 * backoff, MAX_RETRY_SECONDS)


def is_bad_token(error: BaseException | None) -> bool:
    """The library reports a 404, which any proxy can give, as it does Telegram's 401."""
    if not isinstance(error, InvalidToken | EndPointNotFound):
        return False
    return "unauthorized" in error.message.lower() or is_bad_token(error.__cause__)


def is_not_found(error: TelegramError) -> bool:
    return isinstance(error, InvalidToken | EndPointNotFound) and not is_bad_token(error)


def is_worth_repeating(error: TelegramError, *, harmless_twice: bool) -> bool:
    cause = error.__cause__  # a host's requests go through httpx
    if isinstance(error, RetryAfter) or is_not_found(error):
        return True
    if isinstance(error, BadRequest) or not isinstance(error, NetworkError):
        return False  # BadRequest is a NetworkError, yet would fail again
    if harmless_twice or isinstance(error, NeverSentError) or isinstance(cause, _NEVER_LEFT):
        return True
    # Without an answer the message may have arrived, and a second copy is worse than none.
    unanswered = isinstance(error, TimedOut) or isinstance(cause, httpx.HTTPError)
    return not unanswered and "gateway time" not in error.message.lower()
