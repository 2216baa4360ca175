"""The phrasebook's part in a retraining. Samples keep its cost the same however it grows."""

import random
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from ...languages import Language
from ...languages.phrasebook import Phrase, Situation, read_phrases, read_situations
from ...text.doc import Doc, read
from ...text.labels import MOODS
from ..terms import NEGATED, terms_of

KNOWN_PER_LANGUAGE = 700
TESTED = 600  # with fewer, chance alone moves the gate's figures by as much as it allows
_MOST_USES = 40


@dataclass(frozen=True, eq=False)
class Known:
    """A phrasebook line, and the emoji and moods that are right for it already."""

    doc: Doc
    labels: frozenset[str]
    situation: Situation


@cache
def _situations() -> dict[str, Situation]:
    return {situation.name: situation for situation in read_situations()}


@cache
def _shuffled(language: Language) -> tuple[list[Phrase], list[Phrase]]:
    """The lines to learn from, and the held-out ones."""
    phrases = [p for p in read_phrases(language) if p.situation in _situations()]
    random.Random(0).shuffle(phrases)
    return [p for p in phrases if not p.held_out], [p for p in phrases if p.held_out]


def _known(phrase: Phrase, language: Language) -> Known:
    own = _situations()[phrase.situation]
    labels = frozenset([*own.best(language), *own.also, *([own.mood] if own.mood else MOODS)])
    return Known(read(phrase.text, known=language), labels, own)


def held_out_lines(language: Language, start: int, stop: int) -> list[Known]:
    """In a seeded order, of which the gate takes the beginning."""
    return [_known(phrase, language) for phrase in _shuffled(language)[1][start:stop]]


@lru_cache(maxsize=16)
def ordinary_uses(term: str, language: Language) -> list[Known]:
    letters = term.replace(NEGATED, "")
    phrases = (p for p in _shuffled(language)[0] if letters in p.text.lower())
    lines = (_known(phrase, language) for phrase in phrases)
    return list(islice((line for line in lines if term in terms_of(line.doc)), _MOST_USES))


@dataclass(frozen=True)
class Phrases:
    known: list[Known]
    """They show how common a term is, and are never encoded."""
    tested: list[Known]
    """For the gate: neither the shipped model nor a retraining has learned from these."""

    @classmethod
    def sample(cls, languages: frozenset[Language]) -> "Phrases":
        ordered = sorted(languages, key=lambda language: language.code)
        tested = TESTED // len(languages)
        return cls(
            [_known(p, own) for own in ordered for p in _shuffled(own)[0][:KNOWN_PER_LANGUAGE]],
            [line for own in ordered for line in held_out_lines(own, 0, tested)],
        )
