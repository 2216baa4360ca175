"""What a person means by the label in a correction."""

import re
import unicodedata
from dataclasses import dataclass

from .chinese import to_simplified
from .doc import read
from .emoji import EMOJI_RUN, emoji_in

MOODS = ("negative", "neutral", "positive")
_MOOD_NAMES = {
    name: mood
    for mood, names in {
        "negative": "negative neg bad sad 负面 负向 消极 负 不开心 难过",
        "neutral": "neutral neu 中性 中立 一般 平静",
        "positive": "positive pos good happy 正面 正向 积极 正 开心 高兴",
    }.items()
    for name in names.split()
}
_SEPARATOR = re.compile(r"[\s,、。]+")


@dataclass(frozen=True)
class Label:
    emoji: tuple[str, ...]
    mood: str | None
    unknown: tuple[str, ...]
    """Words that are neither emoji nor mood, and any mood that contradicts the first."""


def mood_named(word: str) -> str | None:
    return _MOOD_NAMES.get(to_simplified(unicodedata.normalize("NFKC", word)).lower().strip(".!"))


def parse_label(text: str) -> Label:
    """Read a label such as `😭`, `negative`, `负面 😭` or `[泪]`."""
    emoji, unknown = emoji_in(text), []
    mood = None
    for word in filter(None, _SEPARATOR.split(EMOJI_RUN.sub(" ", text).replace("，", " "))):
        named, message = mood_named(word), read(word)
        if named and mood in (None, named):
            mood = named
        elif message.emoji and not message.words:
            emoji += message.emoji
        else:
            unknown.append(word)
    return Label(tuple(dict.fromkeys(emoji)), mood, tuple(unknown))
