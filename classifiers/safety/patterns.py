"""Finds each language's wording that is grave beyond doubt, as whole words and in linear time."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

from ..languages import Language, sections_of
from ..text.chinese import HAS_HAN
from ..text.normalise import unstyled
from ..text.spelling import folded
from ..text.words import PUNCTUATION, split_words

GRAVE_KINDS = ("self_harm", "death", "grave")
CLAUSE_END = "$"

# A text is searched as " word word $ word $ ". No piece repeats a choice without bound.
_BOUNDARY = "(?: |(?<= ))"
_SYNTAX = {
    "(": "(?:",
    "|": "|",
    ")": ")",
    "*": "[^ ]{0,12}",
    "_": f"{_BOUNDARY}(?:[^ $]++ ){{0,2}}",
    CLAUSE_END: rf"{_BOUNDARY}(?=\$)",
    " ": _BOUNDARY,
}
_PIECE = re.compile(r"LOVED|[(|)*_$ ]|(?:(?!LOVED)[^(|)*_$ ])+")
_SHORTEST_MISSPELT = 6
_LONGEST_JOINED = 40


class Patterns:
    """One language's `safety.txt`."""

    def __init__(self, language: Language) -> None:
        self._kept_accents = language.kept_accents
        self._keywords: set[str] = set()
        self._loved = ""
        lines = sections_of(language.folder / "safety.txt")
        self._loved = self._expression(lines.pop("loved"))
        alarm = self._expression([line for kind in GRAVE_KINDS for line in lines[kind]])
        self._vocabulary = self._keywords | language.listed("function_words")
        self._misspellings = {
            typo: word for word in sorted(self._keywords) for typo in _slips(word)
        }
        self._has_lookalikes = "lookalikes" in lines
        self._alarm = self._compiled(alarm)
        # Most messages need only the alarm, and compiling takes time.
        self._pattern = cache(lambda kind: self._compiled(self._expression(lines[kind])))

    def _literal(self, text: str) -> str:
        plain = unicodedata.normalize("NFKC", unstyled(text)).lower().replace("\u200c", "")
        words = (
            [folded(word, self._kept_accents) for word in split_words(plain)]
            if not HAS_HAN.search(plain)
            else None
        )
        if words is None:  # however jieba cuts it inside
            return "".join(f"{re.escape(letter)} ?" for letter in plain)
        self._keywords.update(words)
        return " ".join(re.escape(CLAUSE_END if word in PUNCTUATION else word) for word in words)

    def _expression(self, lines: Sequence[str]) -> str:
        def translated(piece: re.Match[str]) -> str:
            if piece[0] == "LOVED":
                return self._loved
            return _SYNTAX.get(piece[0]) or self._literal(piece[0])

        return f"(?:{'|'.join(_PIECE.sub(translated, line) for line in lines)})"

    @staticmethod
    def _compiled(expression: str) -> re.Pattern[str]:
        return re.compile(f" {expression}(?:(?= )|(?<= ))")

    def _parted(self, word: str) -> list[str] | None:
        """`iwanttodie` as its words, if the patterns know every one."""
        best: dict[int, list[str]] = {0: []}
        for end in range(1, len(word) + 1):
            ways = ([*best[at], word[at:end]] for at in best if word[at:end] in self._vocabulary)
            if way := min(ways, key=len, default=None):
                best[end] = way
        return best.get(len(word))

    @lru_cache(maxsize=4096)  # noqa: B019, since the instances last as long as the process
    def _repaired(self, word: str) -> str:
        if word in self._misspellings:
            return self._misspellings[word]
        is_joined = _SHORTEST_MISSPELT <= len(word) <= _LONGEST_JOINED
        return " ".join((is_joined and self._parted(word)) or [word])

    def searchable(self, words: Sequence[str], is_known: Callable[[str], bool]) -> str:
        """A word that nobody uses is taken for a slip, or for several without their spaces."""
        spelled = (
            CLAUSE_END
            if word in PUNCTUATION
            else word
            if word in self._vocabulary or is_known(word)
            else self._repaired(word)
            for word in (folded(word, self._kept_accents) for word in words)
        )
        return f" {' '.join(spelled)} {CLAUSE_END} "

    def without_identity(self, text: str) -> str:
        return self._pattern("identity").sub(" ", text)

    def without_lookalikes(self, text: str) -> str:
        return self._pattern("lookalikes").sub(" ", text) if self._has_lookalikes else text

    def without_harmless(self, text: str) -> str:
        return self._pattern("harmless").sub(f" {CLAUSE_END} ", text).replace("  ", " ")

    def alarms(self, text: str) -> bool:
        return self._alarm.search(text) is not None

    def grave_kinds(self, text: str) -> tuple[set[str], bool]:
        """The kinds of grave wording, and whether good news ends the matter."""
        *before, rest = self._pattern("all_clear").split(text)
        texts = {"self_harm": text, "death": text, "grave": f" {rest.lstrip()}"}
        kinds = {kind for kind in GRAVE_KINDS if self._pattern(kind).search(texts[kind])}
        return kinds, bool(before) and not kinds


def _slips(word: str) -> Iterator[str]:
    """With a letter left out, doubled or swapped, but never the first."""
    for at in range(1, len(word) if len(word) >= _SHORTEST_MISSPELT else 0):
        yield word[:at] + word[at + 1 :]
        yield word[: at + 1] + word[at:]
        yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]


patterns_of = cache(Patterns)
