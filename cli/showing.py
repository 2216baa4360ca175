"""Prints results: as a table, as JSON, or into a file."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import typer
from rich.cells import cell_len


@contextmanager
def printing_to(out: Path | None, encoding: str = "utf-8", mode: int = 0o666) -> Iterator[None]:
    """The file appears only when all is written, so it may even be the command's input."""
    from ..classifiers.atomic import replacing

    if out is None:
        yield
        return
    if not out.parent.is_dir() or (out.exists() and not out.is_file()):
        raise typer.BadParameter(f"{out} is not a file in an existing folder", param_hint="--out")
    with replacing(out) as draft:
        draft.touch(mode)
        with draft.open("w", encoding=encoding, newline="") as file, redirect_stdout(file):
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
