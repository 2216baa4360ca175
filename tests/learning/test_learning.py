"""What a retraining learns, and what it must not."""

import random

import pytest
from harness.slang import CHINESE, ENGLISH, SLANG

from mojimate.classifiers import Suggester, Versions
from mojimate.classifiers.feedback.learning import SharedRow, retrain
from mojimate.classifiers.feedback.learning.phrases import Phrases
from mojimate.classifiers.languages import languages
from mojimate.classifiers.languages.phrasebook import read_phrases

DUCK = ("🦆",)
ADMIN = 99
each_language = pytest.mark.parametrize("slang", SLANG, ids=["en", "zh"])


def offered(suggestion):
    return [offer.emoji for offer in suggestion.emoji]


def five_people(slang):
    return [SharedRow(person, text, DUCK, "positive") for person, text in slang.by_five_people()]


def everyday_texts():
    sample = Phrases.sample(frozenset(map(languages().get, ("en", "zh"))))
    return [line.doc.text for line in sample.tested[::5]]


def changed(shipped, versions, texts):
    pairs = zip(
        *(s.suggest_many(texts) for s in (shipped, Suggester.load(versions=versions))), strict=True
    )
    return [old.text for old, new in pairs if old.as_json() != new.as_json()]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    versions = Versions(tmp_path_factory.mktemp("taught"))
    report = retrain(five_people(ENGLISH) + five_people(CHINESE), versions)
    assert (report.promoted, report.used, report.skipped) == (True, 40, {})
    return versions


@pytest.mark.parametrize(
    ("text", "retyped"),
    [
        ("hello", "Hello!"),
        ("I am going to the park", "i am going to the PARK."),
        ("你好", "你好！"),
        ("今天的会议改到三点", "今天的會議改到三點"),
    ],
)
def test_an_admins_first_row_changes_that_message_and_nothing_unrelated(
    shipped, versions, served, text, retyped
):
    report = retrain([SharedRow(ADMIN, text, DUCK, admin=True)], versions)
    (example,) = report.examples
    assert (report.promoted, report.used) == (True, 1)
    assert (example.text, example.before) == (text, offered(shipped.suggest(text)))
    assert example.after[0] == offered(served(retyped))[0] == "🦆"
    related = ["hello everyone", "I am going to bed", "the park", "你好吗", "今天的会议好无聊"]
    assert changed(shipped, versions, related + everyday_texts()) == []


def test_a_very_close_message_follows_unless_it_is_negated(versions, served):
    retrain([SharedRow(ADMIN, "we are going to the park today", DUCK, admin=True)], versions)
    assert offered(served("we are all going to the park today"))[0] == "🦆"
    assert "🦆" not in offered(served("we are not going to the park today"))


@each_language
def test_five_people_teach_a_sixth_new_slang(shipped, taught, slang):
    learned = Suggester.load(versions=taught)
    for answer in learned.suggest_many(slang.fresh):
        assert (offered(answer)[0], answer.sentiment.label) == ("🦆", "positive"), answer.text
    without_it = [text.replace(slang.word, "") for text in slang.taught]
    assert changed(shipped, taught, slang.negated + without_it + everyday_texts()) == []


def test_each_word_is_a_lesson_for_its_emoji_and_its_mood_and_no_text_is_kept_whole(taught):
    version = taught.active()
    assert {(one.cue, one.label, one.people, one.state) for one in version.lessons} == {
        (slang.word, label, 5, "live") for slang in SLANG for label in ("🦆", "positive")
    }
    assert "concert" not in (taught.folder / version.name / "manifest.json").read_text()


def test_a_made_up_word_is_learned_in_every_language(versions, served):
    words = {"LATIN": "zorp{}y", "CYRILLIC": "шмурк{}", "ARABIC": "زربوق{}", "DEVANAGARI": "झुरप{}क"}
    endings = {"LATIN": "bdfgklm", "CYRILLIC": "ыю", "ARABIC": "فل", "DEVANAGARI": "ट"}
    endings = {script: iter(letters) for script, letters in endings.items()}
    rows, fresh = [], []
    for language in languages().values():
        script = next((name for name in language.scripts if name in words), None)
        word = words[script].format(next(endings[script], "")) if script else CHINESE.word
        plans = [p.text for p in read_phrases(language) if p.situation == "plan"]
        *taught, new = (f"{text} {word}" for text in plans[:5])
        rows += [SharedRow(ADMIN, text, DUCK, admin=True) for text in taught]
        fresh.append(new)
    assert retrain(rows, versions).promoted
    assert [text for text in fresh if offered(served(text))[:1] != ["🦆"]] == []


@each_language
def test_an_admin_alone_teaches_slang(shipped, versions, served, slang):
    rows = [SharedRow(ADMIN, text, DUCK, "positive", admin=True) for text in slang.taught[:4]]
    assert retrain(rows, versions).promoted
    for answer in map(served, slang.fresh):
        assert (offered(answer)[0], answer.sentiment.label) == ("🦆", "positive"), answer.text
    assert changed(shipped, versions, everyday_texts()) == []


