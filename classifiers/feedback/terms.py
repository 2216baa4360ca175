"""The parts of a message to which feedback can tie a label."""

import re
from functools import cache

from ..languages.wordlists import word_sets
from ..text.doc import PUNCTUATION, Doc

NEGATED = "¬"

_LONGEST_HAN_TERM = 4
_NEGATED_CHARACTERS = 3  # jieba cuts new slang apart, so "the next word" would be too little
_INTENSIFIER = re.compile("so|too|very|that|really|even|at|all|a|很|太|那么|这么|怎么|够|算")


@cache
def negators() -> frozenset[str]:
    return frozenset(word_sets("grammar.txt")["negators"])


def content_words(message: Doc) -> frozenset[str]:
    return frozenset(message.words) - PUNCTUATION


def terms_of(message: Doc) -> set[str]:
    """Words, word pairs and runs of Han characters. After a "not", each is another term."""
    terms: set[str] = set()
    marks: list[str] = []  # for each character of the run
    run = previous = ""
    reach, denying = 0, negators()
    for word in (*message.words, "."):
        mark, is_han = NEGATED if reach > 0 else "", not word.isascii() and word not in PUNCTUATION
        if is_han:
            run += word
            marks += [mark] * len(word)
        elif run:
            for length in range(2, _LONGEST_HAN_TERM + 1):
                starts = range(len(run) - length + 1)
                terms.update(marks[at] + run[at : at + length] for at in starts)
            run, marks = "", []
        if word in PUNCTUATION:
            previous, reach = "", 0
            continue
        terms.add(mark + word)
        if previous and not is_han:
            terms.add(f"{previous} {word}")
        previous = "" if is_han else mark + word
        if word in denying:
            reach = _NEGATED_CHARACTERS
        elif reach > 0 and not _INTENSIFIER.fullmatch(word):
            reach = reach - len(word) if is_han else 0
    return terms
