"""``/lessons``: the admin reads what was learned, one lesson a page, and decides."""

import asyncio
from enum import IntEnum

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from ...classifiers.feedback.lessons import Lesson
from ..conversation.keyboards import Action, button, keyboard
from ..conversation.reports import describe_lesson
from ..conversation.turn import Turn
from ..unicode import clip

MAX_EXAMPLE = 200


class Choice(IntEnum):
    SHOW = 0
    APPROVE = 1
    REJECT = 2
    ASK_TO_BLOCK = 3
    BLOCK = 4


async def lessons_command(turn: Turn, argument: str) -> None:
    lessons = await asyncio.to_thread(turn.service.lessons.all)
    if lessons:
        turn.reply(*await _page(turn, lessons, 0))
    else:
        turn.tell("no_lessons")


async def lesson_button(turn: Turn, person: int, wanted: int, choice: int) -> None:
    review, say = turn.service.lessons, turn.say
    lessons = await asyncio.to_thread(review.all)
    at = next((at for at, one in enumerate(lessons) if int(one.id, 16) == wanted), None)
    if at is None or choice >= len(Choice):
        turn.tell("lesson_gone")
        return
    lesson = lessons[at]
    if choice == Choice.ASK_TO_BLOCK:
        answers = [
            _button(turn, say("button_block"), lesson, Choice.BLOCK),
            _button(turn, say("button_cancel"), lesson, Choice.SHOW),
        ]
        question = say("block_question", count=lesson.people)
        turn.edit(f"{describe_lesson(say, lesson)}\n\n{question}", keyboard(answers))
    elif choice == Choice.BLOCK:
        (numbers,) = await asyncio.to_thread(review.authors, lesson)
        await asyncio.to_thread(review.reject, lesson.id)
        await asyncio.to_thread(review.block, *numbers)
        turn.finish_erasing()  # which starts the rebuild
        turn.edit(say("blocked", numbers=", ".join(map(str, numbers))))
    else:
        if choice != Choice.SHOW:
            is_approved = choice == Choice.APPROVE
            await asyncio.to_thread(review.approve if is_approved else review.reject, lesson.id)
            # In its old place, so that "next" goes on to those that still wait.
            lessons[at] = await asyncio.to_thread(review.get, lesson.id)
        turn.edit(*await _page(turn, lessons, at))


async def _page(turn: Turn, lessons: list[Lesson], at: int) -> tuple[str, InlineKeyboardMarkup]:
    say, lesson = turn.say, lessons[at]
    examples = await asyncio.to_thread(turn.service.lessons.examples, lesson)
    held = sum(one.state == "held" for one in lessons)
    lines = [
        say("lesson_page", number=at + 1, count=len(lessons), held=held),
        describe_lesson(say, lesson),
        "",
        *(say("quoted", text=clip(" ".join(text.split()), MAX_EXAMPLE)) for text in examples),
    ]
    decisions = [
        _button(turn, say(label), lesson, choice)
        for label, choice, is_open in (
            ("button_approve", Choice.APPROVE, lesson.state != "live"),
            ("button_reject", Choice.REJECT, lesson.state != "rejected"),
            ("button_block", Choice.ASK_TO_BLOCK, True),
        )
        if is_open
    ]
    paging = [
        _button(turn, arrow, lessons[other], Choice.SHOW)
        for arrow, other in (("‹", at - 1), ("›", at + 1))
        if 0 <= other < len(lessons)
    ]
    return "\n".join(lines), keyboard(decisions, paging)


def _button(turn: Turn, label: str, lesson: Lesson, choice: Choice) -> InlineKeyboardButton:
    return button(turn.say, label, Action.LESSON, turn.person_id or 0, int(lesson.id, 16), choice)
