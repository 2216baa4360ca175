"""Tells Chinese and English from each other, and from what the models cannot read."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from ..languages.wordlists import entries
from .chinese import HAN, HAS_HAN
from .spelling import stems, word_ranks

# Chinese borrows の as a flourish, and a face such as (ツ) borrows a single katakana.
_KANA = re.compile("[\u3041-\u306d\u306f-\u3096]|[\u30a1-\u30fa](?=[\u30a1-\u30fc])")
_OTHER_SCRIPT = re.compile(f"[^\\W\\d_a-z\u00c0-\u024f\u1e00-\u1effの{HAN}]")
_JAPANESE_SHARE = 0.15
_SHORT_WORD = 2  # "no", "me" and "a" belong to too many languages to be evidence
_MIN_UNKNOWN_WORDS = 3


@cache
def _foreign_words() -> frozenset[str]:
    return frozenset(" ".join(entries("foreign.txt")).split())


@lru_cache(maxsize=8192)
def _is_japanese_form(character: str) -> bool:
    """True of 気 and 駅: in Japan's character set, but in neither of the Chinese ones."""
    japanese, *chinese = (character.encode(name, "ignore") for name in ("sjis", "gb2312", "big5"))
    return bool(japanese) and not any(chinese)


def _is_other_latin_language(words: Sequence[str]) -> bool:
    ranks, foreign_words = word_ranks(), _foreign_words()
    english = foreign = unknown = 0
    for word in words:
        if word in foreign_words:
            foreign += 1
        elif not word.isalpha() or (len(word) <= _SHORT_WORD and word != "i"):
            continue
        elif word in ranks or any(stem in ranks for stem in stems(word)):
            english += 1
        else:
            unknown += 1
    if foreign:
        return 2 * foreign + unknown > 2 * english
    return unknown >= _MIN_UNKNOWN_WORDS and unknown > 2 * english


def is_unsupported(plain: str, words: Sequence[str]) -> bool:
    """Whether normalised text is mainly in a language other than Chinese and English."""
    if plain.isascii():
        return _is_other_latin_language(words)
    han = HAS_HAN.findall(plain)
    other = len(_OTHER_SCRIPT.findall(plain))
    if han:
        japanese = len(_KANA.findall(plain)) + sum(map(_is_japanese_form, han))
        return other > 2 * len(han) or japanese > _JAPANESE_SHARE * len(han)
    latin = sum(len(word) for word in words if word.isascii() and word.isalpha())
    return other > latin or _is_other_latin_language(words)
