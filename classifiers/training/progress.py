"""Notes and progress bars, on standard error."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Step = TypeVar("Step")

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """A label or a file name must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def shortened(text: str, length: int) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= length else line[: length - 1] + "…"


def say(note: str) -> None:
    print(printable(note), file=sys.stderr)


def tracked(steps: Iterable[Step], description: str, total: int | None = None) -> Iterator[Step]:
    """The steps, under a bar where there is a terminal to draw it."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        steps = track(steps, description, total, console=Console(stderr=True), transient=True)
    return iter(steps)
