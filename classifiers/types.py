"""What the suggester is told about a person, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any

from .safety.care import Care
from .text.doc import Doc

MAX_SUGGESTIONS = 5
MAX_MORE = 10


@dataclass(frozen=True)
class Memory:
    """What is known of one person in one chat."""

    emoji: tuple[str, ...] = ()
    """Their latest correction of this message, or of one that means the same."""
    mood: str | None = None
    habits: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """How often they chose each emoji in each situation."""
    skin_tone: int = 0
    taught: Mapping[str, str] = field(default_factory=dict)
    """Their own and the group's emoji for a word."""
    banned: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Request:
    doc: Doc
    memory: Memory = field(default_factory=Memory)
    context: Doc | None = None
    """The message that it replies to. It is only read."""
    sober: bool = False
    """Grave news was told in this conversation a moment ago."""


class Status(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    EMPTY = "empty"
    ONLY_EMOJI = "only_emoji"
    NO_WORDS = "no_words"
    UNSUPPORTED = "unsupported"


@dataclass(slots=True)
class Offer:
    emoji: str
    score: float
    """The estimated chance that it fits."""
    source: str
    """`situation`, `thing`, `learned`, `memory`, `group` or the emoji classifier's name."""
    reason: str = ""
    """The situation or the words behind it."""


@dataclass(slots=True)
class Sentiment:
    label: str
    scores: dict[str, float]


@dataclass(slots=True)
class Suggestion:
    text: str
    status: Status
    sentiment: Sentiment
    emoji: tuple[Offer, ...] = ()
    more: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    """Emoji of other feelings, in case the message was misread."""
    reaction: str | None = None
    situation: str = ""
    language: str | None = None
    advert: bool = False
    """It may be an advert, a scam or pasted code."""
    has_code: bool = False
    importance: float = 0.0
    """The chance that it tells of a big moment, good or bad."""
    routine: bool = False
    """An acknowledgement, a plan or small talk."""
    care: Care = field(default_factory=Care)

    @property
    def grave(self) -> bool:
        return self.care.grave

    @property
    def self_harm(self) -> bool:
        return self.care.self_harm

    @property
    def needs_support(self) -> bool:
        """Whether the kind line is due, alone or beside the emoji."""
        return self.care.needs_support

    def allows(self, emoji: str) -> bool:
        """Whether safety lets anybody attach this emoji to the message."""
        return self.care.allows(emoji)

    def as_json(self) -> dict[str, Any]:
        scores = {mood: round(score, 3) for mood, score in self.sentiment.scores.items()}
        return {
            "text": self.text,
            "emoji": [{"emoji": o.emoji, "score": round(o.score, 3)} for o in self.emoji],
            "sentiment": {"label": self.sentiment.label, "scores": scores},
            "reaction": self.reaction,
            "status": self.status.value,
            "situation": self.situation or None,
            "grave": self.grave,
            "self_harm": self.self_harm,
            "language": self.language,
        }


class Amount(IntEnum):
    """How many emoji a decorated message gets."""

    FEWER = -1
    USUAL = 0
    MORE = 1


@dataclass(frozen=True, slots=True)
class Decoration:
    suggestion: Suggestion
    """For the message as a whole."""
    insertions: tuple[tuple[int, str], ...]
    """In order: a place in the text, and the emoji, perhaps with a space, that goes before it."""
    grave: bool
    needs_support: bool

    @property
    def decorated(self) -> str:
        text, pieces, start = self.suggestion.text, [], 0
        for at, added in self.insertions:
            pieces += [text[start:at], added]
            start = at
        return "".join([*pieces, text[start:]])
