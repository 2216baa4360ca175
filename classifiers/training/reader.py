"""Reads labelled rows from files, and accounts for every row that it leaves out."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import MojimateError
from ..text.doc import MAX_TEXT_LENGTH
from .cells import UNQUOTED, records
from .classes import layouts_of
from .files import UNDECODED, files_in, numbered_lines
from .labelling import Labeller, Labels, folded, split_post
from .layouts import Layout, column_name
from .options import Reading
from .progress import say

NO_EMOJI = "no emoji in the post"
_LISTED = 20
_LISTED_WITHOUT_EMOJI = 3  # most posts have none, and there is nothing to put right
_SENTIMENT140 = {"0": "negative", "2": "neutral", "4": "positive"}
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


@dataclass(slots=True)
class Row:
    text: str
    labels: Labels
    path: Path
    line: int


class _Omissions:
    """Says where each row was left out, and why. It never repeats the row's text."""

    def __init__(self, lists_all: bool, quietly: bool) -> None:
        self._lists_all, self._say = lists_all, (lambda note: None) if quietly else say
        self.counts: Counter[str] = Counter()

    def add(self, path: Path, line: int, reason: str) -> None:
        self.counts[reason] += 1
        count = self.counts[reason]
        is_listed = self._lists_all or count <= _LISTED
        if count <= _LISTED_WITHOUT_EMOJI if reason == NO_EMOJI else is_listed:
            self._say(f"{path}:{line}: left out: {reason}")

    def sum_up(self) -> None:
        for reason, count in self.counts.items():
            is_cut = count > _LISTED and reason != NO_EMOJI and not self._lists_all
            hint = " (`mojimate corpus` lists them all)" if is_cut else ""
            self._say(f"Rows left out, {reason}: {count:,}{hint}")


class _BadRowError(Exception):
    pass


def _json_cell(value: object) -> str:
    if isinstance(value, dict | list):
        raise _BadRowError("a nested value where a text or a label should be")
    return "" if value is None else str(value)


def _from_json(line: str, layout: Layout) -> tuple[str, list[str]]:
    try:
        fields = {column_name(key): value for key, value in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError):
        raise _BadRowError("not a JSON object") from None
    label = None if layout.label is None else fields.get(layout.keys[layout.label])
    labels = label if isinstance(label, list) else [label]
    return _json_cell(fields.get(layout.keys[layout.text])), list(map(_json_cell, labels))


def _from_cells(cells: list[str] | None, layout: Layout) -> tuple[str, list[str]]:
    if cells is None:
        raise _BadRowError("a quote that is not closed")
    if tuple(cells) == layout.header:
        raise _BadRowError("the header again")
    while len(cells) > layout.width and not cells[-1].strip():
        cells.pop()
    if len(cells) > layout.width:
        if layout.width > 2 or (layout.width == 2 and layout.delimiter not in UNQUOTED):
            raise _BadRowError(f"more than {layout.width} cells; put the text in quotes")
        end = layout.text + len(cells) - layout.width + 1
        cells[layout.text : end] = [str(layout.delimiter).join(cells[layout.text : end])]
    if len(cells) <= max(layout.text, layout.label or 0):
        raise _BadRowError(f"fewer than {layout.width} cells")
    text = cells[layout.text]
    if (
        layout.escapes_formulas
        and text[:1] == "'"
        and text[1:].lstrip().startswith(_FORMULA_STARTS)
    ):
        text = text[1:]
    label = "" if layout.label is None else cells[layout.label]
    return text, [_SENTIMENT140.get(folded(label), label) if layout.is_sentiment140 else label]


class Reader:
    """`known` are a model's labels, whose spelling the rows then take.

    Where rows need not be `labelled`, a post keeps its emoji and a row may lack a label.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        reading: Reading,
        *,
        known: Sequence[str] = (),
        labelled: bool = True,
    ) -> None:
        self._reading, self._labelled = reading, labelled
        self.labeller = Labeller(reading.label_map, known)
        self.left_out: Counter[str] = Counter()
        self.paths = files_in(paths)
        self._layouts = layouts_of(self.paths, reading, labelled, known)
        for path, layout in zip(self.paths, self._layouts, strict=True):
            title = f", header on line {layout.header_line}" if layout.header_line > 1 else ""
            encoding = f" ({layout.encoding})" if layout.encoding != "utf_8" else ""
            say(f"{path}{encoding}: {layout.description}{title}")

    def rows(self, lists_all: bool = False, quietly: bool = False) -> Iterator[Row]:
        """One pass over the files, holding one row at a time."""
        omissions, found = _Omissions(lists_all, quietly), False
        self.left_out = omissions.counts
        for path, layout in zip(self.paths, self._layouts, strict=True):
            for number, record in self._records(path, layout):
                try:
                    yield Row(*self._row(record, layout), path, number)
                    found = True
                except _BadRowError as reason:
                    omissions.add(path, number, str(reason))
        if not found:
            reasons = "; ".join(f"{why}: {rows:,}" for why, rows in omissions.counts.items())
            where = self.paths[0] if len(self.paths) == 1 else "these files"
            error = f"There is no usable row in {where} ({reasons or 'no rows'})."
            if omissions.counts[NO_EMOJI]:
                error += " No labels were found either: see --format and --label-column."
            raise MojimateError(error)
        omissions.sum_up()

    def _records(self, path: Path, layout: Layout) -> Iterator[tuple[int, str | list[str] | None]]:
        lines = numbered_lines(path, layout.encoding)
        if layout.delimiter is None:
            return ((number, line) for number, line in lines if line.strip())
        below_header = (line for line in lines if line[0] > layout.header_line)
        table = records(below_header, layout.delimiter)
        return ((n, cells) for n, cells in table if cells is None or "".join(cells).strip())

    def _row(self, record: str | list[str] | None, layout: Layout) -> tuple[str, Labels]:
        if not isinstance(record, str):
            text, cells = _from_cells(record, layout)
        else:
            text, cells = _from_json(record, layout) if layout.keys else (record, [])
        text = text.strip()
        if UNDECODED.search(text) or any(map(UNDECODED.search, cells)):
            raise _BadRowError("bytes that are not text in the file's encoding; see --encoding")
        if len(text) > MAX_TEXT_LENGTH:
            raise _BadRowError(f"longer than {MAX_TEXT_LENGTH:,} characters")
        if not text:
            raise _BadRowError("no text")
        if layout.class_name is not None:
            cells = [layout.class_name]
        elif layout.label is None and self._labelled:
            text, emoji = split_post(text)
            if not emoji:
                raise _BadRowError(NO_EMOJI)
            cells = list(emoji)
        labels = [
            own for cell in cells for own in self.labeller.labels(cell, layout.names_are_emoji)
        ]
        if self._labelled and not labels:
            is_unwanted = any(folded(cell) in self._reading.label_map for cell in cells)
            raise _BadRowError("a label that --label-map drops" if is_unwanted else "no label")
        return text, tuple(dict.fromkeys(labels))


def readers(
    data: Sequence[Path], dev: Sequence[Path] | None, test: Sequence[Path] | None, reading: Reading
) -> tuple[Reader, Reader | None, Reader | None]:
    """For training, dev and test files, which then agree on the spelling of each label."""
    first = Reader(data, reading)
    others = [Reader(paths, reading) if paths else None for paths in (dev, test)]
    for other in filter(None, others):
        other.labeller = first.labeller
    return first, others[0], others[1]
