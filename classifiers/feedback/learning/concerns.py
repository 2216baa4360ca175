"""Decides whether a lesson from ordinary accounts has to wait for an admin."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ...languages import sections_of
from ...models.base import FeatureReader
from ...models.folder import Array
from ...models.heads import Linear, unit
from ...ranking.findings import Findings
from ...ranking.things import Rank
from ...safety.care import kinds_of
from ...text.doc import Doc
from ...text.emoji import family
from ...text.labels import MOODS
from ...text.wordlists import listed
from ...training.estimators import fit_svm
from ..lessons import Concern
from ..tastes import is_fitting
from ..terms import content_words
from .phrases import ordinary_uses
from .votes import Vote

# Creatures and faces that insult, and the signs of a people or a faith, which can mark somebody.
_DEMEANING = re.compile(
    "[🐒🐵🦍🦧🙈🙉🙊🐷🐖🐽🐗🐀🐁🐭🐕🐶🐩🫏🐐🐑🐄🐮🐪🐫🐍🪱🪳🪰🦟🐛🦠🦨🦛🐋🐳"
    "🤮🤢💩🤡🗑🚮🚽👎👹👺👿😈🧌🤓🥴🤪🌚🤥♿✡🕎🔯☪🕋🕌🕍✝☦⛪🕉☸🇦-🇿🏳🏴]"
)
_FLAG = re.compile("[🇦-🇿]")
_SURE = 0.8
_LIKELY_NAME = 0.6
_MOST_WORDS = 20


def can_demean(label: str) -> bool:
    if label in MOODS:
        return False
    return bool(_DEMEANING.match(family(label)) or kinds_of(label) & {"slurs", "named_only"})


def _word_rows(words: Sequence[str], reader: FeatureReader) -> Array:
    subjects = reader.encoder.encode(words)[:, reader.encoder.size // 2 :]
    return np.hstack([unit(reader.encoder.word_vectors(words)), unit(subjects)])


@cache
def _name_classifier(reader: FeatureReader) -> Linear:
    sections = sections_of(Path(__file__).with_name("names.txt"))
    words, names = (" ".join(sections[kind]).split() for kind in ("words", "names"))
    labels = np.repeat([0, 1], [len(words), len(names)])
    return fit_svm(_word_rows(words + names, reader), labels, seed=0, cost=0.5)


def _is_written_as_name(word: str, doc: Doc) -> bool:
    """With a capital within a sentence, or beside a title."""
    capital = re.search(rf"\w,? {re.escape(word.title())}\b", doc.text) and word.title() != word
    pairs = list(zip(doc.folded, doc.folded[1:], strict=False))
    before, after = (listed(doc.languages, kind) for kind in ("titles", "titles_after"))
    return bool(capital) or any(
        (a in before and b == word) or (a == word and b in after) for a, b in pairs
    )


def _is_name(cue: Findings, votes: Sequence[Vote], reader: FeatureReader) -> bool:
    """A person, a place, a people or a faith."""
    doc = cue.doc
    if cue.care.identity or any(map(_FLAG.match, cue.care.named)):
        return True
    small = listed(doc.languages, "function_words")
    pairs = zip(doc.words, doc.folded, strict=True)
    words = [w for w, folded in pairs if folded in content_words(doc) - small and len(w) > 1]
    if doc.is_chinese:  # the dictionary cuts a name that it lacks into characters
        words.append(doc.plain)
    words = words[:_MOST_WORDS]
    if any(sum(_is_written_as_name(w, v.found.doc) for v in votes) > len(votes) / 2 for w in words):
        return True
    return bool(words) and bool(
        _name_classifier(reader).probabilities(_word_rows(words, reader))[:, 1].max()
        >= _LIKELY_NAME
    )


def _is_new(cue: Doc, votes: Sequence[Vote], reader: FeatureReader) -> bool:
    """Whatever the shipped model says of a word that it has never met is a guess."""
    if not all(map(reader.ngrams.knows, content_words(cue))):
        return True
    # The dictionary cuts a new Chinese word into characters, each of which the model may know.
    is_term = len({vote.digest for vote in votes}) > 1
    is_cut_up = cue.is_chinese and len(cue.words) == len(cue.plain) > 1
    return is_term and is_cut_up and not ordinary_uses(cue.plain, cue.languages[0])


def _overturns(label: str, cue: Findings) -> bool:
    if label in MOODS:
        return max(cue.moods) >= _SURE > cue.moods[MOODS.index(label)]
    is_thing = any(t.rank >= Rank.NAME and t.term == cue.doc.plain for t in cue.things)
    return (is_thing or cue.candidates[0][1] >= _SURE) and not is_fitting(label, cue)


def concern(
    label: str, cue: Findings, votes: Sequence[Vote], reader: FeatureReader
) -> Concern | None:
    """`cue` is what the shipped model makes of the term or the message by itself."""
    if can_demean(label):
        return "demeaning"
    if _is_name(cue, votes, reader):
        return "name"
    return "overturns" if _overturns(label, cue) and not _is_new(cue.doc, votes, reader) else None
