"""A word that has ordinary uses is learned in the sense that was taught."""

import pytest

from mojimate.classifiers import Suggester, Versions, read
from mojimate.classifiers.feedback.learned import Learned
from mojimate.classifiers.feedback.learning import SharedRow, retrain
from mojimate.classifiers.feedback.senses import use_of

TAUGHT = [
    "we are cooked",
    "bro is cooked",
    "deadline is tomorrow, I am cooked",
    "my brain is cooked",
    "forgot the slides, I'm so cooked",
    "our team is cooked this season",
    "he missed the bus again, he's cooked",
    "no wifi all week, totally cooked",
]
SLANG = ["he's absolutely cooked", "with this wifi we're cooked", "yeah I'm cooked"]
ORDINARY = [
    "I cooked dinner for mom",
    "she cooked pasta last night",
    "home cooked meals are the best",
]


@pytest.fixture(scope="module")
def cooked(tmp_path_factory):
    versions = Versions(tmp_path_factory.mktemp("cooked"))
    rows = [SharedRow(n % 4, text, ("💀",), "negative") for n, text in enumerate(TAUGHT)]
    lessons = retrain(rows, versions).lessons
    assert [(one.cue, one.label) for one in lessons] == [("cooked", "💀"), ("cooked", "negative")]
    versions.set_decisions({lesson.id: True for lesson in lessons})
    return versions


def test_the_taught_sense_gets_the_label_and_the_ordinary_one_is_left_alone(shipped, cooked):
    learned = Suggester.load(versions=cooked)
    for answer in learned.suggest_many(SLANG):
        assert (answer.emoji[0].emoji, answer.sentiment.label) == ("💀", "negative"), answer.text
    for text in ORDINARY:
        assert learned.suggest(text).as_json() == shipped.suggest(text).as_json()


@pytest.mark.parametrize("head", ["svm", "forest", "mlp"])
def test_each_head_says_yes_to_the_slang_and_no_to_dinner(shipped, cooked, head):
    senses = Learned.load(cooked.folder / "v1", shipped.version).senses.values()
    assert len(senses) == 2
    for text, is_slang in ((SLANG[0], True), (ORDINARY[0], False)):
        doc = read(text)
        for sense in senses:
            use = use_of("cooked", doc, shipped.reader, sense.literal)
            assert (sense.votes(use)[head] > 0.5) == is_slang


@pytest.mark.parametrize("first", [0, 3])
def test_three_sentences_teach_the_sense_and_not_the_shape(versions, served, first):
    rows = [SharedRow(n, text, ("💀",), admin=True) for n, text in enumerate(TAUGHT[first:][:3])]
    retrain(rows, versions)
    unseen = [*SLANG, *TAUGHT[:first], *TAUGHT[first + 3 :]]
    assert [served(text).emoji[0].emoji for text in unseen].count("💀") >= 2  # it leans to "no"
    for text in ("the rice is cooked", "the chicken is cooked", "dinner is cooked", *ORDINARY):
        assert "💀" not in [offer.emoji for offer in served(text).emoji], text
