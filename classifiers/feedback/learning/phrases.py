"""The phrasebook's part in a retraining. Samples keep its cost the same however it grows."""

import random
from dataclasses import dataclass

from ...languages import languages
from ...languages.phrasebook import read_phrases, read_situations
from ...text.doc import Doc, read
from ...text.labels import MOODS

KNOWN_PER_LANGUAGE = 700
TESTED_PER_LANGUAGE = 100


@dataclass(frozen=True, eq=False)
class Known:
    """A phrasebook line, and the emoji and moods that are right for it already."""

    message: Doc
    labels: frozenset[str]
    is_bad_news: bool


@dataclass(frozen=True)
class Phrases:
    known: list[Known]
    """The rows that say "no change"."""
    tested: list[Known]
    """For the gate: neither the shipped model nor a retraining has learned from these."""

    @classmethod
    def sample(cls) -> "Phrases":
        situations = {situation.name: situation for situation in read_situations()}
        sample, sampler = cls([], []), random.Random(0)
        for language in languages().values():
            labels = {
                name: frozenset([*s.best(language), *s.also, *([s.mood] if s.mood else MOODS)])
                for name, s in situations.items()
            }
            phrases = [phrase for phrase in read_phrases(language) if phrase.situation in labels]
            for lines, held_out, most in (
                (sample.known, False, KNOWN_PER_LANGUAGE),
                (sample.tested, True, TESTED_PER_LANGUAGE),
            ):
                own = [phrase for phrase in phrases if phrase.held_out == held_out]
                lines += [
                    Known(read(p.text), labels[p.situation], bool(situations[p.situation].gravity))
                    for p in sampler.sample(own, min(len(own), most))
                ]
        return sample
