"""What each language's folder must hold."""

from collections import Counter

import pytest

from mojimate.classifiers import MOODS, as_reaction
from mojimate.classifiers.languages import languages, sections_of, table_of
from mojimate.classifiers.languages.phrasebook import GRAVE, read_phrases, read_situations
from mojimate.classifiers.safety.detector import Gravity
from mojimate.classifiers.text.emoji import is_emoji, qualified

each_language = pytest.mark.parametrize("language", languages().values(), ids=languages())


@each_language
def test_situations_are_well_formed(language):
    for situation in read_situations():
        best = situation.best(language)
        assert situation.mood in (None, *MOODS) and situation.gravity in (None, *Gravity._fields)
        assert len(set(best)) == 5, situation.name
        assert situation.reaction is None or (
            as_reaction(situation.reaction) and situation.reaction in (*best, *situation.also)
        )
        assert all(is_emoji(e) and e == qualified(e) for e in (*best, *situation.also))


@each_language
def test_every_situation_has_enough_phrases_and_no_line_is_there_twice(language):
    phrases = read_phrases(language)
    counts = Counter(phrase.situation for phrase in phrases)
    for situation in read_situations():
        needed = 80 if situation.gravity in GRAVE else 0 if situation.name == "code" else 40
        assert counts.pop(situation.name, 0) >= needed, situation.name
    assert not counts
    assert len({phrase.text for phrase in phrases}) == len(phrases)


@each_language
def test_the_word_lists_are_there_and_well_formed(language):
    kinds = {"loved", "harmless", "self_harm", "death", "grave", "all_clear", "identity"}
    assert sections_of(language.folder / "safety.txt").keys() - {"lookalikes"} == kinds
    assert language.moods.keys() == set(MOODS) and language.listed("laughter")
    for name in ("things.tsv", "festivals.tsv"):
        rows = table_of(language.folder / name)
        assert rows and [e for symbols, _ in rows for e in symbols.split() if not is_emoji(e)] == []
