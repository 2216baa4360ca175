"""What the store promises, on SQLite and on PostgreSQL alike."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from harness.records import ask, correction, pick

from mojimate.storage import (
    Chore,
    Group,
    Mode,
    Person,
    Store,
    VersionUse,
    Via,
    Way,
    WeekUse,
    now,
    week_of,
)
from mojimate.storage import feedback as feedback_module
from mojimate.storage import store as store_module

BIG = 2**52 - 1


def test_a_correction_is_one_row_that_outlives_the_connection(store, location):
    given = correction(
        BIG, "累死了 '); DROP TABLE mojimate_feedback; -- 👩🏽‍💻", "😭 🏳️‍🌈", mood="negative"
    )
    stored = store.feedback.add(given)
    with Store(location) as again:
        assert again.feedback.of(BIG) == [stored] == [replace(given, id=stored.id)]


def test_the_same_correction_from_many_threads_is_stored_once(store):
    with ThreadPoolExecutor(4) as pool:
        ids = {row.id for row in pool.map(store.feedback.add, [correction()] * 12)}
    assert [row.id for row in store.feedback.of(1)] == list(ids)


def test_a_later_correction_replaces_an_earlier_one_and_undo_brings_that_back(store):
    first = store.feedback.add(correction(emoji="🦆"))
    second = store.feedback.add(correction(emoji="🐸"))
    assert store.feedback.of(1) == [second]
    assert store.feedback.undo(1, first.id) is None
    assert store.feedback.undo(1, second.id) == second
    assert store.feedback.undo(1, second.id) is None
    assert store.feedback.of(1) == [first]
    assert store.feedback.undo(1) == first
    assert store.feedback.of(1) == []


def test_a_mood_joins_the_emoji_given_before(store):
    store.feedback.add(correction(emoji="🦆"))
    row = store.feedback.add(correction(emoji="", mood="positive"))
    assert store.people.recall(1, row.subject)[1] == (("🦆",), "positive")


def test_nobody_undoes_anothers_row_and_an_undone_id_is_never_used_again(store):
    row = store.feedback.add(correction())
    assert store.feedback.undo(2, row.id) is None
    store.feedback.undo(1, row.id)
    assert store.feedback.add(correction(text="another")).id != row.id


def test_habits_follow_picks_and_their_undoing(store):
    rows = [store.feedback.add(pick(ask(number), "😭")) for number in range(3)]
    store.feedback.undo(1, rows[0].id)
    assert store.people.recall(1)[0].habits == {"tired": {"😭": 2}}
    assert store.people.recall(2) == (Person(2), ((), None))


def test_a_pick_has_its_text_exactly_while_its_author_shares(store):
    asked = ask()
    store.asks.add(asked)
    assert store.feedback.add(pick(asked)).text is None
    store.people.set_consent(1, True)
    assert [row.text for row in store.feedback.shared()] == [asked.text]
    store.people.set_consent(1, False)
    assert [row.text for row in store.feedback.of(1)] == [None]
    assert list(store.chores.due(Chore.WITHDRAW).values()) == [1]


def test_only_consented_rows_with_text_are_shared(store, monkeypatch):
    monkeypatch.setattr(feedback_module, "READ_BATCH", 2)
    texts = [f"text {number}" for number in range(5)]
    for text in texts:
        store.feedback.add(correction(1, text))
    store.feedback.add(replace(correction(1, "forwarded"), text=None))
    store.feedback.add(correction(2))
    store.feedback.add(correction(3))
    store.people.set_consent(1, True)
    store.people.set_consent(3, False)
    assert [row.text for row in store.feedback.shared()] == texts
    assert (store.feedback.count_shared(), store.feedback.count_waiting()) == (5, 2)


def test_forgetting_takes_one_person_and_notes_what_is_left_to_do(store):
    for person in (1, 2):
        store.asks.add(ask(person=person))
        store.feedback.add(correction(person))
        store.people.set_consent(person, True)
    store.people.forget(1)
    store.database.scrub()
    assert (store.feedback.of(1), store.asks.of(1)) == ([], [])
    assert store.people.recall(1)[0] == Person(1)
    assert len(store.feedback.of(2)) == len(store.asks.of(2)) == 1
    assert list(store.chores.due(Chore.WITHDRAW).values()) == [1]
    store.chores.finish(store.chores.due(Chore.SCRUB))
    assert store.chores.due(Chore.SCRUB) == {}


def test_one_setting_leaves_the_others_alone(store):
    store.people.change(BIG, skin_tone=3)
    store.people.change(BIG, language="zh-Hant")
    assert store.people.recall(BIG)[0] == Person(BIG, skin_tone=3, language="zh-Hant")


@pytest.mark.parametrize("who", [{"author": 2}, {"author": None}, {"asker": None}])
def test_only_an_askers_own_text_is_written(store, who):
    store.asks.add(ask(**who))
    stored = store.asks.latest(1)
    assert (stored.text, stored.author, stored.emoji) == (None, None, ("😩",))


def test_asks_are_found_by_message_reply_source_and_topic(store):
    first, second = ask(5, chat=-BIG, thread=7, source=2), ask(8, chat=-BIG)
    for one in (first, second):
        store.asks.add(one)
    store.asks.set_reply(first, 6)
    first = replace(first, reply=6)
    assert store.asks.latest(-BIG, reply=6) == store.asks.latest(-BIG, source=2, asker=1) == first
    assert [store.asks.latest(-BIG, thread=thread) for thread in (7, 0, 9)] == [first, second, None]
    assert store.asks.latest(-BIG, thread=0, asker=2) is None


def test_a_receipt_can_be_stored_twice(store):
    assert -(2**63) not in store.receipts
    for _ in range(2):
        store.receipts.add(-(2**63))
    assert -(2**63) in store.receipts


def test_undo_steps_back_through_every_replaced_row_and_spares_a_newer_pick(store):
    store.people.set_consent(1, True)
    asked = ask()
    tap = store.feedback.add(pick(asked))
    fixes = [
        store.feedback.add(correction(emoji=one), instead_of=asked.subject) for one in "🦆🐸🐙"
    ]
    newer = store.feedback.add(pick(asked, "😴"))
    assert len(list(store.feedback.shared(replaced=True))) == 5
    for row in reversed(fixes):
        assert store.feedback.undo(1, row.id) == row
    assert store.feedback.of(1) == [newer]
    store.feedback.undo(1)
    assert store.feedback.of(1, replaced=True) == [tap]
    assert set(store.chores.due(Chore.WITHDRAW).values()) == {1}


def test_asks_expire_after_48_hours(store, monkeypatch):
    monkeypatch.setattr(store_module, "EXPIRY_BATCH", 2)
    for number in range(5):
        store.asks.add(ask(number, created=now() - timedelta(hours=48, seconds=1)))
    store.asks.add(ask(9, created=now() - timedelta(hours=47)))
    assert store.asks.latest(1, message=0) is None
    store.expire()
    assert [one.message for one in store.asks.of(1)] == [9]


def test_a_group_moves_with_all_that_it_was_taught(store):
    taught = Group(-5, Mode.REACT, 30, {"上线": "🚀"}, ("🙂",))
    store.groups.change(-5, lambda group: taught)
    for _ in range(2):
        store.groups.move(-5, -BIG)
    assert (store.groups.get(-BIG), store.groups.get(-5)) == (replace(taught, id=-BIG), Group(-5))


def test_statistics_count_each_version(store):
    asked = [ask(number) for number in range(4)]
    for one in asked:
        store.statistics.count(Way.PRIVATE, "v", one.message % 2)
    store.statistics.count(Way.REACTION, "v", None)
    for person in (1, 2):
        store.feedback.add(pick(asked[0], person=person))
        store.feedback.add(correction(person, mood="positive"))
    stats = store.statistics.summary()
    assert stats.versions == [VersionUse("v", shown=4, taken=1, corrected=2)]
    shown = {Way.PRIVATE: 4, Way.REACTION: 1}
    assert stats.weeks == [WeekUse(week_of(now().date()), 2, shown, taken=1, corrected=2)]
    assert stats.corrections == [("😩", "🦆", 2), ("negative", "positive", 2)]
    assert not store.statistics.has_inline_picks()
    store.feedback.add(correction(3, via=Via.INLINE))
    assert store.statistics.has_inline_picks()


def test_a_removed_groups_data_goes_after_30_days_and_moods_after_90(store):
    today = now().date()
    for chat, away in ((-1, 31), (-2, 29), (-3, None)):
        removed = away and now() - timedelta(days=away)
        store.groups.change(chat, lambda group, at=removed: Group(group.id, Mode.REACT, removed=at))
        for back in (89, 90):
            store.moods.count(chat, today - timedelta(days=back), "positive", "🎉", people=5)
    store.expire()
    assert [store.groups.get(chat).mode for chat in (-1, -2, -3)] == ["off", "react", "react"]
    days = [len(store.moods.since(chat, today - timedelta(days=99))) for chat in (-1, -2, -3)]
    assert days == [0, 1, 1]


def test_of_an_earlier_week_only_the_number_of_people_is_left(store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("mojimate.storage.statistics.now", lambda: now() - timedelta(weeks=1))
        store.statistics.count(Way.INLINE, "v", 1)
    for person in (1, 2):
        store.statistics.count(Way.INLINE, "v", person)
    store.expire()
    store.people.forget(2)
    assert [store.statistics.weeks_of(person) for person in (1, 2)] == [[week_of(now().date())], []]
    assert [use.people for use in store.statistics.summary().weeks] == [2, 1]
