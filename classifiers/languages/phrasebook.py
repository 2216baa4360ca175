"""The phrasebook: everyday situations, the emoji that fit each, and example messages."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from ..errors import MojimateError
from .wordlists import lines_of

PHRASEBOOK = Path(__file__).with_name("phrases")
LANGUAGES = ("zh", "en")
GRAVE = ("grave", "death", "self_harm")

_NONE = "-"
_HELD_OUT_ONE_IN = 10
# The very short things that people type first are too few to spare.
_SHORTEST_HELD_OUT = {"zh": 6, "en": 16}


@dataclass(frozen=True)
class Situation:
    name: str
    mood: str | None
    gravity: str | None
    """`sympathy`, `sombre`, or one of `GRAVE`."""
    emoji: dict[str, list[str]]
    """The best ones for each language, in order."""
    also: list[str]
    """Others that would not be wrong."""
    reaction: str | None
    """One of those that Telegram allows as a reaction; None where none is safe."""


@dataclass(frozen=True)
class Phrase:
    text: str
    situation: str
    held_out: bool


def read_situations(phrasebook: Path = PHRASEBOOK) -> list[Situation]:
    situations = []
    for line in lines_of(phrasebook / "situations.tsv")[1:]:
        try:
            name, mood, gravity, emoji, chinese, also, reaction, _meaning = line.split("\t")
        except ValueError:
            raise MojimateError(f"situations.tsv needs eight columns in: {line}") from None
        situations.append(
            Situation(
                name,
                None if mood == _NONE else mood,
                None if gravity == _NONE else gravity,
                {"en": emoji.split(), "zh": (emoji if chinese == _NONE else chinese).split()},
                also.split(),
                None if reaction == _NONE else reaction,
            )
        )
    return situations


def read_phrases(language: str, phrasebook: Path = PHRASEBOOK) -> list[Phrase]:
    """A line's own checksum holds it out, so adding lines never moves another across the split."""
    return [
        Phrase(
            text,
            path.stem,
            len(text) >= _SHORTEST_HELD_OUT[language]
            and zlib.crc32(text.lower().encode()) % _HELD_OUT_ONE_IN == 0,
        )
        for path in sorted((phrasebook / language).glob("*.txt"))
        for text in lines_of(path)
    ]
