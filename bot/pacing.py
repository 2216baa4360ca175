"""Telegram's flood limits, kept chat by chat so that one busy chat holds up no other."""

import asyncio
from dataclasses import dataclass
from time import monotonic

from .latest import Latest

MAX_CHATS = 10_000
MAX_WAIT_SECONDS = 30.0


@dataclass(frozen=True)
class Pace:
    """``burst`` messages at once, and from then on one every ``interval`` seconds."""

    interval: float
    burst: int


PRIVATE_PACE = Pace(1.0, 8)
GROUP_PACE = Pace(5.0, 8)  # at most 20 in any minute
OVERALL_PACE = Pace(0.04, 5)  # at most 30 in any second
_OVERALL = 0  # no chat has this id


class Pacer:
    def __init__(self, *, enabled: bool) -> None:
        self._enabled = enabled
        self._booked_until: Latest[int, float] = Latest(MAX_CHATS)
        self._held_until: Latest[int, float] = Latest(MAX_CHATS)

    def hold(self, chat: int, seconds: float) -> None:
        """Telegram has told us to leave this chat alone for a while."""
        self._held_until[chat] = monotonic() + seconds

    def held_for(self, chat: int) -> float:
        return max(0.0, self._held_until.get(chat, 0.0) - monotonic())

    async def admit(self, chat: int, *, asked: bool) -> bool:
        """Wait for the chat's next slot; False if the queue is too long, or at all if unasked."""
        if not self._enabled:
            return True
        # The overall slot is booked only when the chat's has come, or a long queue would block it.
        for key, pace in (
            (chat, GROUP_PACE if chat < 0 else PRIVATE_PACE),
            (_OVERALL, OVERALL_PACE),
        ):
            now = monotonic()
            booked = max(self._booked_until.get(key, now), now)
            wait = booked - now - (pace.burst - 1) * pace.interval
            if wait > (MAX_WAIT_SECONDS if asked else 0):
                return False
            self._booked_until[key] = booked + pace.interval
            if wait > 0:
                await asyncio.sleep(wait)
        return True
