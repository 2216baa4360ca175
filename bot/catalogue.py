"""What the bot says, in English, Simplified and Traditional Chinese (``locales/``)."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

ENGLISH, SIMPLIFIED, TRADITIONAL = LANGUAGES = ("en", "zh-Hans", "zh-Hant")
_TRADITIONAL_TAGS = {"hant", "tw", "hk", "mo"}
_COMMAND = re.compile(r"(?<![\w/])/([a-z]+)", re.ASCII)


@cache
def lines(language: str) -> dict[str, str]:
    source = files(__package__) / "locales" / f"{language}.toml"
    return tomllib.loads(source.read_text(encoding="utf-8"))


def language_for(code: str | None) -> str:
    """Our language for a Telegram language code such as ``zh-hant``, or a locale's name."""
    first, *rest = re.split(r"[-_.]", (code or "").lower())
    if first != "zh":
        return ENGLISH
    return TRADITIONAL if "hans" not in rest and _TRADITIONAL_TAGS & set(rest) else SIMPLIFIED


@dataclass(frozen=True, slots=True)
class Voice:
    """``say("id", id=7)`` is that line in one language."""

    language: str = ENGLISH
    # Inside another bot /privacy may be /moji_privacy, and every line must call it so.
    names: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, key: str, **values: object) -> str:
        line = lines(self.language)[key]
        if "/" in line:
            line = _COMMAND.sub(lambda found: "/" + self.names.get(found[1], found[1]), line)
        return line.format(**values)
