"""``mojimate lessons``, with ``show``, ``approve`` and ``reject``"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..bot.maintenance.lessons import Lessons
    from ..classifiers.feedback.lessons import Lesson

CONCERNS = {
    "demeaning": "the emoji can demean",
    "name": "it may be a name, a place, a people or a faith",
    "overturns": "it overturns what the shipped model is sure of",
}

Id = Annotated[str, typer.Argument(metavar="ID", help="As the list or a retrain shows it.")]

lessons = typer.Typer()


@contextmanager
def open_lessons() -> Iterator["Lessons"]:
    from ..bot import Settings
    from ..bot.data_folder import open_store
    from ..bot.maintenance.lessons import Lessons

    settings = Settings.load()
    with open_store(settings) as store:
        yield Lessons(store, settings.versions)


def _printable(text: str) -> str:
    """Somebody's text must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def describe_lesson(lesson: "Lesson", authors: Sequence[int] | None = None) -> str:
    from ..bot.conversation.reports import excerpt

    cue = f"taste: {lesson.cue}" if lesson.kind == "taste" else f"“{excerpt(lesson.cue)}”"
    people = "1 person" if lesson.people == 1 else f"{lesson.people} people"
    why = f"; {CONCERNS[lesson.concern]}" if lesson.concern and lesson.state == "held" else ""
    line = f"{lesson.id}  {lesson.state:<8}  {_printable(cue)} → {lesson.label}  ({people}{why})"
    return line if authors is None else f"{line}  by {excerpt(', '.join(map(str, authors)))}"


@lessons.callback(invoke_without_command=True)
def list_lessons(
    context: typer.Context,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON object for each line.")] = False,
) -> None:
    """List the lessons of the version in use, the held ones first."""
    if context.invoked_subcommand:
        return
    with open_lessons() as review:
        found, blocked = review.all(), review.blocked()
        authors = review.authors(*found)
    for lesson, numbers in zip(found, authors, strict=True):
        if as_json:
            names = ("id", "cue", "label", "people", "state", "kind", "concern")
            facts = {name: getattr(lesson, name) for name in names} | {"authors": numbers}
            typer.echo(json.dumps(facts, ensure_ascii=False))
        else:
            typer.echo(describe_lesson(lesson, numbers))
    if not found:
        typer.echo("There are no lessons: `mojimate retrain` learns them.", err=True)
    if blocked:
        typer.echo(f"Blocked: {', '.join(map(str, blocked))}", err=True)


@lessons.command()
def show(lesson_id: Id) -> None:
    """Print a lesson with its authors and some of the sentences that taught it."""
    with open_lessons() as review:
        lesson = review.get(lesson_id)
        typer.echo(describe_lesson(lesson))
        typer.echo(f"Authors: {', '.join(map(str, review.authors(lesson)[0]))}")
        for text in review.examples(lesson):
            typer.echo(f"  {_printable(text)}")


@lessons.command()
def approve(lesson_id: Id) -> None:
    """Serve a lesson, now and in every later version."""
    with open_lessons() as review:
        review.approve(lesson_id)
    typer.echo(f"Lesson {lesson_id} is approved.")


@lessons.command()
def reject(lesson_id: Id) -> None:
    """Serve a lesson no more, whichever version learns it."""
    with open_lessons() as review:
        review.reject(lesson_id)
    typer.echo(f"Lesson {lesson_id} is rejected.")
