"""Tells which languages a text is in: by its scripts, and within a script by its spelling."""

import math
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..languages import FOLDER, Language, default_language, languages

WEIGHTS = FOLDER / "spelling.npz"
COLUMNS = 2**17
OTHER = "other"
WORDS_READ = 60

_CLEARLY_OTHER = 0.6
_PLAUSIBLE = 0.1
_ODDS_OF_HINT = 4
_HAN = "CJK"
# Chinese borrows の as a flourish, and a face such as (ツ) borrows a single katakana.
_KANA = re.compile("[\u3041-\u306d\u306f-\u3096]|[\u30a1-\u30fa](?=[\u30a1-\u30fc])")
_JAPANESE_SHARE = 0.15


class Identified(NamedTuple):
    plausible: tuple[Language, ...]
    """The likeliest first, and the default one always among them."""
    has_letters: bool
    unsupported: bool


@lru_cache(maxsize=16_384)
def script_of(letter: str) -> str | None:
    return unicodedata.name(letter, "?").split()[0] if letter.isalpha() else None


def spelling_columns(word: str) -> list[int]:
    marked = f"<{word[:24]}>"
    grams = [marked[at : at + n] for n in (1, 2, 3, 4) for at in range(len(marked) - n + 1)]
    return [zlib.crc32(gram.encode()) % COLUMNS for gram in (*grams, f"={marked}", f"=={marked}")]


@cache
def _weights() -> tuple[list[str], NDArray[np.int8], float, list[float]]:
    with np.load(WEIGHTS) as saved:
        codes, bias = saved["codes"].tolist(), saved["bias"].tolist()
        return codes, saved["table"], float(saved["scale"]), bias


@lru_cache(maxsize=8192)
def _evidence(word: str) -> NDArray[np.float32]:
    _, table, scale, _ = _weights()
    columns = spelling_columns(word)
    return np.asarray(table[columns].sum(axis=0) * (scale / math.sqrt(len(columns))), np.float32)


@cache
def _written_in(script: str) -> list[str]:
    return [code for code, language in languages().items() if script in language.scripts]


def _chances(script: str, words: Sequence[str], hint: str | None) -> dict[str, float]:
    candidates = _written_in(script)
    if not candidates or script == _HAN:
        return {next(iter(candidates), OTHER): 1.0}
    codes, _, _, bias = _weights()
    words = words[:WORDS_READ]
    evidence = (np.sum(list(map(_evidence, words)), axis=0) / math.sqrt(len(words))).tolist()
    odds = {
        code: math.exp(min(score + shift, 200)) * (_ODDS_OF_HINT if code == hint else 1)
        for code, score, shift in zip(codes, evidence, bias, strict=True)
        if code in candidates or code == OTHER
    }
    total = sum(odds.values())
    return {code: odds[code] / total for code in sorted(odds, key=lambda code: -odds[code])}


@lru_cache(maxsize=8192)
def _is_japanese_form(character: str) -> bool:
    """True of 気 and 駅: in Japan's character set, but in neither of the Chinese ones."""
    japanese, *chinese = (character.encode(name, "ignore") for name in ("sjis", "gb2312", "big5"))
    return bool(japanese) and not any(chinese)


def _is_japanese(words: Sequence[str], han_words: Sequence[str]) -> bool:
    han = "".join(han_words)
    signs = len(_KANA.findall(" ".join(words))) + sum(map(_is_japanese_form, han))
    return signs > _JAPANESE_SHARE * len(han)


def by_script(words: Sequence[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in words:
        if script := script_of(word[0]):
            found[script].append(word)
    return found


def identify(words: Sequence[str], hint: str | None, known: Language | None) -> Identified:
    """`hint` is the language that the writer has set, such as `pt-br`."""
    default = default_language()
    if known:
        return Identified(tuple(dict.fromkeys([known, default])), True, False)
    scripts = by_script(words)
    if not scripts:
        return Identified((default,), has_letters=False, unsupported=False)

    def weight(script: str) -> float:
        # Single letters make faces, and the default language's words are borrowed by all.
        count = sum(1 if len(word) > 1 or script == _HAN else 0.1 for word in scripts[script])
        return count / 2.1 if script in default.scripts else count

    hint = hint and hint.partition("-")[0]
    chances = [_chances(s, scripts[s], hint) for s in sorted(scripts, key=weight, reverse=True)]
    plausible = [
        languages()[code]
        for own in chances
        for place, code in enumerate(code for code in own if code != OTHER)
        if not place or own[code] >= _PLAUSIBLE
    ]
    unsupported = chances[0].get(OTHER, 0) >= _CLEARLY_OTHER or (
        _HAN in scripts and _is_japanese(words, scripts[_HAN])
    )
    return Identified(tuple(dict.fromkeys([*plausible, default])), True, unsupported)
