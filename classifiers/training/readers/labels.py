"""Turns a label cell, or a post's own emoji, into labels."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from ...models.trained.codes import CODE, emoji_named, with_codes_as_emoji
from ...text.emoji import EMOJI_RUN, emoji_in, family, is_emoji
from ...text.labels import MOODS, mood_named

Labels = tuple[str, ...]

_BETWEEN_LABELS = re.compile(r"[\s,，;；、/]+")
_MISSING = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "null"])
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]0+)?")
_UNPRINTED = re.compile(r"^__label__|\x1b\[[\d;]*m|[\x00-\x08\u200b\ufeff]")
_REPOST = "//@"


def split_post(post: str) -> tuple[str, Labels]:
    """The author's own words without their emoji, and those emoji."""
    own = with_codes_as_emoji(post.partition(_REPOST)[0])
    return EMOJI_RUN.sub(" ", own).strip(), tuple(dict.fromkeys(map(family, emoji_in(own))))


def names_emoji(label: str) -> bool:
    return bool(emoji_named(label) or split_post(label)[1])


def _tidied(label: str) -> str:
    return " ".join(_UNPRINTED.sub("", label).split()).rstrip(".。")


@lru_cache(maxsize=4096)
def folded(label: str) -> str:
    plain = _tidied(unicodedata.normalize("NFKC", label)).casefold()
    number = _WHOLE_NUMBER.fullmatch(plain)
    return number[1] if number else plain


class Labeller:
    """Gives every label one spelling: a model's own, else the first that was seen."""

    def __init__(self, label_map: Mapping[str, str], known: Sequence[str] = ()) -> None:
        self._map, self._known = label_map, frozenset(known)
        self._spellings = {folded(label): label for label in (*MOODS, *known)}
        self.labels = cache(self._labels)

    def _labels(self, cell: str, names_are_emoji: bool = False) -> Labels:
        """None for an empty cell, and for a label that the map leaves out."""
        parts = [cell] if folded(cell) in self._map else _parts(cell.strip(), names_are_emoji)
        mapped = (self._map.get(folded(part), part) for part in parts)
        labels = (label for part in mapped for label in _parts(part, False))
        return tuple(dict.fromkeys(map(self._spelled, labels)))

    def _spelled(self, label: str) -> str:
        key = label if is_emoji(label) else folded(label)
        if key not in self._spellings and (mood := mood_named(label)) in self._known:
            return mood
        return self._spellings.setdefault(key, key if key.lstrip("-").isdigit() else label)


def _parts(cell: str, names_are_emoji: bool) -> list[str]:
    if folded(cell) in _MISSING:
        return []
    spelled_out = with_codes_as_emoji(cell)
    rest = list(filter(None, _BETWEEN_LABELS.split(EMOJI_RUN.sub(" ", spelled_out))))
    emoji = emoji_in(spelled_out)
    if names_are_emoji or (emoji and all(map(CODE.fullmatch, rest))):
        return [family(label) for label in (*emoji, *(emoji_named(name) or name for name in rest))]
    return [_tidied(cell)]
