"""Which emoji people prefer where the shipped model would offer certain others."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..ranking.findings import Findings
from ..ranking.selection import FEWEST, SURE
from ..safety.care import emoji_kinds

_KEYS = 8
_FITTING = 10
_SHARPNESS = 2
_WEIGHT_OF_SITUATION = 0.5
_LEAST_GAIN = 0.05
_LEAST_GAIN_TO_OVERTURN = 0.3
CAUTIONS = (1.0, 1.5, 2.0, 3.0, 5.0, 10.0)
"""What a taste must gain for each point that its emoji is less likely to fit than the first."""


def profile(found: Findings) -> dict[str, float]:
    """The kind of message that it is, as weights on its situation and its best emoji."""
    weights = {emoji: chance**_SHARPNESS + 1e-9 for emoji, chance in found.candidates[:_KEYS]}
    scale = (1 - _WEIGHT_OF_SITUATION) / sum(weights.values())
    keys = {emoji: weight * scale for emoji, weight in weights.items()}
    return keys | {found.situation.name: _WEIGHT_OF_SITUATION}


def first_emoji(found: Findings) -> str:
    return found.confident.emoji if found.confident else found.candidates[0][0]


def is_fitting(emoji: str, found: Findings) -> bool:
    situation, ranked = found.situation, dict(found.candidates[:_FITTING])
    listed = (*situation.best(found.doc.languages[0]), *situation.also, first_emoji(found))
    return emoji in ranked or emoji in listed or emoji in found.care.named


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
    gains: Mapping[str, float]
    """For each key of a `profile`, how much more often it was chosen than the first emoji."""
    situations: list[str]
    """Those in which people chose it."""
    may_overturn: bool

    def lead(self, found: Findings, keys: Mapping[str, float], caution: float) -> float:
        """Positive if it should come first."""
        gain = sum(weight * self.gains.get(key, 0.0) for key, weight in keys.items())
        if gain <= _LEAST_GAIN or not _is_tactful(self.label, found):
            return 0.0
        if self.may_overturn:
            return gain - _LEAST_GAIN_TO_OVERTURN
        risk = found.candidates[0][1] - dict(found.candidates).get(self.label, 0.0)
        return 0.0 if overturns(self.label, found) else gain - _LEAST_GAIN - caution * risk


def favourite(tastes: Iterable[Taste], found: Findings, caution: float) -> Taste | None:
    own = [taste for taste in tastes if taste.language == found.doc.languages[0].code]
    keys = profile(found) if own and found.doc.words else {}
    leads = [taste.lead(found, keys, caution) for taste in own]
    return own[leads.index(max(leads))] if max(leads, default=0) > 0 else None


def put_first(emoji: str, found: Findings) -> None:
    rest = [pair for pair in found.candidates if pair[0] != emoji]
    found.candidates, found.confident = [(emoji, found.candidates[0][1]), *rest], None
