"""Reads labelled rows from files, and accounts for every row that it leaves out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...errors import MojimateError
from ...text.doc import MAX_TEXT_LENGTH
from ...text.labels import mood_named
from ..options import Reading
from ..progress import say
from .files import UNDECODED, Source, sources_in
from .formats import layouts_of
from .labels import Labeller, Labels, folded, split_post
from .layout import BadRowError, Layout

NO_EMOJI = "no emoji in the post"
_LISTED = 20
# Most messages of a chat are left out for these, and there is nothing to put right.
_LISTED_FOR = {NO_EMOJI: 3, "a service message": 0, "not by --author": 0}


class Row(NamedTuple):
    text: str
    labels: Labels
    source: Source


class Reader:
    """`known` are a model's labels, whose spelling the rows then take."""

    def __init__(self, paths: Sequence[Path], reading: Reading, known: Sequence[str] = ()) -> None:
        self._reading = replace(reading, prefers_moods=bool(known) and all(map(mood_named, known)))
        self.labeller = Labeller(reading.label_map, known)
        self.left_out: Counter[str] = Counter()
        self.sources = sources_in(paths, reading.encoding)
        self._layouts = layouts_of(self.sources, self._reading, known)
        for source, layout in zip(self.sources, self._layouts, strict=True):
            is_plain = source.is_workbook or source.encoding.startswith("utf-8")
            say(f"{source}{'' if is_plain else f' ({source.encoding})'}: {layout.description}")

    def rows(self, lists_all: bool = False, quietly: bool = False) -> Iterator[Row]:
        """One pass over the files, holding one row at a time."""
        counts: Counter[str] = Counter()
        self.left_out, found = counts, False
        for source, layout in zip(self.sources, self._layouts, strict=True):
            for number, record in layout.records():
                try:
                    yield Row(*self._row(record, layout), source)
                    found = True
                except BadRowError as error:
                    counts[reason := str(error)] += 1
                    most = _LISTED_FOR.get(reason, counts[reason] if lists_all else _LISTED)
                    if counts[reason] <= most and not quietly:
                        say(f"{source}:{number}: left out: {reason}")
        if not found:
            reasons = "; ".join(f"{why}: {rows:,}" for why, rows in counts.items())
            where = self.sources[0] if len(self.sources) == 1 else "these files"
            hint = " No labels were found either: see --format and --label-column."
            hint *= NO_EMOJI in counts
            raise MojimateError(
                f"There is no usable row in {where} ({reasons or 'no rows'}).{hint}"
            )
        for reason, count in () if quietly else counts.items():
            is_cut = count > _LISTED and reason not in _LISTED_FOR and not lists_all
            say(f"Rows left out, {reason}: {count:,}{' (`mojimate corpus` lists all)' * is_cut}")

    def _row(self, record: object, layout: Layout) -> tuple[str, Labels]:
        text, cells = layout.fields(record)
        text = text.strip()
        if UNDECODED.search(text) or any(map(UNDECODED.search, cells)):
            raise BadRowError("bytes that are not text in the file's encoding; see --encoding")
        if len(text) > MAX_TEXT_LENGTH:
            raise BadRowError(f"longer than {MAX_TEXT_LENGTH:,} characters")
        if not text:
            raise BadRowError("no text")
        if not layout.has_labels and self._reading.labelled:
            text, cells = split_post(text)
            if not cells:
                raise BadRowError(NO_EMOJI)
        labels = [
            own for cell in cells for own in self.labeller.labels(cell, layout.names_are_emoji)
        ]
        if self._reading.labelled and not labels:
            is_unwanted = any(folded(cell) in self._reading.label_map for cell in cells)
            raise BadRowError("a label that --label-map drops" if is_unwanted else "no label")
        return text, tuple(dict.fromkeys(labels))


class Readers(NamedTuple):
    data: Reader
    dev: Reader | None
    test: Reader | None


def readers(
    data: Sequence[Path], dev: Sequence[Path] | None, test: Sequence[Path] | None, reading: Reading
) -> Readers:
    """For training, dev and test files, which then agree on the spelling of each label."""
    first = Reader(data, reading)
    others = [Reader(paths, reading) if paths else None for paths in (dev, test)]
    for other in filter(None, others):
        other.labeller = first.labeller
    return Readers(first, *others)
