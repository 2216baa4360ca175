"""What the bot says. Each language's folder has a ``texts.toml``, and may have variants of it."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ... import classifiers

FALLBACK = "en"  # has every line
LANGUAGES_FOLDER = Path(classifiers.__file__).with_name("languages")
_COMMAND = re.compile(r"(?<![\w/])/([a-z]+)", re.ASCII)
# A value, or a command with its arguments: whatever must keep its own direction within a line.
_PIECE = (
    r"(?:\{[^{}]*\}|[/@]?[A-Za-z0-9](?:[\w@./=-]*\w)?|[\u2600-\u27bf\U0001f000-\U0001faff]\ufe0f?)"
)
_EMBEDDED = re.compile(rf"@?{_PIECE}(?:[ @=]?{_PIECE})*", re.ASCII)
_RIGHT_TO_LEFT_MARK, _ISOLATE, _END_ISOLATE = "\u200f", "\u2068", "\u2069"


@dataclass(frozen=True)
class Catalogue:
    code: str  # its folder
    is_variant: bool
    lines: dict[str, str]


@cache
def catalogues() -> dict[str, Catalogue]:
    """By language tag: the folder's code, unless the file's name or ``language_tag`` says more."""
    found = {}
    for file in sorted(LANGUAGES_FOLDER.glob("*/texts*.toml"), key=lambda f: (f.parent, f.stem)):
        lines, variant = tomllib.loads(file.read_text("utf-8")), file.stem.partition(".")[2]
        tag = variant or lines.get("language_tag", file.parent.name)
        found[tag] = Catalogue(file.parent.name, bool(variant), lines)
    return found


@cache
def _tags_by_name() -> dict[str, str]:
    return {
        name.lower(): tag
        for tag, one in catalogues().items()
        for name in (
            tag if one.is_variant else one.code,
            tag,
            one.lines.get("language_name", tag),
            *one.lines.get("language_aliases", "").split(),
        )
    }


def language_named(name: str | None) -> str | None:
    """Our tag for a Telegram language code such as ``pt-br``, a locale, or a language's name."""
    parts = re.split(r"[-_.]", (name or "").lower())[:3]
    names = ("-".join(parts[:length]) for length in range(len(parts), 0, -1))
    return next(filter(None, map(_tags_by_name().get, names)), None)


def choose_language(chosen: str | None, of_message: str | None, of_app: str | None) -> str:
    """The one that they have set, else the message's, else that of their Telegram."""
    written, theirs = language_named(of_message), language_named(of_app)
    if written and theirs:
        message, app = catalogues()[written], catalogues()[theirs]
        if message.code == app.code and not message.is_variant:
            written = theirs  # many a message is written alike in a language's variants
    return language_named(chosen) or written or theirs or FALLBACK


def meaning_of(word: str, *meanings: str) -> str | None:
    """Which of these a typed word is in any language, by the catalogues' ``words_MEANING``."""
    for meaning in meanings:
        lists = (one.lines.get(f"words_{meaning}", "") for one in catalogues().values())
        if word.lower() in " ".join(lists).lower().split():
            return meaning
    return None


@dataclass(frozen=True, slots=True)
class Translator:
    """``say("id", id=7)`` is that line in one language."""

    language: str = FALLBACK
    # Inside another bot /privacy may be /moji_privacy, and every line must call it so.
    names: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, key: str, **values: object) -> str:
        text = catalogues()[self.language].lines.get(key) or catalogues()[FALLBACK].lines[key]
        text = _directed(text)
        if "/" in text:
            text = _COMMAND.sub(lambda found: "/" + self.names.get(found[1], found[1]), text)
        return text.format(**values)


@cache
def _directed(text: str) -> str:
    """In a right-to-left line, "/undo" would show as "undo/", and could turn the line around."""

    def direct(line: str) -> str:
        if not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in line):
            return line
        isolated = _EMBEDDED.sub(rf"{_ISOLATE}\g<0>{_END_ISOLATE}", line)
        return _RIGHT_TO_LEFT_MARK + isolated if isolated.startswith(_ISOLATE) else isolated

    return "\n".join(map(direct, text.split("\n")))
