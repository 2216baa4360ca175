import random

import pytest

from mojimate.classifiers import Amount, Memory, Request, read
from mojimate.classifiers.safety.care import emoji_kinds
from mojimate.classifiers.text.emoji import emoji_in, family
from mojimate.classifiers.text.sentences import sentences

DAY = "Overslept and missed the bus. Grabbed a coffee. Now I'm at the beach with my dog!"
PIECES = [
    *[
        "I love pizza",
        "so tired",
        "今天好开心",
        "заказал пиццу",
        "عيد ميلاد سعيد",
        "ok",
        "😀",
        "3.5",
    ],
    *["https://a.example/x.y?z=1!", "`a. b`", "```\nx = 1.\ny\n```", "Dr. Who", "\n- ", "\n2) "],
    *[". ", "! ", "。", "？", "... ", " ", "\n", "\n\n", '." ', "\r\n"],
]


def test_each_sentence_gets_its_own(suggester):
    first, second, third = (
        suggester.decorate(DAY).replace("Grabbed", "|").replace("Now", "|").split("|")
    )
    assert set(emoji_in(first)) <= emoji_kinds()["upset"] and emoji_in(first)
    assert emoji_in(second) == ["☕"] and len(emoji_in(third)) == 1


def test_a_list_gets_an_emoji_at_the_start_of_each_item(suggester):
    lines = suggester.decorate(
        "Saturday:\n- pizza at noon\n- then bowling\n- home by 9"
    ).splitlines()
    assert lines[1:3] == ["- 🍕 pizza at noon", "- 🎳 then bowling"]
    assert emoji_in(lines[3][:5]) and lines[3].endswith(" home by 9")


@pytest.mark.parametrize(
    "text", ["See you at 5. Bring the form.", "I passed! 🎉", "", "https://a.example"]
)
def test_what_calls_for_none_or_has_its_own_is_left_alone(suggester, text):
    assert suggester.decorate(text) == text


def test_if_any_part_is_grave_the_whole_is_sober(suggester):
    added = emoji_in(
        suggester.decorate("We had pizza and laughed so much! Then grandma died. I got the job.")
    )
    assert added and set(added) <= emoji_kinds()["grave"] | emoji_kinds()["death"]


def test_fewer_and_more(suggester):
    request = Request(read(f"{DAY} The meeting is on Monday."))
    fewer, usual, more = (
        len(suggester.decoration(request, amount).insertions) for amount in Amount
    )
    assert 0 < fewer < usual < more


def test_a_limit_costs_emoji_and_never_text(suggester):
    counts = [
        len(suggester.decoration(Request(read(DAY)), limit=len(DAY) + n).insertions)
        for n in (0, 3, 99)
    ]
    assert counts == [0, 1, 3]


def test_a_ban_holds(suggester):
    request = Request(read(DAY), Memory(banned=frozenset("☕")))
    assert "☕" not in suggester.decoration(request).decorated


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Dr. Lee paid 3.5 at example.org. Nice!", ["Dr. Lee paid 3.5 at example.org.", "Nice!"]),
        ("好累。想吃火锅！", ["好累。", "想吃火锅！"]),
        ("Done! 🎉 Next one", ["Done! 🎉", "Next one"]),
    ],
)
def test_sentences(text, parts):
    assert [text[one.start : one.end] for one in sentences(text)] == parts


def test_taking_the_added_emoji_out_gives_back_any_text(suggester):
    chooser, added = random.Random(0), 0
    for _ in range(150):
        text = "".join(chooser.choices(PIECES, k=chooser.randrange(1, 10)))
        start = chooser.randrange(len(text))
        result = suggester.decoration(Request(read(text)), Amount.MORE, [(start, start + 6)])
        rest = result.decorated
        for at, insertion in result.insertions:
            assert rest[at:].startswith(insertion) and emoji_in(insertion) == [insertion.strip()]
            assert not start < at < min(start + 6, len(text))
            rest = rest[:at] + rest[at + len(insertion) :]
        assert rest == text
        assert all(result.decorated.count(piece) == text.count(piece) for piece in PIECES[8:11])
        families = [family(insertion.strip()) for _, insertion in result.insertions]
        assert len(set(families)) == len(families)
        added += len(families)
    assert added > 100


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (
            "Got up very early today, grabbed a coffee, and now we are eating pizza",
            "coffee ☕, and",
        ),
        ("今天早上起得特别早，路上买了一杯咖啡，现在我们在吃披萨", "咖啡☕，现在"),
    ],
)
def test_a_long_sentence_is_taken_clause_by_clause(suggester, text, part):
    assert part in suggester.decorate(text)


def test_a_glad_clause_gets_no_cheer_in_a_sad_sentence(suggester):
    text = "I was so happy that I had passed the exam, but it was a mistake and I failed"
    added = set(emoji_in(suggester.decorate(text)))
    assert added and added.isdisjoint(emoji_kinds()["merry"] | emoji_kinds()["glad"])
