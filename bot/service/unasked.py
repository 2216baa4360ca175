"""Which messages deserve an answer that nobody asked for, and how often a group gets one."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from time import monotonic

from ...classifiers import Status, Suggestion, as_reaction
from ...classifiers.ranking.selection import LIKELY, SURE
from ...classifiers.safety.care import kinds_of
from ...storage import Group
from .answering import wording
from .records import Answer

# Everyday feelings are answered only while the bot has answered under one message in eight.
SHARE = 1 / 8
MOST_IN_A_ROW = 3


class Worth(Enum):
    NONE = auto()
    EVERYDAY = auto()
    WANTED = auto()  # the group's admins have taught it
    BIG = auto()


def is_safe_unasked(suggestion: Suggestion) -> bool:
    delicate = suggestion.grave or suggestion.needs_support
    return not (delicate or suggestion.advert or suggestion.has_code)


def is_fit_unasked(suggestion: Suggestion) -> bool:
    is_sure = suggestion.status is Status.SURE and bool(suggestion.emoji)
    return is_sure and is_safe_unasked(suggestion)


def correction_of(answer: Answer, group: Group) -> str | None:
    """The reaction that an admin gave this wording; empty if they want none."""
    return group.corrections.get(str(wording(group.id, answer.key)))


def reactions_for(answer: Answer, group: Group) -> list[str]:
    """The best first. The rest are for a chat that does not allow it."""
    suggestion, corrected = answer.suggestion, correction_of(answer, group)
    if corrected is not None:
        holds = corrected and is_safe_unasked(suggestion) and suggestion.care.suits(corrected)
        return [corrected] if holds and corrected not in map(as_reaction, group.banned) else []
    if not suggestion.reaction or not is_fit_unasked(suggestion):
        return []
    sure = (offer.emoji for offer in suggestion.emoji if offer.score >= SURE)
    others = (as_reaction(emoji) for emoji in sure if "hostile" not in kinds_of(emoji))
    return [suggestion.reaction, *filter(None, others)]


def worth_of(answer: Answer, group: Group) -> Worth:
    suggestion = answer.suggestion
    if correction_of(answer, group) == "":
        return Worth.NONE
    # Congratulations follow a big moment by the dozen, and are not one themselves.
    if suggestion.importance >= LIKELY and suggestion.situation != "congratulations":
        return Worth.BIG
    if correction_of(answer, group) or any(one.source == "group" for one in suggestion.emoji):
        return Worth.WANTED
    return Worth.NONE if suggestion.routine else Worth.EVERYDAY


def deserves_suggestion(answer: Answer, group: Group) -> bool:
    return is_fit_unasked(answer.suggestion) and worth_of(answer, group) is not Worth.NONE


@dataclass
class Pace:
    """One group's. A big moment waits out only the cool-down of another big moment."""

    last: float = -math.inf
    last_big: float = -math.inf
    credit: float = MOST_IN_A_ROW

    def hear(self) -> None:
        self.credit = min(self.credit + SHARE, MOST_IN_A_ROW)

    def take_turn(self, worth: Worth, cooldown: int) -> bool:
        is_cooling = monotonic() - (self.last_big if worth is Worth.BIG else self.last) < cooldown
        if worth is Worth.NONE or is_cooling or (worth is Worth.EVERYDAY and self.credit < 1):
            return False
        self.last, self.credit = monotonic(), max(self.credit - 1, -MOST_IN_A_ROW)
        if worth is Worth.BIG:
            self.last_big = self.last
        return True
