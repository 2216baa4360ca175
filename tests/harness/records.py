"""Rows for tests that fill the store directly."""

from dataclasses import replace

from mojimate.storage import Ask, Feedback, Via, digest


def correction(person=1, text="so tired today", emoji="🦆", **changes):
    subject, label = digest(person, text), tuple(emoji.split())
    row = Feedback(
        person, subject, Via.CORRECTION, text, label, None, "tired", ("😩",), "negative", "v"
    )
    return replace(row, **changes)


def pick(ask, emoji="😩", person=1):
    return correction(person, ask.text, emoji, via=Via.BUTTON, subject=ask.subject)


def ask(message=1, text="so tired today", person=1, **changes):
    row = Ask(
        person,
        message,
        message,
        0,
        person,
        person,
        text,
        "en",
        "tired",
        "negative",
        ("😩",),
        (),
        "v",
    )
    return replace(row, **changes)