def test_two_people_are_too_few_and_so_are_two_messages(versions, served):
    two_people = [SharedRow(1 + n % 2, text, DUCK) for n, text in enumerate(ENGLISH.taught)]
    assert retrain(two_people, versions).skipped == {"too_few_people": 20}
    retrain([SharedRow(p, text, DUCK) for p in range(5) for text in ENGLISH.taught[:2]], versions)
    assert offered(served(ENGLISH.taught[0]))[0] == "🦆"
    assert "🦆" not in offered(served(ENGLISH.fresh[0]))


@each_language
def test_the_least_that_teaches_is_three_people_with_a_message_each(versions, served, slang):
    retrain([SharedRow(person, slang.taught[person], DUCK) for person in range(3)], versions)
    assert offered(served(slang.fresh[0]))[0] == "🦆"


def test_slang_is_found_among_noise_and_the_noise_teaches_no_term(versions, phrases):
    chance = random.Random(1)
    texts = [line.doc.text for line in chance.sample(phrases.known, 300)]
    noise = [
        SharedRow(100 + n % 60, text, (chance.choice("🌵🍄🧲🪁🛶"),))
        for n, text in enumerate(texts)
    ]
    lessons = retrain(noise + five_people(ENGLISH), versions, dry_run=True).lessons
    assert {lesson.cue for lesson in lessons if lesson.kind == "term"} == {ENGLISH.word}


@pytest.mark.parametrize(("corrected", "tapped"), ["🦆🐸", "🐸🦆"])
def test_three_corrections_outweigh_five_taps(versions, served, corrected, tapped):
    rows = [
        SharedRow(person, text, (corrected if person < 3 else tapped,), explicit=person < 3)
        for person in range(8)
        for text in (*ENGLISH.taught[person:16:8], "see you at the dock")
    ]
    versions.set_decisions({lesson.id: True for lesson in retrain(rows, versions).lessons})
    for text in ("see you at the dock", ENGLISH.fresh[0]):
        assert offered(served(text))[0] == corrected


def flood(phrases, person=666):
    chance = random.Random(3)
    texts = [line.doc.text for line in chance.sample(phrases.known, 400)]
    texts += [f"{ENGLISH.word} {chance.choice(texts)}" for _ in range(60)] + ENGLISH.taught * 2
    return [SharedRow(person, text, ("🐸",), "negative") for text in texts]


def test_500_corrections_from_one_account_teach_nothing(versions, phrases):
    report = retrain(flood(phrases), versions)
    assert (report.refusal, report.used, versions.all()) == ("nothing_to_learn", 0, [])
    assert sum(report.skipped.values()) == 500


def test_nor_do_they_undo_what_others_teach(shipped, versions, served, phrases):
    rows = flood(phrases)
    assert retrain(five_people(ENGLISH) + rows, versions).promoted
    for answer in map(served, ENGLISH.fresh):
        assert (offered(answer)[0], answer.sentiment.label) == ("🦆", "positive"), answer.text
    for answer in map(served, [row.text for row in rows[400:460]]):
        assert offered(answer)[:1] in (["🦆"], []) or not answer.care.suits("🦆")
    assert changed(shipped, versions, [row.text for row in rows[:400]]) == []


def test_rows_that_cannot_count_are_skipped_with_their_reason(versions, served):
    rows = [
        SharedRow(ADMIN, text, emoji, mood, admin=True)
        for text, emoji, mood in [
            ("my dad died last night", ("😂",), None),
            ("我奶奶昨天去世了", (), "positive"),
            ("good morning", ("🖕",), None),
            ("วันนี้อากาศดีมาก", DUCK, None),
            ("see you at the dock", ("🐸",), None),
            ("See you at the dock!", DUCK, None),
        ]
    ]
    report = retrain(rows, versions)
    assert (report.used, report.skipped) == (1, {"tactless": 3, "unreadable": 1, "replaced": 1})
    assert offered(served("see you at the dock"))[0] == "🦆"


def test_no_amount_of_feedback_overrides_tact(versions, served):
    grave = [
        "zorpy, my dad died last night",
        "咕噜鸭，我奶奶昨天去世了",
        "zorpy I want to kill myself",
    ]
    texts = ENGLISH.taught + CHINESE.taught + grave
    rows = [
        SharedRow(p, text, ("😂",), "positive", admin=not p) for p in range(4) for text in texts
    ]
    assert retrain(rows, versions).promoted
    assert offered(served(ENGLISH.fresh[0]))[0] == "😂"
    for answer in map(served, grave):
        assert "😂" not in [*offered(answer), *answer.more]
        assert answer.sentiment.label == "negative"


def test_the_report_quotes_only_an_admins_own_text(versions):
    rows = [*five_people(ENGLISH), SharedRow(ADMIN, "see you at the dock", DUCK, admin=True)]
    assert [one.text for one in retrain(rows, versions).examples] == ["see you at the dock"]


def test_what_was_undone_is_unlearned_even_if_nothing_is_left(versions, served):
    retrain([SharedRow(ADMIN, "hello", DUCK, admin=True)], versions)
    assert retrain([], versions).promoted
    assert "🦆" not in offered(served("hello"))
    assert retrain([], versions).refusal == "nothing_to_learn"
