"""Compiles Unicode's emoji names and keywords into each language's index of things."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from emoji import EMOJI_DATA, LANGUAGES, config

from ...languages import Language
from ...models.folder import Array, pack_strings
from ...ranking.things import Rank
from ...safety.care import emoji_kinds
from ...text.chinese import to_simplified
from ...text.emoji import base_emoji, is_emoji, is_face, qualified
from .corpora import Row

# "1:00" would match 100, and Japanese buttons are named after words such as "here".
_NO_THING = re.compile(r"^\d+ \d+\t|[🈁-🉑㊗㊙]")
_MAX_EMOJI_PER_KEYWORD = 2
# The share of a language's words that makes one too common to be about a thing.
_COMMON_KEYWORD = 2e-5
_COMMON_NAME = 3e-4


def _term(name: str) -> str:
    return " ".join(to_simplified(name).lower().replace("_", " ").replace(":", " ").split())


def compile_things(tables: Path, language: Language, texts: Sequence[Row]) -> Array:
    names: dict[str, str] = {}
    keywords: dict[str, dict[str, None]] = defaultdict(dict)
    for table in language.cldr or [language.code]:
        annotations = json.loads((tables / f"cldr_{table}.json").read_bytes())
        for bare, facts in annotations["annotations"]["annotations"].items():
            if is_emoji(symbol := qualified(bare)) and base_emoji(symbol) == symbol:
                for name in facts.get("tts", []):
                    names.setdefault(_term(name), symbol)
                # Feelings are the situations' business.
                if not is_face(symbol) and symbol not in emoji_kinds()["named_only"]:
                    for keyword in facts.get("default", []):
                        keywords[_term(keyword)][symbol] = None
    if language.code in LANGUAGES:  # CLDR's tables leave out flags, keycaps and most sequences
        config.load_language(language.code)
        for symbol, facts in EMOJI_DATA.items():
            if base_emoji(symbol) == symbol and is_emoji(symbol) and language.code in facts:
                names.setdefault(_term(facts[language.code]).removeprefix("旗 "), symbol)
    counts = Counter(word for row in texts for word in row.doc.words)
    total = counts.total()
    lines = [
        f"{keyword}\t{' '.join(symbols)}\t{Rank.KEYWORD}"
        for keyword, symbols in keywords.items()
        if len(symbols) <= _MAX_EMOJI_PER_KEYWORD
        and len(keyword.encode()) > 3
        and counts[keyword] <= _COMMON_KEYWORD * total
    ]
    lines += [
        f"{name}\t{symbol}\t{Rank.ALONE if counts[name] > _COMMON_NAME * total else Rank.NAME}"
        for name, symbol in names.items()
    ]
    return pack_strings([line for line in lines if not _NO_THING.search(line)])
