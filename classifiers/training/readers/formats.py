"""Recognises a file's format by its signature or its header. In doubt it refuses, and says why."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from ...errors import MojimateError
from ...text.emoji import is_emoji
from ...text.labels import mood_named
from ..options import Format, Reading
from . import json_files
from .files import Line, Source
from .labels import folded, split_post
from .layout import Fields, Layout, in_doubt, mostly
from .tables import SAMPLE, delimited, sheets, with_header, without_header

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]*)(?: ?,)?")
_WHATSAPP = re.compile(
    r"\W{0,2}\d{1,4}[./-]\d\d?[./-]\d{1,4},? [^\d\n]{0,4}\d\d?[:.]\d\d[^\]\n-]{0,10}(\]| -) "
)
_PARALLEL = re.compile(r"(.*?)(?:texts?|labels?)(\.txt)", re.IGNORECASE)
_PART = re.compile(r"\d{3,}|(?<=\D)\d+|(?<![a-z])(train(ing)?|dev|val(id(ation)?)?|test)(?![a-z])")
_LEAST_SHARE_WITH_EMOJI = 0.1


def _filled(source: Source) -> Iterator[Line]:
    return (line for line in source.lines() if line[1].strip())


def _sample(source: Source) -> list[str]:
    return [line.strip() for _, line in islice(_filled(source), SAMPLE)]


def _fasttext(line: str) -> Fields:
    return _FASTTEXT_LABEL.sub("", line), _FASTTEXT_LABEL.findall(line)


def _refuse_other_exports(source: Source, head: str) -> None:
    if re.match(r"<(!doctype html|html)", head, re.IGNORECASE):
        is_telegram = "Exported Data" in head or "page_wrap" in head or 'class="message' in head
        raise MojimateError(
            f"{source} is Telegram's HTML export. Export the chat as JSON, and give result.json."
            if is_telegram
            else f"{source} is a web page. Save its texts and labels as CSV."
        )
    if _WHATSAPP.match(head):
        raise MojimateError(
            f"{source} is WhatsApp's chat export, whose dates and names would be learned as words. "
            "Keep only the texts, one a line."
        )


def _refuse_parallel_files(source: Source, sources: Sequence[Source]) -> None:
    if not (name := _PARALLEL.fullmatch(source.name.name)):
        return
    given = [own.name for own in sources if own.name.parent == source.name.parent]
    beside = {path.name for path in (*given, *source.path.parent.glob("*.txt"))}
    pair = sorted(own for own in beside if (m := _PARALLEL.fullmatch(own)) and m[1] == name[1])
    if len(pair) > 1:
        raise MojimateError(
            f"{source}: texts and labels in parallel files are not read. Join them line by line: "
            f"paste {pair[0]} {pair[1]} > joined.tsv"
        )


def _bare(records: Callable[[], Iterable[tuple[int, Any]]], text: Callable[[Any], str]) -> Layout:
    return Layout("one text a line", records, lambda own: (text(own), []), False, is_bare=True)


def _workbook_layout(source: Source, reading: Reading) -> Layout:
    tables = sheets(source)
    found = with_header(source, tables, reading, True) or without_header(source, tables, reading)
    return found or _bare(tables[0].rows if tables else list, " ".join)


def _text_layout(source: Source, reading: Reading) -> Layout:
    form, lines = reading.format, partial(_filled, source)
    with source.text() as text:
        head = text.read(1 << 16).lstrip("\ufeff \t\n")
    if export := json_files.TELEGRAM.match(head):
        return json_files.telegram(source, bool(export["account"]), reading.author)
    if re.match(r'\[\s*(\{\s*"|\]\s*$|"|\[\s*")', head):
        return json_files.objects(source, partial(json_files.items, source, "item"), reading)
    if re.match(r'\{\s*(\n\s*"|"[^\n]*[\[{]\s*\n)', head):
        raise MojimateError(f"{source} is one JSON object. Save only its array of rows.")
    if form is None:
        _refuse_other_exports(source, head)
    sample = _sample(source)
    if form is Format.JSONL or re.match(r'\{\s*"', head) or mostly(s[:2] == '{"' for s in sample):
        return json_files.objects(source, lines, reading)

    _, tabs, _, bars = tables = [delimited(source.lines, delimiter) for delimiter in ",\t;|"]
    is_table = form is Format.TABLE or source.name.suffix.lower() in (".csv", ".tsv", ".tab")
    if found := with_header(source, tables, reading, is_table):
        return found
    if form is Format.FASTTEXT or mostly(map(_FASTTEXT_LABEL.search, sample)):
        return Layout("fastText's format", lines, _fasttext)
    if form in (Format.TEXT_LABEL, Format.LABEL_TEXT):
        return bars.pair(1) if form is Format.TEXT_LABEL else tabs.pair(0)
    if not (is_table or reading.text_column or reading.label_column):
        # Prose has commas, so here they make columns only beside a label that repeats.
        tables = [t for t in tables if t.delimiter in "\t|" or t.is_sentiment140 or t.has_label]
    return without_header(source, tables, reading) or _bare(lines, str)


def _layout(source: Source, reading: Reading) -> Layout:
    layout = (_workbook_layout if source.is_workbook else _text_layout)(source, reading)
    if layout.is_bare and reading.format in (Format.TABLE, Format.SENTIMENT140):
        raise MojimateError(f"{source} does not have the format {reading.format}.")
    return layout


def _is_class(name: str, reading: Reading, known: Sequence[str]) -> bool:
    if reading.format is not None:
        return reading.format is Format.CLASSES
    return (
        bool(mood_named(name))
        or is_emoji(name)
        or name in known
        or folded(name) in reading.label_map
    )


def _are_classes(sources: Sequence[Source], reading: Reading, known: Sequence[str]) -> bool:
    """Whether the files' names are the labels of their bare texts, or else the texts' emoji."""
    names = [source.name.stem for source in sources]
    if (are_named := all(_is_class(name, reading, known) for name in names)) or reading.format:
        return are_named
    lines = [line for source in sources if not source.is_workbook for line in _sample(source)]
    share = sum(bool(split_post(line)[1]) for line in lines) / max(1, len(lines))
    stems = {_PART.sub("", name.lower()) for name in names}  # the parts of one set have one stem
    if len(stems) > 1:
        if share <= 0.5 and stems == set(map(str.lower, names)):
            return True
        problem = "and the files beside it may be classes, or raw posts labelled by their emoji"
    elif mostly(re.search(r"^[+-]?\d\d?[\s,;]|[\s,;][+-]?\d\d?$", line) for line in lines):
        problem = "has a number in most lines, which may be a label"
    elif share >= _LEAST_SHARE_WITH_EMOJI or not lines:
        return False
    else:
        problem = "has no labels that could be found, and too few emoji to pass for raw posts"
    advice = "Give --format posts, --format classes, or --text-column and --label-column."
    raise in_doubt(sources[0], problem, lines[0], advice)


def layouts_of(sources: Sequence[Source], reading: Reading, known: Sequence[str]) -> list[Layout]:
    layouts = [_layout(source, reading) for source in sources]
    if reading.author and not any(own.description.startswith("Telegram") for own in layouts):
        raise MojimateError("--author is only for Telegram's result.json.")
    if not reading.labelled:
        return layouts
    bare = [source for source, layout in zip(sources, layouts, strict=True) if layout.is_bare]
    for source in bare if reading.format is None else []:
        _refuse_parallel_files(source, sources)
    are_classes = _are_classes(bare, reading, known)

    def labelled(source: Source, layout: Layout) -> Layout:
        name = source.name.stem
        if layout.has_labels:
            return layout
        if are_classes if layout.is_bare else _is_class(name, reading, known):
            return replace(
                layout,
                description=f"{layout.description}, all of class {name!r}",
                fields=lambda record: (layout.fields(record)[0], [name]),
                has_labels=True,
            )
        role = "raw posts, labelled by their own emoji"
        return replace(layout, description=f"{layout.description}, {role}")

    return list(map(labelled, sources, layouts))
