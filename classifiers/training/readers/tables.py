"""Tables: delimited text and workbooks, with a header or without."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from statistics import median_low

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from ...errors import MojimateError
from ...text.labels import mood_named
from ..options import Reading
from .cells import UNQUOTED, records
from .columns import LABEL_NAMES, TEXT_NAMES, Columns, column_name, find_columns
from .files import UNDECODED, Line, Source
from .labels import folded, names_emoji
from .layout import BadRowError, Fields, Layout, in_doubt, mostly

Cells = list[str] | None

SAMPLE = 1000

_TITLE_LINES = 20
_LONGEST_LABEL = 40
_SENTIMENT140 = {"0": "negative", "2": "neutral", "4": "positive"}
_FEEDBACK_EXPORT = {"text", "emoji", "mood", "suggested"}
_ESCAPED_FORMULA = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")


@dataclass(frozen=True)
class Table:
    """A file's rows as one delimiter, or one sheet, gives them."""

    records: Callable[[], Iterable[tuple[int, Cells]]]
    delimiter: str = ""
    sheet: str = ""

    @cached_property
    def sample(self) -> list[tuple[int, list[str]]]:
        first = islice(self.rows(), SAMPLE)
        rows = [(n, [UNDECODED.sub("?", cell) for cell in cells]) for n, cells in first if cells]
        used = [at for _, cells in rows for at, cell in enumerate(cells) if cell.strip()]
        width = max(used, default=0) + 1  # a spreadsheet saves empty columns too
        return [(number, cells[:width]) for number, cells in rows]

    def rows(self, below: int = 0) -> Iterator[tuple[int, Cells]]:
        for number, cells in self.records():
            if number > below and (cells is None or "".join(cells).strip()):
                yield number, cells

    @cached_property
    def width(self) -> int:
        """The number of cells that most rows have, else 1."""
        widths = [len(cells) for _, cells in self.sample] or [1]
        usual = median_low(widths)  # without quotes, a text may add cells to its row
        return usual if self.delimiter in UNQUOTED or 2 * widths.count(usual) > len(widths) else 1

    def layout(
        self, columns: Columns, width: int, header: Sequence[str] = (), line: int = 0
    ) -> Layout:
        escapes_formulas, (_, text, label, _) = set(header) >= _FEEDBACK_EXPORT, columns
        is_sentiment140 = self.is_sentiment140

        def fields(cells: Cells) -> Fields:
            if cells is None:
                raise BadRowError("a quote that is not closed")
            if cells == header:
                raise BadRowError("the header again")
            while len(cells) > width and not cells[-1].strip():
                cells.pop()
            if (extra := len(cells) - width) > 0:
                if width > (2 if self.delimiter in UNQUOTED else 1):
                    raise BadRowError(f"more than {width} cells; put the text in quotes")
                parts = slice(text, text + extra + 1)
                cells[parts] = [(self.delimiter or " ").join(cells[parts])]
            if len(cells) <= max(text, label or 0):
                raise BadRowError(f"fewer than {width} cells")
            own = "" if label is None else cells[label]
            return (
                _ESCAPED_FORMULA.sub("", cells[text]) if escapes_formulas else cells[text],
                [_SENTIMENT140.get(folded(own), own) if is_sentiment140 else own],
            )

        is_weibo = (self.delimiter, width, label) == ("|", 2, 1) and self._has_weibo_names(line)
        notes = [columns.description, self.sheet, f"header on line {line}" * (line > 1)]
        return Layout(
            ", ".join(filter(None, [*notes, "with Weibo's names as emoji" * is_weibo])),
            partial(self.rows, line),
            fields,
            label is not None,
            columns.names_are_emoji or is_weibo,
        )

    @property
    def is_sentiment140(self) -> bool:
        return self.width == 6 and mostly(
            len(row) == 6
            and folded(row[0]) in _SENTIMENT140
            and re.match(r"\w{3} \w{3} \d", row[2])
            for _, row in self.sample
        )

    def _has_weibo_names(self, below: int) -> bool:
        """In `text|label` lines 心 is ❤️, but good beside bad is a class and not Weibo's 👍."""
        labels = [row[-1].strip() for number, row in self.sample if number > below]
        moods = sum(bool(mood_named(label)) and not names_emoji(label) for label in labels)
        return 10 * moods <= len(labels) <= 4 * sum(map(names_emoji, labels))

    def pair(self, label: int) -> Layout:
        between = self.delimiter.replace("\t", "<TAB>") or ", "
        description = between.join(("text", "label") if label else ("label", "text"))
        return self.layout(Columns(f"{description} lines", 1 - label, label), 2)

    @property
    def has_label(self) -> bool:
        """Whether nearly every row has several cells, and one column is a few words throughout."""
        rows = [row for _, row in self.sample if len(row) == self.width > 1]
        return len(rows) >= 0.9 * len(self.sample) and any(
            2 * len(set(cells)) <= len(cells) and not mostly(" " in c.strip() for c in cells)
            for cells in zip(*rows, strict=True)
        )

    def label_side(self) -> int | None:
        """Of two columns, the one that is short and repeats. Ids and titles do not repeat."""
        sides = [[row[at].strip() for _, row in self.sample if len(row) > 1] for at in (0, -1)]
        labels = min(sides, key=lambda side: sum(map(len, set(side))))
        repeats = len(labels) < 4 or len(set(labels)) < 0.9 * len(labels)
        if mostly(len(own) <= _LONGEST_LABEL and (repeats or names_emoji(own)) for own in labels):
            return sides.index(labels)
        return None


