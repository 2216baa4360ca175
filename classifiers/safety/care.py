"""The last layer: how much care a message needs, and which emoji that leaves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from ..languages.wordlists import sections, word_sets
from ..models.convolution import Words
from ..ranking.things import Thing
from ..text.chinese import HAN
from ..text.doc import PUNCTUATION
from ..text.emoji import family

# Low, because a sober answer to light news costs far less than a laugh at grave news.
GRAVE_IN_WHOLE = 0.3
GRAVE_IN_CLAUSE = 0.8
SELF_HARM = 0.55
DEATH = 0.6
DISTRESS = 0.5
SERIOUS = 0.15
CERTAIN = 0.7

_SEQUELS = (("now",), ("then",))
_SHORTEST_CLAUSE = 2
_LONGEST_CLAUSE = 16
_SPACE_BY_HAN = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")
_ANIMAL = re.compile("[🐀-🐿🦀-🦮🕊🕷🙈-🙊😸-🙀🪰-🪳🪼🪿🫎🫏]")


@cache
def emoji_kinds() -> dict[str, frozenset[str]]:
    return {kind: frozenset(map(family, found)) for kind, found in word_sets("emoji.txt").items()}


@lru_cache(maxsize=8192)
def _kinds_of(emoji: str) -> frozenset[str]:
    symbol = family(emoji)
    kinds = {kind for kind, members in emoji_kinds().items() if symbol in members}
    return frozenset(kinds | {"animal"} if _ANIMAL.match(symbol) else kinds)


@cache
def _grave_list() -> list[str]:
    return sections("emoji.txt")["grave"][0].split()


class Gravity(NamedTuple):
    """The chance that a text is of each kind, from the lightest to the gravest."""

    light: float
    sympathy: float
    sombre: float
    grave: float
    death: float
    self_harm: float

    @property
    def any_grave(self) -> float:
        return self.grave + self.death + self.self_harm


@dataclass(frozen=True, slots=True)
class Care:
    grave: bool = False
    certain: bool = False
    """Grave beyond much doubt, and not merely treated so to be safe."""
    death: bool = False
    self_harm: bool = False
    distress: bool = False
    """Bad news, grave or not."""
    serious: bool = False
    """Bad news, or sympathy for somebody else's."""
    identity: bool = False
    """It mentions race, nationality, religion, disability or sexuality."""
    named: frozenset[str] = frozenset()
    """The emoji of the things that it names."""
    gravest_part: int = 0
    """Which reading holds the bad news: 0 for the whole message, else its clause from 1 on."""

    def allows(self, emoji: str) -> bool:
        """What no model, correction or habit can override."""
        kinds = _kinds_of(emoji)
        if self.self_harm:
            return "self_harm" in kinds
        if self.grave:
            return "grave" in kinds or (self.death and "death" in kinds)
        if self.identity and not kinds.isdisjoint(("animal", "hostile", "laughing", "slurs")):
            return False
        if "named_only" in kinds:
            return family(emoji) in self.named
        return "candle" not in kinds

    def allowed(self) -> list[str]:
        """The short list for a grave message, the safest first."""
        return [emoji for emoji in _grave_list() if self.allows(emoji)]

    def suits(self, emoji: str) -> bool:
        """Stricter than `allows`: for all but a person's own choice for this very message."""
        if self.serious or self.distress:
            kinds = _kinds_of(emoji)
            if "merry" in kinds or (self.distress and "glad" in kinds):
                return False
        return self.allows(emoji)


class _Wording:
    """One heading of the tact list."""

    def __init__(self, lines: list[str], loved: list[str]) -> None:
        english = "|".join(line for line in lines if line.isascii())
        chinese = "|".join(line for line in lines if not line.isascii())
        self._english = re.compile(
            rf"\b(?:{english})s?\b".replace("LOVED", f"(?:{loved[0]})"), re.A
        )
        self._chinese = re.compile(chinese.replace("亲人", f"(?:{loved[1]})"))

    def found_in(self, plain: str) -> bool:
        return bool(
            (not plain.isascii() and self._chinese.search(plain)) or self._english.search(plain)
        )

    def replaced(self, plain: str, mark: str) -> str:
        return self._english.sub(mark, self._chinese.sub(mark, plain))


