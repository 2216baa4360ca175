"""The languages' lists of small words, spelled as `Doc.folded` has them."""

from functools import lru_cache

from ..languages import Language
from .spelling import folded


@lru_cache(maxsize=4096)
def listed(languages: tuple[Language, ...], kind: str) -> frozenset[str]:
    kept = languages[0].kept_accents
    return frozenset(folded(word, kept) for own in languages for word in own.listed(kind))