def delimited(lines: Callable[[], Iterable[Line]], delimiter: str) -> Table:
    return Table(lambda: records(lines(), delimiter), delimiter)


def _cell_text(value: object) -> str:
    is_whole = isinstance(value, float) and value.is_integer()
    return "" if value is None else str(value).removesuffix(".0" * is_whole)


def sheets(source: Source) -> list[Table]:
    try:
        with source.opened() as file:
            book = CalamineWorkbook.from_filelike(file)
        found = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except CalamineError as error:
        raise MojimateError(f"{source} is no workbook that can be read: {error}.") from None

    def rows(sheet: CalamineSheet) -> Iterator[tuple[int, Cells]]:
        for number, row in enumerate(sheet.iter_rows(), 1):
            yield number, list(map(_cell_text, row))

    filled = [sheet for sheet in found if sheet.start]
    note = " (the other sheets are passed over)" * (len(filled) > 1)
    return [Table(partial(rows, own), sheet=f"sheet {own.name!r}{note}") for own in filled]


def with_header(
    source: Source, tables: Sequence[Table], reading: Reading, is_table: bool
) -> Layout | None:
    """The header is the first row with the most known names. A title may stand above it."""
    given = [name for name in (reading.text_column, reading.label_column) if name]
    known = {*TEXT_NAMES, *LABEL_NAMES, *(column_name(n) for n in given if not n.isdecimal())}
    headers = []
    for table in tables:
        for place, (number, cells) in enumerate(table.sample[:_TITLE_LINES]):
            hits = len(known.intersection(map(column_name, cells)))
            # One known name may be a word of the data, unless it heads a table.
            if hits > 1 or (hits and not place and is_table):
                headers.append(((hits, len(cells), -number), table, number, cells))
    if not headers:
        return None
    _, table, number, cells = max(headers, key=lambda header: header[0])
    return table.layout(find_columns(source, cells, reading), len(cells), cells, number)


def without_header(source: Source, tables: Sequence[Table], reading: Reading) -> Layout | None:
    """None where the rows have but one cell, or are not asked to have labels."""
    if not (wide := [table for table in tables if table.width > 1]):
        return None
    for table in wide:
        if table.is_sentiment140:
            return table.layout(Columns("Sentiment140", 5, 0), 6)
    # Texts have commas of their own, but seldom tabs.
    table = max(wide, key=lambda own: (own.delimiter == "\t", own.width))
    if reading.text_column or reading.label_column:
        numbers = [str(number + 1) for number in range(table.width)]
        return table.layout(find_columns(source, numbers, reading), table.width)
    if not reading.wants_label:
        return None
    for pair in [table] if table.delimiter == "\t" else wide:
        if pair.width == 2 and (label := pair.label_side()) is not None:
            return pair.pair(label)
    if not reading.labelled:
        return None
    raise in_doubt(
        source,
        f"has {table.width} columns, and no header that names a text and a label",
        (table.delimiter.replace("\t", "<TAB>") or ", ").join(table.sample[0][1]),
        "Give --text-column and --label-column, by name or by number, or else --format.",
    )
