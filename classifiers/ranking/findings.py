"""All that the models say about one message, before a person's memory and the final choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..languages.phrasebook import Situation
from ..safety.care import Care
from ..text.doc import Doc
from ..types import Offer
from .things import Thing


@dataclass(slots=True)
class Findings:
    doc: Doc
    situation: Situation
    """The likeliest one."""
    moods: list[float]
    candidates: list[tuple[str, float]]
    """Feeling emoji with the chance that each fits, the best first."""
    others: list[str]
    """The best emoji of other feelings, in case the reading is wrong."""
    things: list[Thing]
    care: Care
    chances: Mapping[str, float]
    """That it is `plain`, `positive`, `negative`, `big`, `routine`, or `unwanted` as spam is."""
    confident: Offer | None = None
    """What the emoji classifier is sure of."""
    learned: Sequence[Offer] = ()
    learned_mood: str | None = None
