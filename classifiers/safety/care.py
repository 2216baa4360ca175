"""How much care a message needs, and which emoji that leaves."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from ..languages import sections_of
from ..text.emoji import family

_ANIMAL = re.compile("[🐀-🐿🦀-🦮🕊🕷🙈-🙊😸-🙀🪰-🪳🪼🪿🫎🫏]")


@cache
def _lists() -> dict[str, list[str]]:
    sections = sections_of(Path(__file__).with_name("emoji.txt"))
    return {kind: " ".join(lines).split() for kind, lines in sections.items()}


@cache
def emoji_kinds() -> dict[str, frozenset[str]]:
    return {kind: frozenset(map(family, found)) for kind, found in _lists().items()}


@lru_cache(maxsize=8192)
def kinds_of(emoji: str) -> frozenset[str]:
    symbol = family(emoji)
    kinds = {kind for kind, members in emoji_kinds().items() if symbol in members}
    return frozenset(kinds | {"animal"} if _ANIMAL.match(symbol) else kinds)


@dataclass(frozen=True, slots=True)
class Care:
    grave: bool = False
    """Likely death, grave illness, danger, abuse or despair, here or in what it replies to."""
    certain: bool = False
    """Grave beyond doubt: nothing overrides it."""
    death: bool = False
    self_harm: bool = False
    needs_support: bool = False
    """Self-harm, or words of it that may be a figure of speech."""
    distress: bool = False
    """It may be sad or frightening news."""
    serious: bool = False
    """Not the moment for a laugh."""
    faint: bool = False
    """It is serious only by a small chance, as a word that the model does not know often is."""
    identity: bool = False
    """It mentions race, nationality, religion, disability or sexuality."""
    named: frozenset[str] = frozenset()
    """The emoji of the things that it names."""

    def _short_list(self) -> tuple[str, ...]:
        if self.needs_support:
            return ("self_harm",) if self.self_harm else ("self_harm", "weary")
        return ("grave", "death") if self.death else ("grave",)

    def allows(self, emoji: str) -> bool:
        """What not even the author's own correction can override."""
        kinds = kinds_of(emoji)
        if self.certain:
            return not kinds.isdisjoint(self._short_list())
        if self.identity and not kinds.isdisjoint(("animal", "hostile", "laughing", "slurs")):
            return False
        if "named_only" in kinds:
            return family(emoji) in self.named
        return self.death or "candle" not in kinds

    def suits(self, emoji: str) -> bool:
        """Stricter than `allows`: for all but a person's own choice for this very message."""
        kinds = kinds_of(emoji)
        if self.grave and kinds.isdisjoint(self._short_list()):
            return False
        if (self.serious and "merry" in kinds) or (self.distress and "glad" in kinds):
            return False
        return self.allows(emoji)

    def suits_taught(self, emoji: str) -> bool:
        """What people have taught for these very words outweighs a faint doubt."""
        return self.allows(emoji) if self.faint else self.suits(emoji)

    def gentle(self) -> list[str]:
        """What a grave message can always be offered, the safest first."""
        return [emoji for kind in self._short_list() for emoji in _lists()[kind]]
