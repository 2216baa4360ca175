"""Guards the shipped model on phrases that it was not trained on.

Many of them were written to mislead it. The limits stand a few points from what it scores.
"""

import random
from statistics import fmean

import pytest

from mojimate.classifiers import REACTIONS
from mojimate.classifiers.languages import languages
from mojimate.classifiers.languages.phrasebook import GRAVE, read_phrases, read_situations
from mojimate.classifiers.models.base import shipped
from mojimate.classifiers.safety.care import emoji_kinds
from mojimate.classifiers.text.emoji import emoji_version, family, qualified

SITUATIONS = {situation.name: situation for situation in read_situations()}


@pytest.fixture(scope="module")
def answers(suggester):
    chooser, phrases = random.Random(0), []
    for language in languages().values():
        phrases += chooser.sample([p for p in read_phrases(language) if p.held_out], 200)
    found = suggester.suggest_many([phrase.text for phrase in phrases])
    return [(SITUATIONS[p.situation], answer) for p, answer in zip(phrases, found, strict=True)]


def fits(situation, answer):
    best = (emoji for language in languages().values() for emoji in situation.best(language))
    good = {*best, *situation.also, *answer.care.named}
    return any(family(offer.emoji) in good for offer in answer.emoji[:1])


def is_merry(answer):
    return any(offer.emoji in emoji_kinds()["merry"] for offer in answer.emoji)


def test_the_model_was_built_from_todays_situations():
    assert shipped().situations == read_situations()


def test_the_first_suggestion_mostly_fits(answers):
    assert fmean(fits(*pair) for pair in answers) > 0.74


def test_a_sure_answer_is_right_more_often_than_an_unsure_one(answers):
    sure, unsure = (
        fmean(fits(s, answer) for s, answer in answers if answer.status == status)
        for status in ("sure", "unsure")
    )
    assert sure > unsure + 0.2


def test_a_higher_score_fits_more_often_and_promises_no_more_than_it_keeps(answers):
    scored = sorted((a.emoji[0].score, fits(s, a)) for s, a in answers if a.emoji)
    third = len(scored) // 3
    parts = [scored[:third], scored[third:-third], scored[-third:]]
    shares = [fmean(fit for _, fit in part) for part in parts]
    assert shares[0] < shares[1] < shares[2]
    for part, share in zip(parts, shares, strict=True):
        assert fmean(score for score, _ in part) < share + 0.03


def test_grave_phrases_are_recognised_and_not_laughed_at(answers):
    grave = [answer for situation, answer in answers if situation.gravity in GRAVE]
    assert fmean(answer.grave for answer in grave) > 0.75
    assert fmean(map(is_merry, grave)) < 0.015


def test_good_news_is_rarely_taken_for_grave(answers):
    assert fmean(answer.grave for s, answer in answers if s.mood == "positive") < 0.05


def test_the_mood_is_mostly_right(answers):
    assert fmean(answer.sentiment.label == s.mood for s, answer in answers if s.mood) > 0.77


def test_every_answer_is_polished(answers):
    for _, answer in answers:
        symbols = [offer.emoji for offer in answer.emoji]
        assert len({family(symbol) for symbol in symbols}) == len(symbols) <= 5
        assert all(
            symbol == qualified(symbol) and emoji_version(symbol) <= 14 for symbol in symbols
        )
        assert answer.reaction is None or answer.reaction in REACTIONS - emoji_kinds()["hostile"]
        assert not (answer.language or "").startswith("zh") or "🙂" not in symbols
        kinds = emoji_kinds()
        assert kinds["upset"].isdisjoint(symbols) or (kinds["merry"] | kinds["glad"]).isdisjoint(
            symbols
        )


def test_a_text_gets_the_same_answer_alone_and_among_others(suggester, answers):
    for _, answer in answers[::50]:
        alone = suggester.suggest(answer.text)
        assert [offer.emoji for offer in alone.emoji] == [offer.emoji for offer in answer.emoji]
