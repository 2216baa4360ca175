"""Which lessons wait for an admin, and what an admin's decisions do."""

import json
import shutil
from pathlib import Path

import pytest
from harness import mojimate
from harness.records import correction
from harness.slang import CHINESE, ENGLISH

from mojimate.bot import Settings
from mojimate.bot.data_folder import open_store
from mojimate.bot.maintenance.lessons import Lessons
from mojimate.bot.maintenance.retraining import retrain_now
from mojimate.bot.maintenance.withdrawals import unlearn_outdated
from mojimate.classifiers import MojimateError
from mojimate.classifiers.feedback.learning import SharedRow, retrain

FRAMES = ["have you seen _ lately", "that must be _ again", "look, it is _ over there"]
CHINESE_FRAMES = ["今天又看到_了", "_在楼下", "刚才说起_的事"]


def sentences(word):
    return [frame.replace("_", word) for frame in (FRAMES if word.isascii() else CHINESE_FRAMES)]


def by_three(texts, label, **facts):
    return [SharedRow(person, text, (label,), **facts) for person, text in enumerate(texts)]


def offered(suggestion):
    return [offer.emoji for offer in suggestion.emoji]


@pytest.mark.parametrize(
    ("word", "label", "concern"),
    [
        ("zorblat", "🦆", None),
        (CHINESE.word, "🌵", None),
        ("啵啵鱼", "🌵", None),  # the model knows each piece, and takes them for kisses
        ("zorblat", "🐒", "demeaning"),
        ("zorblat", "🐷", "demeaning"),
        ("zorblat", "🤮", "demeaning"),
        ("zorblat", "🇫🇷", "demeaning"),
        ("Zorblat", "🦆", "name"),
        ("priya", "🦆", "name"),
        ("kevin", "🦆", "name"),
        ("nigeria", "🌵", "name"),
        ("muhammad", "🌵", "name"),
        ("mormons", "🌵", "name"),
        ("张伟", "🌵", "name"),
        ("河南人", "🌵", "name"),
        ("pizza", "🌵", "overturns"),
        ("晚安啦亲", "🌵", "overturns"),
    ],
)
def test_a_term_from_ordinary_accounts_is_held_if_it_can_hurt(
    versions, served, word, label, concern
):
    (lesson,) = retrain(by_three(sentences(word), label), versions).lessons
    assert (lesson.cue, lesson.people, lesson.concern) == (word.lower(), 3, concern)
    assert (label in offered(served(f"{word} ok"))) == (concern is None)


@pytest.mark.parametrize(
    ("label", "mood", "concern"),
    [("🤮", None, "demeaning"), ("🌵", None, "overturns"), (None, "negative", "overturns")],
)
def test_three_accounts_cannot_spoil_good_morning(shipped, versions, served, label, mood, concern):
    rows = [SharedRow(n, "good morning", (label,) if label else (), mood) for n in range(3)]
    assert [lesson.concern for lesson in retrain(rows, versions).lessons] == [concern]
    assert served("Good morning!").as_json() == shipped.suggest("Good morning!").as_json()


def test_nor_through_a_close_message_with_a_made_up_word(versions, served):
    retrain(by_three(["good morning to you all zorblat"] * 3, "🌵"), versions)
    assert offered(served("good morning to you all zorblat"))[0] == "🌵"
    assert "🌵" not in offered(served("good morning to you all"))


def test_an_admin_needs_no_approval_but_one_row_of_theirs_vouches_for_no_term(versions, served):
    texts = sentences("zorblat")
    retrain([*by_three(texts, "🐒"), SharedRow(99, "zorblat time", ("🐒",), admin=True)], versions)
    assert offered(served("zorblat time"))[0] == "🐒"
    assert "🐒" not in offered(served("zorblat ok"))
    retrain(by_three(texts, "🐒", admin=True), versions)
    assert offered(served("zorblat ok"))[0] == "🐒"


def test_a_decision_about_a_term_covers_the_messages_that_taught_it(versions, served):
    texts = sentences("zorblat")
    rows = [row for text in texts for row in by_three([text] * 3, "🦆")]
    (lesson,) = retrain(rows, versions).lessons
    versions.set_decisions({lesson.id: False})
    assert "🦆" not in offered(served(texts[0]))


@pytest.fixture
def store():
    """Three people have taught a harmless word, and three others an ape."""
    with open_store(Settings.load()) as store:
        taught = [*ENGLISH.taught[:3], *sentences("zorblat")]
        for person, (text, label) in enumerate(zip(taught, "🦆🦆🦆🐒🐒🐒", strict=True), 7001):
            store.people.set_consent(person, True)
            store.feedback.add(correction(person, text, label))
        yield store


