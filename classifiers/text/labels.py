"""What a person means by the label in a correction."""

import re
from dataclasses import dataclass
from functools import cache

from ..languages import languages
from .doc import read
from .emoji import EMOJI_RUN, emoji_in
from .normalise import normalise
from .spelling import folded

MOODS = ("negative", "neutral", "positive")
_SEPARATOR = re.compile(r"[\s,、。]+")


@dataclass(frozen=True)
class Label:
    emoji: tuple[str, ...]
    mood: str | None
    unknown: tuple[str, ...]
    """Words that are neither emoji nor mood, and any mood that contradicts the first."""


@cache
def _mood_names() -> dict[str, str]:
    """The default language has the last word, where two languages share one."""
    ordered = sorted(languages().values(), key=lambda language: language.default)
    pairs = (pair for language in ordered for pair in language.moods.items())
    return {folded(name): mood for mood, names in pairs for name in names.split()}


def mood_named(word: str) -> str | None:
    return _mood_names().get(folded(normalise(word).plain.strip(".!")))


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
