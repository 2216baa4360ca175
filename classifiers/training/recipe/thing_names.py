"""Compiles Unicode's emoji names and keywords into the index of things."""

import json
from collections import defaultdict
from pathlib import Path

from emoji import EMOJI_DATA, config

from ...models.folder import Arrays, pack_strings
from ...ranking.things import term_key
from ...safety.care import emoji_kinds
from ...text.chinese import frequency, to_simplified
from ...text.emoji import base_emoji, is_emoji, qualified
from ...text.spelling import word_ranks

_TABLES = ("cldr_en.json", "cldr_zh.json", "cldr_zh-Hant.json")
_MAX_EMOJI_PER_KEYWORD = 2
# A common word is nearly always incidental.
_COMMON_ENGLISH_RANK = 3000
_COMMON_CHINESE_FREQUENCY = 500


def _is_telling(keyword: str) -> bool:
    if keyword.isascii():
        rank = word_ranks().get(keyword, _COMMON_ENGLISH_RANK)
        return len(keyword) > 3 and rank >= _COMMON_ENGLISH_RANK
    return len(keyword) > 1 and frequency(keyword) < _COMMON_CHINESE_FREQUENCY


def _is_face(symbol: str) -> bool:
    """Feelings are the situations' business."""
    return "😀" <= symbol[0] <= "🙏" or "🤐" <= symbol[0] <= "🤯" or "🥰" <= symbol[0] <= "🥺"


def compile_things(tables: Path) -> Arrays:
    names: dict[str, str] = {}
    keywords: dict[str, list[str]] = defaultdict(list)
    for table in _TABLES:
        annotations = json.loads((tables / table).read_bytes())["annotations"]["annotations"]
        for bare, facts in annotations.items():
            symbol = qualified(bare)
            if not is_emoji(symbol) or base_emoji(symbol) != symbol:
                continue
            for name in facts.get("tts", []):
                names.setdefault(term_key(to_simplified(name)), symbol)
            if not _is_face(symbol) and symbol not in emoji_kinds()["named_only"]:
                for keyword in (term_key(to_simplified(k)) for k in facts.get("default", [])):
                    if _is_telling(keyword) and symbol not in keywords[keyword]:
                        keywords[keyword].append(symbol)
    # CLDR's tables leave out flags, keycaps and most sequences.
    config.load_language("zh")
    for symbol, facts in EMOJI_DATA.items():
        if base_emoji(symbol) == symbol and is_emoji(symbol):
            for name in _names_in_library(facts):
                names.setdefault(name, symbol)
    return {
        "names": pack_strings([f"{name}\t{symbol}" for name, symbol in names.items() if name]),
        "keywords": pack_strings(
            [
                f"{keyword}\t{' '.join(symbols)}"
                for keyword, symbols in keywords.items()
                if len(symbols) <= _MAX_EMOJI_PER_KEYWORD
            ]
        ),
    }


def _names_in_library(facts: dict[str, str]) -> list[str]:
    names = (facts.get(language, "").replace("_", " ") for language in ("en", "zh"))
    return [term_key(name.strip(":").removeprefix("旗 ")) for name in names]