def learn(**options):
    return retrain_now(Settings.load(), lambda stage: None, **options)


@pytest.fixture
def lessons(store, versions):
    assert len(learn().lessons) == 2
    return Lessons(store, versions)


def test_decisions_act_at_once_and_outlast_a_retrain_a_rollback_and_an_upgrade(
    lessons, store, versions, served, shipped
):
    def is_obeyed():
        return ["🐒" in offered(served("zorblat ok")), "🦆" not in offered(served("so zorpy"))]

    held, live = lessons.all()
    assert (lessons.examples(held), lessons.authors(held)) == (sentences("zorblat"), [[4, 5, 6]])
    assert is_obeyed() == [False, False]
    lessons.approve(held.id)
    lessons.reject(live.id)
    assert is_obeyed() == [True, True]
    outcome = learn()
    assert (outcome.version, outcome.lessons, is_obeyed()) == ("v2", [], [True, True])
    versions.rollback()
    assert is_obeyed() == [True, True]
    manifest = versions.folder / "v1" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"base": "an older one"}))
    unlearn_outdated(versions, store, shipped)
    assert (learn(rebuild=True).rebuilt, is_obeyed()) == ("v1", [True, True])
    shutil.rmtree(versions.folder)
    assert ({one.state for one in learn().lessons}, is_obeyed()) == (
        {"live", "rejected"},
        [True, True],
    )


def test_a_version_that_recorded_no_lessons_gets_the_check_when_it_is_rebuilt(
    store, versions, served, shipped
):
    versions.promote({"rows": 3, "figures": {}, "people": [7004, 7005, 7006], "base": "old"}, {})
    unlearn_outdated(versions, store, shipped)
    assert [(one.cue, one.state) for one in learn(rebuild=True).lessons] == [("zorblat", "held")]
    assert "🐒" not in offered(served("zorblat ok"))


def test_a_decision_keeps_no_text_of_those_who_have_gone(lessons, store, on_disk):
    lessons.reject(lessons.all()[0].id)
    for person in (7004, 7005, 7006):
        store.people.forget(person)
    learn(rebuild=True)
    store.database.scrub()
    assert [lesson.cue for lesson in lessons.all()] == ["zorpy"]
    assert not on_disk("zorblat")


def test_a_block_acts_at_once_and_outlasts_forget_and_numbers_stay(lessons, store, served):
    lessons.block(2)
    assert "🦆" not in offered(served("so zorpy"))
    for person in (7001, 7002):
        store.people.forget(person)
    for person, text in zip((7001, 7002), ENGLISH.taught, strict=False):
        store.people.set_consent(person, True)
        store.feedback.add(correction(person, text))
    learn()
    assert [lesson.cue for lesson in lessons.all()] == ["zorblat"]
    with pytest.raises(MojimateError, match="has the number 1"):
        lessons.block(1)
    assert lessons.authors(*lessons.all()) == [[4, 5, 6]]
    lessons.unblock(2)
    assert [lesson.cue for lesson in learn().lessons] == ["zorpy"]


def test_the_command_line_from_a_dry_run_to_a_block(store, versions, served, data_dir):
    def listed():
        lines = map(json.loads, mojimate("lessons", "--json").stdout.splitlines())
        return {line["cue"]: line for line in lines}

    preview = mojimate("retrain", "--dry-run").stdout
    assert all(part in preview for part in ("nothing has changed", "can demean", "→", "%"))
    assert "Done" not in preview
    assert not Path(data_dir, "models").exists()
    (ape,) = [line.split()[0] for line in preview.splitlines() if "zorblat" in line]
    assert mojimate("lessons", "reject", ape).returncode == 0
    learn()
    found = listed()
    assert [(one["label"], one["people"], one["state"]) for one in found.values()] == [
        ("🦆", 3, "live"),
        ("🐒", 3, "rejected"),
    ]
    assert sentences("zorblat")[0] in mojimate("lessons", "show", ape).stdout
    exported = map(json.loads, mojimate("feedback", "export").stdout.splitlines())
    assert [r["person"] for r in exported if "zorpy" in r["text"]] == found["zorpy"]["authors"]
    assert "rebuilt v1" in mojimate("feedback", "block", "1").stdout
    assert list(listed()) == ["zorblat"]
    for *command, named in [("lessons", "approve", ape[:-1]), ("feedback", "unblock", "17")]:
        result = mojimate(*command, named)
        assert (result.returncode, named in result.stderr) == (1, True)
