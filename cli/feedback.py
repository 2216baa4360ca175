"""``mojimate feedback export``, ``block`` and ``unblock``"""

import csv
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .lessons import open_lessons
from .retrain import rebuild
from .showing import printing_to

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
    """Write the shared feedback, without blocked people's, as JSON Lines or CSV."""
    from ..bot import Settings
    from ..bot.data_folder import open_store

    if format is None:
        format = Format.CSV if out and out.suffix.lower() == ".csv" else Format.JSONL
    # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
    write, encoding = (_write_csv, "utf-8-sig") if format is Format.CSV else (_write_jsonl, "utf-8")
    with open_store(Settings.load()) as store, printing_to(out, encoding, mode=0o600):
        numbers, blocked = store.lessons.numbers(), store.lessons.blocked_people()
        write(_rows((row for row in store.feedback.shared() if row.person not in blocked), numbers))
        barred = sum(row.person in blocked for row in store.feedback.shared()) if blocked else 0
        shared, waiting = store.feedback.count_shared(), store.feedback.count_waiting()
    typer.echo(
        f"Rows exported: {shared - barred}. Left out for lack of consent: {waiting}. "
        f"Left out from blocked people: {barred}.",
        err=True,
    )


Person = Annotated[int, typer.Argument(help="As `mojimate lessons` and the export number them.")]


@feedback.command()
def block(person: Person) -> None:
    """Learn nothing from this person, and unlearn what they have taught."""
    with open_lessons() as lessons:
        lessons.block(person)
    typer.echo(f"Person {person} is blocked.")
    rebuild()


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


def _write_jsonl(rows: Iterable[dict[str, Any]]) -> None:
    sys.stdout.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _write_csv(rows: Iterable[dict[str, Any]]) -> None:
    writer = csv.DictWriter(sys.stdout, COLUMNS, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for row in rows:
        if row["text"].lstrip().startswith(FORMULA_STARTS):
            row["text"] = "'" + row["text"]
        writer.writerow(row)
