"""A lesson is one thing that a retraining learned: a cue, a label and who gave it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Kind = Literal["term", "message", "taste"]
State = Literal["live", "held", "rejected"]
Concern = Literal["demeaning", "name", "overturns"]
Decisions = Mapping[str, bool]
"""By a lesson's id, whether an admin has approved or rejected it."""

_ID_DIGITS = 10
_CHECK_DIGITS = 2


@dataclass(frozen=True)
class Lesson:
    id: str
    kind: Kind
    cue: str
    """The term, the message, or the situations of a taste. A version saves no message."""
    label: str
    """An emoji or a mood."""
    people: int
    rows: list[int]
    """The feedback that gave it."""
    concern: Concern | None = None
    """Why it needs an admin's approval."""
    approved: bool | None = None

    @property
    def state(self) -> State:
        if self.approved is None:
            return "held" if self.concern else "live"
        return "live" if self.approved else "rejected"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _checked(digits: str) -> str:
    return digits + _digest(digits)[:_CHECK_DIGITS]


def lesson_id(kind: Kind, key: str, label: str) -> str:
    """The same in every version. Stored decisions are found by it, so it cannot change."""
    return _checked(_digest(f"{kind}\n{key}\n{label}")[:_ID_DIGITS])


def is_lesson_id(text: str) -> bool:
    """Its last digits tell a typing mistake from the id of a lesson that no version has yet."""
    return text == _checked(text[:_ID_DIGITS])
