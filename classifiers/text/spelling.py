"""English spelling as people type it."""

import re
from functools import cache, lru_cache
from itertools import product

from ..languages.wordlists import entries

# Without its apostrophe each of these is another word.
_KEPT_CONTRACTIONS = frozenset("i'll he'll she'll we'll we're we'd she'd i'd who're".split())
_STRETCH = re.compile(r"([a-z])\1{2,}")
_LAUGH = re.compile(r"a*h+a+h[ah]*|(?:b|bw|mw|mu)ahah[ah]*|h{3,}")
_GIGGLE = re.compile(r"e?he+h[eh]*")
_MAX_STRETCHES = 4


@cache
def word_ranks() -> dict[str, int]:
    """Common English words, the commonest first."""
    return {word: rank for rank, word in enumerate(" ".join(entries("english.txt")).split())}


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


def stems(word: str) -> list[str]:
    """What a regularly inflected word could be a form of."""
    if len(word) < 4:
        return []
    if word.endswith("ies"):
        return [word[:-1], word[:-3] + "y"]
    if word.endswith("ves"):
        return [word[:-1], word[:-3] + "f", word[:-3] + "fe"]
    if word.endswith(("ches", "shes", "sses", "xes", "oes", "uses")):
        return [word[:-1], word[:-2]]
    if word.endswith("s") and not word.endswith("ss"):
        return [word[:-1]]
    for ending in ("ing", "ed"):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) >= 3:
            return [stem + "e", stem, *([stem[:-1]] if stem[-1] == stem[-2] else [])]
    return []
