"""Prints the training commands' results."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import typer
from rich.cells import cell_len

from ..classifiers.atomic import replacing


@contextmanager
def printing_to(out: Path | None) -> Iterator[None]:
    """The file appears only when all is written, so it may even be the command's input."""
    if out is None:
        yield
        return
    if not out.parent.is_dir() or (out.exists() and not out.is_file()):
        raise typer.BadParameter(f"{out} is not a file in an existing folder", param_hint="--out")
    with replacing(out) as draft, draft.open("w", encoding="utf-8") as file, redirect_stdout(file):
        yield


def print_json(result: object) -> None:
    print(json.dumps(result, ensure_ascii=False))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Names to the left and figures to the right, never wrapped."""
    lines = [header, *rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        figures = [gap + cell for gap, cell in zip(gaps[1:], line[1:], strict=True)]
        print("  ".join([line[0] + gaps[0], *figures]).rstrip())
