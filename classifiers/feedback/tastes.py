"""Which emoji people prefer to the shipped model's first, in messages like those they corrected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..models.base import FeatureReader
from ..models.folder import Array
from ..models.heads import unit
from ..ranking.findings import Findings
from ..ranking.selection import FEWEST, SURE, leading_thing
from ..safety.care import emoji_kinds
from ..text.doc import Doc
from ..types import Offer

_FITTING = 10
_SHARPNESS = 5.5
_LEAST_GAIN_TO_OVERTURN = 0.3
_RISK_IF_LISTED = 0.4  # the ranker marks an emoji down for its place in the list, yet it fits
CAUTIONS = (0.8, 1.0, 1.3, 2.0, 3.0, 6.0)
"""What a taste must gain for giving up all of the first emoji's chance to fit."""


def feelings_of(docs: Sequence[Doc], reader: FeatureReader) -> Array:
    return unit(reader.features(docs).vectors[:, : reader.encoder.size // 2])


def likeness(feelings: Array, others: Array) -> Array:
    """1 for the same message. It falls steeply, so that a taste stays near where it was shown."""
    return np.asarray(np.exp(_SHARPNESS * (feelings @ others.T - 1)))


def first_emoji(found: Findings) -> str:
    return found.confident.emoji if found.confident else found.candidates[0][0]


def _is_listed(emoji: str, found: Findings) -> bool:
    return emoji in (*found.situation.best(found.doc.languages[0]), *found.situation.also)


def is_fitting(emoji: str, found: Findings) -> bool:
    offered = {first_emoji(found), *dict(found.candidates[:_FITTING]), *found.care.named}
    return emoji in offered or _is_listed(emoji, found)


def overturns(emoji: str, found: Findings) -> bool:
    return found.candidates[0][1] >= SURE and not is_fitting(emoji, found)


def _is_tactful(emoji: str, found: Findings) -> bool:
    """No taste brings a laugh to a message that would not have been offered one."""
    merry = emoji_kinds()["merry"]
    shown = (candidate for candidate, _ in found.candidates[:FEWEST])
    may_laugh = not found.situation.gravity and (emoji in shown or first_emoji(found) in merry)
    return found.care.suits(emoji) and not found.care.grave and (may_laugh or emoji not in merry)


@dataclass(frozen=True)
class Taste:
    lesson: str
    language: str
    label: str
    situations: list[str]
    """Those in which people chose it."""
    may_overturn: bool
    margin: float
    """A smaller gain may be chance."""

    def lead(self, found: Findings, gain: float, caution: float) -> float:
        """Positive if it should come first. `gain` is by how much people here would prefer it."""
        if gain <= self.margin or not _is_tactful(self.label, found):
            return 0.0
        if self.may_overturn:
            return gain - _LEAST_GAIN_TO_OVERTURN
        risk = 1 - dict(found.candidates).get(self.label, 0.0) / (found.candidates[0][1] + 1e-6)
        risk *= _RISK_IF_LISTED if _is_listed(self.label, found) else 1
        return 0.0 if overturns(self.label, found) else gain - self.margin - caution * risk


@dataclass(frozen=True)
class Gains:
    """A kernel regression from a message to the gain of each taste."""

    feelings: Array
    """A row for each message that was voted on."""
    led_by_thing: Array
    """Only votes that passed over a thing can put a taste before one."""
    weights: Array
    """Each message's weight in each taste."""

    def apply(
        self, tastes: Mapping[int, Taste], found: Findings, reader: FeatureReader, caution: float
    ) -> None:
        """Put first whichever of the tastes, given by their columns, has the best lead."""
        own = {at: t for at, t in tastes.items() if t.language == found.doc.languages[0].code}
        if not own or not found.doc.words:
            return
        has_thing = bool(leading_thing(found))
        alike = likeness(feelings_of([found.doc], reader)[0], self.feelings)
        gains = (alike * (self.led_by_thing == has_thing)) @ self.weights
        lead, emoji = max((t.lead(found, gains[at], caution), t.label) for at, t in own.items())
        if lead > 0:
            chance = found.candidates[0][1]
            found.candidates = [(emoji, chance), *(c for c in found.candidates if c[0] != emoji)]
            # A confident offer goes before a thing, but also past the check on laughing.
            is_ahead = has_thing and emoji not in emoji_kinds()["merry"]
            offer = Offer(emoji, chance, "situation", found.situation.name)
            found.confident = offer if is_ahead else None
