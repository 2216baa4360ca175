"""A candidate that is worse is refused, and the active version stays."""

import pytest
from harness.slang import ENGLISH

from mojimate.classifiers import read
from mojimate.classifiers.feedback.learning import SharedRow, retrain
from mojimate.classifiers.feedback.learning.gate import PhraseScore, people_to_hold_out, refusal
from mojimate.classifiers.feedback.learning.phrases import Known, Phrases

GOOD = SharedRow(99, "see you at the dock", ("🦆",), admin=True)


@pytest.fixture
def mislabelled(phrases, monkeypatch):
    """The gate's only phrase: bad news to the phrasebook, and nothing of the kind to the model."""
    text = "the meeting is in room four, zorpy"
    sad = next(line.situation for line in phrases.tested if line.situation.gravity)
    sample = Phrases(phrases.known, [Known(read(text), frozenset(), sad)])
    monkeypatch.setattr(Phrases, "sample", lambda languages: sample)
    return text


@pytest.mark.parametrize(
    ("fitting", "moods", "lapses", "verdict"),
    [
        (79.3, 69.1, "a", None),
        (79.2, 90, "a", "worse_on_phrases"),
        (90, 69, "a", "worse_on_phrases"),
        (90, 90, "", None),
        (90, 90, "b", "tact"),
    ],
)
def test_a_point_may_go_but_no_new_lapse_may_come(fitting, moods, lapses, verdict):
    before = PhraseScore(80.3, 70.1, frozenset("a"))
    assert refusal(before, PhraseScore(fitting, moods, frozenset(lapses))) == verdict


def test_a_candidate_that_spoils_the_test_phrases_is_refused(versions, phrases):
    retrain([GOOD], versions)
    light = [line for line in phrases.tested if not line.situation.gravity]
    spoiling = [SharedRow(99, line.doc.text, ("🦆",), admin=True) for line in light[::15]]
    report = retrain([GOOD, *spoiling], versions)
    assert (report.promoted, report.refusal) == (False, "worse_on_phrases")
    assert report.after["phrases"] < report.before["phrases"] - 1
    assert [version.name for version in versions.all()] == ["v1"]


def test_a_candidate_that_laughs_at_bad_news_which_tact_misses_is_refused(versions, mislabelled):
    report = retrain([SharedRow(99, mislabelled, ("🤣",), admin=True)], versions)
    assert (report.refusal, versions.all()) == ("tact", [])
    assert report.after["tact_lapses"] == report.before["tact_lapses"] + 1


def crowd(label_of):
    return [
        SharedRow(person, f"{text} at gate {person}", (label_of(person),))
        for person in range(10)
        for text in ENGLISH.taught
    ]


def test_from_200_rows_on_people_are_held_out(versions):
    rows = crowd(lambda person: "🦆")
    assert people_to_hold_out(rows[1:]) == set()
    report = retrain(rows, versions)
    assert (report.promoted, report.before["held_out"]) == (True, 0)
    assert report.after["held_out"] > 80


def test_a_candidate_that_is_worse_for_people_it_has_not_seen_is_refused(shipped, versions):
    def content(row):
        first = shipped.suggest(row.text).emoji[0].emoji
        return SharedRow(row.person, row.text, (first,))

    rows = crowd(lambda person: "🦆")
    absent = people_to_hold_out(rows)
    report = retrain([content(one) if one.person in absent else one for one in rows], versions)
    assert (report.refusal, versions.all()) == ("worse_on_feedback", [])


def test_a_merry_term_that_would_cause_a_lapse_is_dropped_and_the_rest_promoted(
    shipped, versions, served, mislabelled
):
    merry = [SharedRow(person, text, ("🍿",)) for person, text in ENGLISH.by_five_people()]
    assert retrain([*merry, GOOD], versions).promoted
    assert served(GOOD.text).emoji[0].emoji == "🦆"
    assert served(mislabelled).emoji == shipped.suggest(mislabelled).emoji
