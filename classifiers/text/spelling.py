"""One spelling for a word, however it was typed."""

import math
import re
import unicodedata
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

from ..languages import lines_of

# Without its apostrophe each of these is another word.
_KEPT_CONTRACTIONS = frozenset("i'll he'll she'll we'll we're we'd she'd i'd who're".split())
_STRETCH = re.compile(r"([a-z])\1{2,}")
_LAUGH = re.compile(r"a*h+a+h[ah]*|(?:b|bw|mw|mu)ahah[ah]*|h{3,}")
_GIGGLE = re.compile(r"e?he+h[eh]*")
_MAX_STRETCHES = 4
_LONGEST_JOINED = 40
_COMMON = 15_000
_ANY_STRETCH = re.compile(r"([^\W\d\u3400-\u9fff])\1{2,}")
_SAME_LETTER = str.maketrans("ıёأإآٱيىكةۀ", "iеااااییکهه", "\u093c")
_MARK = re.compile("['’\u0300-\u036f\u064b-\u0655]")
_REPEATED = re.compile(r"(.)(?=\1)")
_LAST_LATIN = "\u024f"


@cache
def word_ranks() -> dict[str, int]:
    """Common English words, the commonest first."""
    words = " ".join(lines_of(Path(__file__).with_name("word_ranks.txt"))).split()
    return {word: rank for rank, word in enumerate(words)}


@lru_cache(maxsize=4096)
def spelled(word: str) -> str:
    """One spelling for a lower-case word, however it was stretched or apostrophised."""
    if word in _KEPT_CONTRACTIONS:
        return word
    word = word.replace("'", "")
    if _LAUGH.fullmatch(word):
        return "haha"
    if _GIGGLE.fullmatch(word):
        return "hehe"
    pieces = _STRETCH.split(word)
    letters = pieces[1::2]
    if not letters or len(letters) > _MAX_STRETCHES:
        return "".join(pieces)
    candidates = []
    for counts in product((1, 2), repeat=len(letters)):
        pieces[1::2] = [letter * count for letter, count in zip(letters, counts, strict=True)]
        candidates.append("".join(pieces))
    ranks = word_ranks()
    return min(candidates, key=lambda candidate: ranks.get(candidate, len(ranks)))


@lru_cache(maxsize=16_384)
def folded(word: str, kept_accents: str = "") -> str:
    """Without the accents and variants of letters that people often do not bother with."""
    if word.isascii():
        return word
    letters = (
        letter
        if letter in kept_accents or letter > _LAST_LATIN
        else unicodedata.normalize("NFD", letter)[0]
        for letter in _ANY_STRETCH.sub(r"\1", word)
    )
    return "".join(letters).translate(_SAME_LETTER)


def outline(text: str) -> str:
    """Coarser than `folded`, and quick on a long text: no case, mark or repeated letter."""
    bare = _MARK.sub("", unicodedata.normalize("NFKD", text).lower())
    return _REPEATED.sub("", bare.translate(_SAME_LETTER))


@lru_cache(maxsize=1024)
def parted(letters: str) -> str:
    """`worstdayever` as its common words, or as it is if they do not make it up."""
    ranks, lower = word_ranks(), letters.lower()
    if lower in ranks or not lower.isascii() or len(lower) > _LONGEST_JOINED:
        return letters
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for end in range(1, len(lower) + 1):
        ways = [
            (best[at][0] + math.log(ranks[word] + 50), [*best[at][1], word])
            for at in best
            if ranks.get(word := lower[at:end], _COMMON) < _COMMON / 10 ** max(0, 3 - len(word))
        ]
        if ways:
            best[end] = min(ways)
    return " ".join(best[len(lower)][1]) if len(lower) in best else letters
