"""Which words of a text are negated."""

from collections.abc import Sequence

from ..languages import Language
from .chinese import HAS_HAN
from .wordlists import listed
from .words import PUNCTUATION

_REACH = 3


def negated_words(words: Sequence[str], languages: tuple[Language, ...]) -> tuple[bool, ...]:
    """A negator reaches a few words on, not counting "very", and never past its clause."""
    negators = listed(languages, "negators")
    if negators.isdisjoint(words):
        return (False,) * len(words)
    ends = listed(languages, "ends_negation") | listed(languages, "contrasts") | PUNCTUATION
    intensifiers = listed(languages, "intensifiers")
    negated, reach = [], 0
    for at, word in enumerate(words):
        if word in negators:
            following = "".join((word[1:], *words[at + 1 : at + 2]))
            asks = (
                at > 0 and bool(HAS_HAN.match(word)) and following.startswith(words[at - 1])
            )  # 吃不吃
            negated.append(False)
            reach = 0 if asks else _REACH
            continue
        reach = 0 if word in ends else reach
        negated.append(reach > 0)
        reach -= word not in intensifiers
    return tuple(negated)