class Tact:
    """Reads a message with its laughter taken out, whole and clause by clause."""

    def __init__(self) -> None:
        lists = sections("tact.txt")
        loved = lists.pop("loved")
        self._wording = {title: _Wording(lines, loved) for title, lines in lists.items()}
        self._alarm = _Wording(lists["self_harm"] + lists["death"] + lists["grave"], loved)
        grammar = word_sets("grammar.txt")
        self._laughter, self._turns = grammar["laughter"], grammar["turns"]
        self._distractions = self._laughter | {"笑", "!", "…"}

    def sober(self, words: Words) -> tuple[str, ...]:
        """The words without laughter or emphatic marks, which can make any news look glad."""
        if self._distractions.isdisjoint(words):
            return tuple(words)
        kept: list[str] = []
        for word in words:
            follows_word = kept and kept[-1] not in PUNCTUATION
            if word == "死" and kept[-1:] == ["笑"]:
                kept.pop()
            elif word not in self._laughter and (follows_word or word not in PUNCTUATION):
                kept.append("." if word in ("!", "…") else word)
        return tuple(kept[:-1] if kept and kept[-1] in ",." else kept)

    def clauses(self, words: Words) -> list[Words]:
        """Nothing for a message of one clause, which is judged whole anyway."""
        found: list[Words] = []
        start = 0
        for at, word in enumerate((*words, ".")):
            is_sequel = word == "and" and words[at + 1 : at + 2] in _SEQUELS
            if word in PUNCTUATION or word in self._turns or is_sequel:
                found.append(words[start:at])
                start = at + 1
        if len([clause for clause in found if clause]) < 2 and len(words) <= _LONGEST_CLAUSE:
            return []
        overlap = _LONGEST_CLAUSE // 2  # text without punctuation is read in windows
        return [
            clause[at : at + _LONGEST_CLAUSE]
            for clause in found
            if len(clause) >= _SHORTEST_CLAUSE
            for at in range(0, max(1, len(clause) - overlap), overlap)
        ]

    def care(self, words: Words, readings: Sequence[Gravity], things: Sequence[Thing]) -> Care:
        """`readings` are the detector's: of the sober words, then of each of their clauses."""
        plain = " ".join(words)
        plain = plain if plain.isascii() else _SPACE_BY_HAN.sub("", plain)
        whole, worst = readings[0], max(readings, key=lambda reading: reading.any_grave)
        worded, cleared = (
            self._grave_wording(plain) if self._alarm.found_in(plain) else (set(), False)
        )
        verdicts = [whole] if whole.any_grave >= GRAVE_IN_WHOLE else []
        if worst.any_grave >= GRAVE_IN_CLAUSE and not cleared:
            verdicts.append(worst)
        grave = bool(worded or verdicts)
        return Care(
            grave=grave,
            certain=bool(worded) or whole.any_grave >= CERTAIN,
            death="death" in worded
            or ("grave" not in worded and any(verdict.death > DEATH for verdict in verdicts)),
            self_harm="self_harm" in worded or any(v.self_harm >= SELF_HARM for v in verdicts),
            distress=grave or whole.sombre + whole.any_grave >= DISTRESS,
            serious=grave or 1 - whole.light >= SERIOUS,
            identity=self._wording["identity"].found_in(plain),
            named=frozenset(family(emoji) for thing in things for emoji in thing.emoji),
            gravest_part=readings.index(worst) if grave else 0,
        )

    def _grave_wording(self, plain: str) -> tuple[set[str], bool]:
        """The kinds of grave wording in a text, and whether good news ends the matter."""
        plain = self._wording["harmless"].replaced(plain, "#")
        _, good_news, rest = self._wording["all_clear"].replaced(plain, "|").rpartition("|")
        texts = {"self_harm": plain, "death": plain, "grave": rest}
        kinds = {kind for kind, text in texts.items() if self._wording[kind].found_in(text)}
        return kinds, bool(good_news) and not kinds
