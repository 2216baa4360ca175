"""``mojimate feedback export``, ``block`` and ``unblock``"""

import csv
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from ..bot import Settings
from ..classifiers.atomic import replacing
from .lessons import open_lessons
from .retrain import rebuild

if TYPE_CHECKING:
    from ..storage import Feedback

COLUMNS = ("text", "emoji", "mood", "kind", "suggested", "version", "person", "created")
# A spreadsheet reads a cell that starts with one of these as a formula.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


feedback = typer.Typer(help="The corrections that people have shared.", no_args_is_help=True)


@feedback.command()
def export(
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The file; else standard output.")
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="By default csv for a .csv file, else jsonl.")
    ] = None,
) -> None:
    """Write the feedback whose authors have agreed to share it, as JSON Lines or CSV."""
    from ..bot.data_folder import open_store
    from ..storage.lessons import LessonTables

    if format is None:
        format = Format.CSV if out and out.suffix.lower() == ".csv" else Format.JSONL
    write = _write_csv if format is Format.CSV else _write_jsonl
    with open_store(Settings.load()) as store:
        rows = _rows(store.feedback.shared(), LessonTables(store.database).numbers())
        if out is None:
            write(rows, sys.stdout)
        else:
            if not out.parent.is_dir():
                raise typer.BadParameter(f"there is no folder {out.parent}", param_hint="--out")
            # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
            encoding = "utf-8-sig" if format is Format.CSV else "utf-8"
            with replacing(out) as draft:
                draft.touch(mode=0o600)
                with draft.open("w", encoding=encoding, newline="") as file:
                    write(rows, file)
        shared, waiting = store.feedback.count_shared(), store.feedback.count_waiting()
    typer.echo(f"Rows exported: {shared}. Left out for lack of consent: {waiting}.", err=True)


Person = Annotated[int, typer.Argument(help="As `mojimate lessons` and the export number them.")]


@feedback.command()
def block(person: Person) -> None:
    """Learn nothing from this person, and unlearn what they have taught."""
    with open_lessons() as lessons:
        lessons.block(person)
    typer.echo(f"Person {person} is blocked.")
    rebuild(Settings.load())


@feedback.command()
def unblock(person: Person) -> None:
    """Let the next retrain read this person's feedback again."""
    with open_lessons() as lessons:
        lessons.unblock(person)
    typer.echo(f"Person {person} counts again from the next retrain on.")


def _rows(shared: Iterable["Feedback"], numbers: Mapping[int, int]) -> Iterator[dict[str, Any]]:
    for row in shared:
        if row.person not in numbers:  # they began to share during the export
            continue
        yield {
            "text": row.text,
            "emoji": " ".join(row.emoji),
            "mood": row.mood,
            "kind": "correction" if row.explicit else "pick",
            "suggested": " ".join(row.suggested),
            "version": row.version,
            "person": numbers[row.person],
            "created": row.created.isoformat(timespec="seconds"),
        }


def _write_jsonl(rows: Iterable[dict[str, Any]], file: TextIO) -> None:
    file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _write_csv(rows: Iterable[dict[str, Any]], file: TextIO) -> None:
    writer = csv.DictWriter(file, COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for row in rows:
        if row["text"].lstrip().startswith(FORMULA_STARTS):
            row["text"] = "'" + row["text"]
        writer.writerow(row)
