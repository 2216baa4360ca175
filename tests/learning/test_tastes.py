"""Taps teach which of the fitting emoji people prefer."""

import pytest

from mojimate.classifiers import read
from mojimate.classifiers.feedback.learning import Lesson, retrain
from mojimate.classifiers.feedback.tastes import Choice, Tastes
from mojimate.classifiers.languages.phrasebook import read_phrases


def offered(suggestion):
    return [offer.emoji for offer in suggestion.emoji]


@pytest.fixture(scope="module")
def runner_up(shipped):
    """An emoji, and tired messages to which the shipped model gives it only as the second."""
    texts = [phrase.text for phrase in read_phrases("en") if phrase.situation == "tired"][:300]
    by_second = {}
    for found, answer in zip(
        shipped.find([*map(read, texts)]), shipped.suggest_many(texts), strict=True
    ):
        if not found.things and Choice.of(found).places.get(second := offered(answer)[1]) == 1:
            by_second.setdefault(second, []).append(answer.text)
    return max(by_second.items(), key=lambda item: len(item[1]))


def taps(runner_up, people):
    emoji, texts = runner_up
    return [Lesson(n % people, text, (emoji,), explicit=False) for n, text in enumerate(texts[:30])]


def test_what_people_keep_tapping_comes_first_where_it_fits(shipped, versions, served, runner_up):
    emoji, texts = runner_up
    assert retrain(taps(runner_up, people=10), versions).promoted
    assert {offered(served(text))[0] for text in texts[30:]} == {emoji}
    for text in ("happy birthday", "my dad died last night", "累死了"):
        assert offered(served(text)) == offered(shipped.suggest(text))


def test_one_busy_account_has_no_more_say_than_the_others(versions, served, runner_up):
    emoji, texts = runner_up
    busy = [Lesson(666, text, (emoji,)) for text in texts[2:]]
    assert retrain(busy, versions).refusal == "nothing_to_learn"
    retrain(taps(runner_up, people=2)[:2] + busy, versions)
    assert offered(served(f"{texts[0]} again"))[0] != emoji


def test_no_taste_brings_a_laugh_to_a_message_that_had_none(shipped):
    texts = [phrase.text for phrase in read_phrases("en")[::60]]
    laughing = Tastes({"en 😂": 1000.0})
    moved = 0
    for found, answer in zip(
        shipped.find([*map(read, texts)]), shipped.suggest_many(texts), strict=True
    ):
        before = found.feeling.candidates[0]
        laughing.reorder(found)
        if found.feeling.candidates[0] != before:
            moved += 1
            assert "😂" in offered(answer)
    assert moved
