"""Splits the lines of a table into cells. A stray quote costs its own row and no other."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator

from .files import Line

# Programs write tables with these without quoting, so a quote there may be part of the text.
UNQUOTED = ("\t", "|")


def _alone(line: str, delimiter: str) -> list[str] | None:
    if delimiter in UNQUOTED:
        return line.rstrip("\n").split(delimiter)
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return None
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def records(lines: Iterable[Line], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's first line and its cells, which are None where its quotes make no sense."""
    source = iter(lines)
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, None):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=delimiter not in UNQUOTED
            ):
                if len(taken) > 1 and delimiter in UNQUOTED:
                    widths = {line.count(delimiter) + 1 for _, line in taken if line.strip()}
                    if min(widths) > 1:  # whole rows, between two stray quotes
                        break
                yield taken[0][0], cells
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        (number, line), *swallowed = taken
        again.extendleft(reversed(swallowed))
        taken.clear()
        yield number, _alone(line, delimiter)
