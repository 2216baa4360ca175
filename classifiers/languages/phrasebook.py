"""The phrasebook: everyday situations, the emoji that fit each, and example messages."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import MojimateError
from . import FOLDER, Language, lines_of, table_of

GRAVE = ("grave", "death", "self_harm")

_NONE = "-"
_HELD_OUT_ONE_IN = 10
_SHORTEST_HELD_OUT = 16  # in bytes: the short things that people type first are too few to spare


@dataclass(frozen=True)
class Situation:
    name: str
    mood: str | None
    gravity: str | None
    """`sympathy`, `sombre`, `hyperbole`, or one of `GRAVE`."""
    importance: str | None
    """`big` for a moment that deserves a reaction, `routine` for what needs no answer."""
    emoji: list[str]
    """The best ones, in order."""
    also: list[str]
    """Others that would not be wrong."""
    reaction: str | None
    """One of those that Telegram allows as a reaction; None where none is safe."""

    def best(self, language: Language) -> list[str]:
        return (language.emoji or {}).get(self.name, "").split() or self.emoji


class Phrase(NamedTuple):
    text: str
    situation: str
    held_out: bool


def read_situations(folder: Path = FOLDER) -> list[Situation]:
    situations = []
    for row in table_of(folder / "situations.tsv")[1:]:
        if len(row) != 8:
            raise MojimateError(f"situations.tsv needs eight columns in the row of {row[0]}.")
        name, emoji, also = row[0], row[4].split(), row[5].split()
        mood, gravity, importance, reaction = (
            None if cell == _NONE else cell for cell in (*row[1:4], row[6])
        )
        situations.append(Situation(name, mood, gravity, importance, emoji, also, reaction))
    if not situations:
        raise MojimateError(f"{folder} holds no situations.tsv.")
    return situations


def checksum(text: str) -> int:
    return zlib.crc32(text.lower().encode(errors="replace"))


def is_held_out(text: str) -> bool:
    """By its own checksum, so that adding lines never moves another across the split."""
    return checksum(text) % _HELD_OUT_ONE_IN == 0


def read_phrases(language: Language) -> list[Phrase]:
    return [
        Phrase(text, path.stem, len(text.encode()) >= _SHORTEST_HELD_OUT and is_held_out(text))
        for path in sorted((language.folder / "phrasebook").glob("*.txt"))
        for text in lines_of(path)
    ]
