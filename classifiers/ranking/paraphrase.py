"""Finds the message that a person corrected again, when they put it a little differently."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..languages import Language
from ..models.folder import Array
from ..models.heads import unit
from ..text.chinese import HAS_HAN, to_simplified
from ..text.doc import Doc, read
from ..text.spelling import outline
from ..text.wordlists import listed
from ..text.words import PUNCTUATION
from .memory import stem

LONGEST_TEXT = 200
_ROOT_LETTERS = 3  # a stemmer may respell the rest: happy, happi
_MOST_READ = 8
_MOST_COMPARED = 3
# The encoder alone finds "I love pizza" as like "I love sushi" as any paraphrase, so the more the
# words differ, the more alike the feeling and the subject must be.
_ALIKE = {(0, 0): (0.72, 0.6), (1, 0): (0.9, 0.75), (0, 1): (0.96, 0.88)}  # words added, dropped
_ALIKE_IN_OTHER_WORDS = (0.96, 0.94)


class _Gist(NamedTuple):
    stems: frozenset[str]
    negations: int


@lru_cache(maxsize=256)
def _filler(languages: tuple[Language, ...]) -> frozenset[str]:
    kinds = ("function_words", "intensifiers", "laughter")
    return PUNCTUATION.union(*(listed(languages, kind) for kind in kinds))


def _gist(doc: Doc) -> _Gist:
    negators, filler = listed(doc.languages, "negators"), _filler(doc.languages)
    stems: set[str] = set()
    for word, bare in zip(doc.words, doc.folded, strict=True):
        if filler.isdisjoint((bare, word.partition("'")[0])) and bare not in negators:
            # jieba cuts 好累 and 太累 as two words with nothing in common.
            stems.update(word if HAS_HAN.match(word) else [stem(word, doc.languages[0])])
    return _Gist(frozenset(stems - filler), sum(word in negators for word in doc.folded))


def _gist_of(text: str, languages: tuple[Language, ...]) -> _Gist:
    """With the word lists of the message that it is compared to, so that both drop the same."""
    return _gist(replace(read(text, known=languages[0]), languages=languages))


def _worth_reading(doc: Doc, stems: frozenset[str], texts: Sequence[str]) -> list[int]:
    """The few that have most of the stems' letters. Reading all is slower than the model."""
    lines = "\n".join(text.replace("\n", " ") for text in texts)
    outlines = outline(to_simplified(lines) if doc.is_chinese else lines).split("\n")
    roots = [outline(root)[:_ROOT_LETTERS] for root in stems]
    ranked = sorted(
        (-shared, len(text), at)
        for at, text in enumerate(outlines)
        if 2 * (shared := sum(map(text.__contains__, roots))) >= len(roots)
    )
    return [at for *_, at in ranked[:_MOST_READ]]


def paraphrased(
    doc: Doc, texts: Sequence[str], encode: Callable[[Sequence[Doc]], Array]
) -> int | None:
    """Which of the texts means the same. Among equals, the first wins."""
    if not texts or len(doc.text) > LONGEST_TEXT or doc.unsupported:
        return None
    own = _gist(doc)
    gists = {at: _gist_of(texts[at], doc.languages) for at in _worth_reading(doc, own.stems, texts)}
    related = [
        (len(own.stems ^ gist.stems), at, len(own.stems - gist.stems))
        for at, gist in gists.items()
        if gist.negations == own.negations and 2 * len(gist.stems & own.stems) >= len(own.stems) > 0
    ]
    for differences, at, added in sorted(related)[:_MOST_COMPARED]:
        halves = unit(encode([doc, read(texts[at])]).reshape(2, 2, -1))
        needed = _ALIKE.get((added, differences - added), _ALIKE_IN_OTHER_WORDS)
        if all(halves.prod(axis=0).sum(axis=1) >= needed):
            return at
    return None
