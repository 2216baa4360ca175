"""The plain values that go into and come out of the store."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from typing import Any

ASK_LIFETIME = timedelta(hours=48)
SOBER_TIME = timedelta(minutes=10)

Correction = tuple[tuple[str, ...], str | None]  # emoji and mood


def now() -> datetime:
    return datetime.now(UTC)


def week_of(day: date) -> date:
    """Its Monday."""
    return day - timedelta(days=day.weekday())


def digest(*parts: object) -> int:
    """A 64-bit number that recognises the same parts again without holding them."""
    hashed = hashlib.blake2b(repr(parts).encode(), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True)


@dataclass(frozen=True, slots=True)
class Person:
    """Somebody's settings and habits. One who has set nothing has no row, and these defaults."""

    id: int
    share: bool | None = None  # None until they have answered
    asked_to_share: bool = False
    skin_tone: int = 0
    language: str | None = None
    unasked: bool = True  # may the bot answer them in a group without being asked?
    habits: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    shows_mood: bool = True
    taught: Mapping[str, str] = field(default_factory=dict)
    banned: tuple[str, ...] = ()
    packs: Mapping[str, str] = field(default_factory=dict)  # sticker packs' titles, by name
    is_stored: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Ask:
    """A message that the bot gave suggestions for."""

    chat: int
    message: int  # the message that asked
    source: int  # the message that holds the text: the same, or the one replied to
    thread: int  # the forum topic, else 0
    asker: int | None  # None if nobody asked, or somebody who hides behind a chat
    author: int | None  # None if unknown, as of a forwarded text
    text: str | None  # None once the text of somebody else has left memory
    language: str
    situation: str
    mood: str
    emoji: tuple[str, ...]
    more: tuple[str, ...]
    version: str
    reply: int | None = None
    created: datetime = field(default_factory=now)
    sober: bool = False  # it followed grave news, which is not kept
    others: tuple[str, ...] = ()  # emoji of other feelings, for "Not right"
    entities: list[dict[str, Any]] = field(default_factory=list)  # the text's formatting

    @property
    def is_own(self) -> bool:
        """Did the text's author hand it to the bot? No other text may be written to disk."""
        return self.asker is not None and self.asker == self.author

    @property
    def subject(self) -> int:
        return digest(self.chat, self.message, int(self.created.timestamp()))


class Via(StrEnum):
    CORRECTION = "correction"
    BUTTON = "button"
    REACTION = "reaction"
    INLINE = "inline"


@dataclass(frozen=True, slots=True)
class Feedback:
    """A correction or a pick. A person has one for each subject, so a later one replaces it."""

    person: int
    subject: int  # of a correction, its wording's digest; of a pick, the occasion's
    via: Via
    text: str | None  # only ever the person's own
    emoji: tuple[str, ...]
    mood: str | None
    situation: str
    suggested: tuple[str, ...]
    suggested_mood: str
    version: str
    created: datetime = field(default_factory=now)
    id: int = 0
    replaced_by: int | None = None

    @property
    def explicit(self) -> bool:
        return self.via is Via.CORRECTION


class Mode(StrEnum):
    OFF = "off"
    REACT = "react"
    SUGGEST = "suggest"


@dataclass(frozen=True, slots=True)
class Group:
    id: int
    mode: Mode = Mode.OFF
    cooldown: int | None = None  # seconds; None for the mode's default
    taught: Mapping[str, str] = field(default_factory=dict)
    banned: tuple[str, ...] = ()
    # The reaction that an admin wants, or "" for none, by the digest of a wording; oldest first.
    corrections: Mapping[str, str] = field(default_factory=dict)
    removed: datetime | None = None  # when the bot was taken out of it


@dataclass(frozen=True, slots=True)
class MoodDay:
    moods: Counter[str]
    feelings: Counter[str]


class Chore(StrEnum):
    WITHDRAW = "withdraw"  # erase what model versions learned from rows that a person took back
    SCRUB = "scrub"  # remove the traces of deleted rows from the database's files


class Way(StrEnum):
    """How a suggestion reached people."""

    PRIVATE = "private"
    GROUP = "group"
    UNASKED = "unasked"
    INLINE = "inline"
    EARLIER = "earlier"  # counted before ways were told apart
    DECORATION = "decoration"
    REACTION = "reaction"
    GUEST = "guest"

    @property
    def can_be_taken(self) -> bool:
        return self not in (Way.DECORATION, Way.REACTION, Way.GUEST)


@dataclass(frozen=True, slots=True)
class WeekUse:
    week: date
    people: int
    shown: Mapping[Way, int]
    taken: int
    corrected: int


@dataclass(frozen=True, slots=True)
class VersionUse:
    version: str
    shown: int
    taken: int
    corrected: int


@dataclass(frozen=True, slots=True)
class Stats:
    shown_today: int
    shown_this_week: int
    people: int
    sharing: int
    groups: int
    weeks: list[WeekUse]
    versions: list[VersionUse]
    corrections: list[tuple[str, str, int]]  # what was suggested, what was wanted, how often
