import pytest

from mojimate.classifiers import MOODS, as_reaction
from mojimate.classifiers.languages.phrasebook import LANGUAGES, read_phrases, read_situations
from mojimate.classifiers.safety.care import Gravity
from mojimate.classifiers.text.emoji import is_emoji, qualified


def test_situations_are_well_formed():
    for situation in read_situations():
        assert situation.mood in (None, *MOODS) and situation.gravity in (None, *Gravity._fields)
        assert all(len(set(emoji)) == 5 for emoji in situation.emoji.values()), situation.name
        assert situation.reaction is None or (
            as_reaction(situation.reaction)
            and situation.reaction in (*situation.emoji["en"], *situation.also)
        )
        for symbol in (*situation.emoji["en"], *situation.emoji["zh"], *situation.also):
            assert is_emoji(symbol) and symbol == qualified(symbol), situation.name


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_situation_has_phrases_and_no_line_is_there_twice(language):
    phrases = read_phrases(language)
    assert {phrase.situation for phrase in phrases} == {s.name for s in read_situations()}
    assert len({phrase.text for phrase in phrases}) == len(phrases)
