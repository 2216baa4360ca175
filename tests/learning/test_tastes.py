"""Taps teach which of the fitting emoji people prefer."""

import pytest

from mojimate.classifiers import Request, read
from mojimate.classifiers.feedback.learning import SharedRow, phrases, retrain
from mojimate.classifiers.feedback.tastes import Taste
from mojimate.classifiers.languages import languages
from mojimate.classifiers.languages.phrasebook import read_phrases


def offered(suggestion):
    return [offer.emoji for offer in suggestion.emoji]


@pytest.fixture(scope="module")
def thanks(shipped):
    texts = [p.text for p in read_phrases(languages()["en"]) if p.situation == "thanks"][:120]
    answers = shipped.suggest_many(texts)
    return [one.text for one in answers if one.situation == "thanks" and offered(one)[0] == "🙏"]


def taps(texts, emoji="🫶", people=10):
    return [SharedRow(n % people, text, (emoji,), explicit=False) for n, text in enumerate(texts)]


def tastes(report):
    return [(one.label, one.state) for one in report.lessons if one.kind == "taste"]


def test_what_people_keep_tapping_comes_first_where_it_fits(
    shipped, versions, served, thanks, monkeypatch
):
    # Of fewer, one phrase alone is more than the gate lets a taste lose.
    monkeypatch.setattr(phrases, "TESTED", 300)
    monkeypatch.setattr(phrases.Phrases, "sample", phrases.Phrases.sample.__wrapped__)
    assert tastes(retrain(taps(thanks[:20]), versions)) == [("🫶", "live")]
    firsts = [offered(served(text))[0] for text in thanks[20:]]
    assert firsts.count("🫶") > 0.9 * len(firsts)
    for text in ("happy birthday", "my dad died last night", "good night", "谢谢"):
        assert offered(served(text)) == offered(shipped.suggest(text))


def test_a_taste_for_an_emoji_that_does_not_fit_waits_for_approval(versions, served, thanks):
    report = retrain(taps(thanks[:20], "🌵"), versions)
    assert tastes(report) == [("🌵", "held")]
    assert "🌵" not in offered(served("thanks a lot"))
    versions.set_decisions({lesson.id: True for lesson in report.lessons})
    assert offered(served("thanks a lot"))[0] == "🌵"


def test_a_minority_does_not_outvote_those_who_take_the_first_emoji(versions, served, thanks):
    retrain(taps(thanks[:8]) + taps(thanks[8:30], "🙏"), versions)
    assert offered(served("thanks a lot"))[0] == "🙏"


def test_one_busy_account_has_no_more_say_than_the_others(versions, served, thanks):
    busy = [SharedRow(666, text, ("🫶",)) for text in thanks[12:]]
    assert retrain(busy, versions).refusal == "nothing_to_learn"
    retrain(taps(thanks[:2], people=2) + taps(thanks[2:12], "🙏") + busy, versions)
    assert offered(served("thanks a lot"))[0] == "🙏"


def test_a_taste_goes_before_a_thing_only_if_people_passed_over_things(shipped, versions, served):
    def questions(*subjects):
        frames = ("where is the {}?", "is there a {}?", "which {} is it?")
        return [frame.format(subject) for subject in subjects for frame in frames]

    plain = taps(questions("rest", "other one", "difference", "reason"), "👀")
    things = taps(questions("bus", "laptop", "pizza", "guitar"), "👀")
    text = "where is the taxi?"
    assert shipped.suggest(text).emoji[0].source == "thing"
    assert tastes(retrain(plain, versions)) == [("👀", "live")]
    assert offered(served(text))[0] == "🚕"
    retrain(plain + things, versions)
    assert offered(served(text))[:2] == ["👀", "🚕"]


def test_a_flood_does_not_crowd_out_the_others_votes(versions, thanks, monkeypatch):
    monkeypatch.setattr("mojimate.classifiers.feedback.learning.tastes._MOST_VOTES", 30)
    flood = [SharedRow(666, text, ("🌹",)) for text in thanks[20:]]
    assert tastes(retrain(taps(thanks[:20]) + flood, versions)) == [("🫶", "live")]


@pytest.mark.parametrize(
    ("text", "laughs"), [("haha that's hilarious", True), ("I'm so sad", False), ("hello", False)]
)
def test_no_taste_brings_a_laugh_to_a_message_that_had_none(shipped, text, laughs):
    (found,) = shipped.find([Request(read(text))])
    taste = Taste("", "en", "😹", [], may_overturn=True, margin=0.1)
    assert (taste.lead(found, gain=1, caution=0) > 0) == laughs
