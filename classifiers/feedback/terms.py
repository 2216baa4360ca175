"""The parts of a message to which feedback can tie a label."""

import hashlib

from ..text.chinese import HAS_HAN
from ..text.doc import Doc, key_of
from ..text.words import PUNCTUATION

NEGATED = "¬"

_LONGEST_HAN_TERM = 4


def message_digest(doc: Doc) -> str:
    """Recognises a message, however it is cased or punctuated, without holding it."""
    return hashlib.sha256(key_of(doc).encode(errors="replace")).hexdigest()[:20]


def content_words(doc: Doc) -> frozenset[str]:
    return frozenset(doc.folded) - PUNCTUATION


def terms_of(doc: Doc) -> set[str]:
    """Words, word pairs and runs of Han characters. After a "not", each is another term."""
    terms: set[str] = set()
    marks: list[str] = []  # for each character of the run
    run = previous = ""
    for word, is_negated in zip((*doc.words, "."), (*doc.negated, False), strict=True):
        mark, is_han = NEGATED * is_negated, HAS_HAN.match(word)
        if is_han:
            run += word
            marks += [mark] * len(word)
        elif run:
            for length in range(2, _LONGEST_HAN_TERM + 1):
                starts = range(len(run) - length + 1)
                terms.update(marks[at] + run[at : at + length] for at in starts)
            run, marks = "", []
        if word in PUNCTUATION:
            previous = ""
            continue
        terms.add(mark + word)
        if previous and not is_han:
            terms.add(f"{previous} {word}")
        previous = "" if is_han else mark + word
    return terms
