"""Works out from its first lines where a file keeps its texts and its labels."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ..errors import MojimateError
from ..text.chinese import to_simplified
from ..text.labels import mood_named
from .cells import UNQUOTED, records
from .files import UNDECODED, encoding_of, numbered_lines, unpacked_name
from .labelling import emoji_named, folded, split_post
from .options import Format, Reading

# The likeliest first.
TEXT_NAMES = str.split("""
text review content sentence comment message tweet post body texta reviewtext tweettext
commenttext sentimenttext 文本 内容 评论 评论内容 评价内容 微博内容 正文 句子 消息
""")
LABEL_NAMES = str.split("""
label labels emoji sentiment mood emotion class category polarity target tag rating stars
标签 表情 情感 情绪 类别 分类 情感倾向 情绪标签 评分
""")
_EMOJI_NAMES = ("emoji", "表情")
_METADATA = re.compile(r"(.*(id|at|time|date|user|name|author|url|时间|日期|用户))?")
_FEEDBACK_EXPORT = {"text", "emoji", "mood", "suggested"}
_DELIMITERS = "\t,;|"
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_SAMPLED_LINES = 1000
_TITLE_LINES = 20
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Layout:
    """A table, JSON Lines or, with neither a delimiter nor keys, one text a line."""

    description: str
    delimiter: str | None = None
    keys: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    header_line: int = 0
    width: int = 1
    text: int = 0
    label: int | None = None
    """Without it, the label is `class_name` or else the text's own emoji."""
    class_name: str | None = None
    names_are_emoji: bool = False
    is_sentiment140: bool = False
    escapes_formulas: bool = False
    encoding: str = "utf_8"


@lru_cache(maxsize=1024)
def column_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", to_simplified(folded(cell)))


def mostly(truths: Sequence[bool]) -> bool:
    return 2 * sum(truths) > len(truths)


class Inspector:
    def __init__(self, path: Path, reading: Reading, labelled: bool, moods_first: bool) -> None:
        self.path, self.reading, self.labelled = path, reading, labelled
        self.label_names = ["mood"] * moods_first + LABEL_NAMES
        self.encoding = reading.encoding or encoding_of(path)
        sample = islice(numbered_lines(path, self.encoding), _SAMPLED_LINES)
        self.lines = [(number, UNDECODED.sub("?", line)) for number, line in sample]
        self.filled = [line.strip() for _, line in self.lines if line.strip()]
        self.is_table = unpacked_name(path).suffix.lower() in _TABLE_SUFFIXES
        self.wants_label = reading.format not in (Format.POSTS, Format.CLASSES)

    def layout(self) -> Layout:
        form = self.reading.format
        if not self.filled:
            return Layout("empty")
        if form is Format.TEXT_LABEL:
            return self._named() or self._pair("|", label=1)
        if form is Format.LABEL_TEXT:
            return self._named() or self._pair("\t", label=0)
        found = self._json_lines() or self._sentiment140() or self._named() or self._numbered()
        if found is None and self.wants_label:
            found = self._unnamed_pair()
        if found is None and self.is_table:
            found = self._one_column()
        if found is None and form in (Format.TABLE, Format.JSONL, Format.SENTIMENT140):
            raise MojimateError(f"{self.path} does not have the format {form}.")
        return found or Layout("one text a line")

    def _rows(self, delimiter: str) -> list[tuple[int, list[str]]]:
        rows = records(self.lines, delimiter)
        filled = [(number, cells) for number, cells in rows if cells and "".join(cells).strip()]
        used = [at for _, cells in filled for at, cell in enumerate(cells) if cell.strip()]
        width = max(used, default=0) + 1  # a spreadsheet saves empty columns too
        return [(number, cells[:width]) for number, cells in filled]

    def _json_lines(self) -> Layout | None:
        if re.match(r'\[\s*\{\s*"|\{\n"', "\n".join(self.filled[:3])):
            raise MojimateError(f"{self.path} is JSON, not JSON Lines: write one object a line.")
        if not mostly([re.match(r'\{\s*"', line) is not None for line in self.filled]):
            return None
        keys: dict[str, None] = {}
        for line in self.filled:
            try:
                keys |= dict.fromkeys(map(column_name, json.loads(line).keys()))
            except (ValueError, AttributeError, RecursionError):
                continue  # the reader reports it
        return replace(self._columns(list(keys)), keys=tuple(keys))

    def _sentiment140(self) -> Layout | None:
        for delimiter in _DELIMITERS:
            if mostly(
                [
                    len(row) >= 6
                    and folded(row[0]) in ("0", "2", "4")
                    and re.match(r"\w{3} \w{3} \d\d ", row[2]) is not None
                    for _, row in self._rows(delimiter)
                ]
            ):
                named = self._named()
                layout = Layout("Sentiment140", delimiter, width=6, text=5, label=0)
                return replace(named or layout, is_sentiment140=True)
        return None

    def _named(self) -> Layout | None:
        """A table with a header, which may stand below a title."""
        given = [self.reading.text_column, self.reading.label_column]
        known = {
            *TEXT_NAMES,
            *LABEL_NAMES,
            *(column_name(n) for n in given if n and not n.isdigit()),
        }
        headers = []
        for delimiter in _DELIMITERS:
            rows = self._rows(delimiter)
            for place, (number, cells) in enumerate(rows[:_TITLE_LINES]):
                hits = len(known.intersection(map(column_name, cells)))
                # One known name may be a word of the data, unless it heads a table.
                if hits > 1 or (hits and not place and self.is_table):
                    headers.append((hits, len(cells), -number, delimiter, cells))
        if not headers:
            return None
        hits, width, number, delimiter, cells = max(headers)
        if width == 1:
            delimiter = ","
        layout = replace(
            self._columns(cells),
            delimiter=delimiter,
            header=tuple(cells),
            header_line=-number,
            width=width,
            escapes_formulas=set(cells) >= _FEEDBACK_EXPORT,
        )
        return self._minding_weibo_names(layout)

    def _column(
        self, cells: Sequence[str], given: str | None, known: Sequence[str], option: str
    ) -> int | None:
        names = [column_name(cell) for cell in cells]
        for name in [column_name(given)] if given else known:
            if names.count(name) > 1:
                raise MojimateError(
                    f"{self.path} has several columns named {name!r}. Give {option} a number."
                )
            if name in names:
                return names.index(name)
        if given and not (given.isdigit() and 1 <= int(given) <= len(cells)):
            raise self._no_column(f"column {given!r}", cells, f"Check {option}.")
        return int(given) - 1 if given else None

    def _no_column(self, what: str, cells: Sequence[str], advice: str) -> MojimateError:
        names = ", ".join(repr(cell.strip()[:_LONGEST_LABEL]) for cell in cells[:20])
        return MojimateError(f"{self.path} has no {what} among {names}. {advice}")

    def _columns(self, cells: Sequence[str]) -> Layout:
        text = self._column(cells, self.reading.text_column, TEXT_NAMES, "--text-column")
        if text is None:
            raise self._no_column("text column", cells, "Name it with --text-column.")
        description, label = f"texts in {cells[text].strip()!r}", None
        if self.wants_label:
            label = self._column(
                cells, self.reading.label_column, self.label_names, "--label-column"
            )
        if label == text:
            raise MojimateError(f"{self.path}: the texts and the labels are the same column.")
        others = [cell for at, cell in enumerate(cells) if at not in (text, label)]
        if label is None:
            is_metadata = all(_METADATA.fullmatch(column_name(cell)) for cell in others)
            if self.wants_label and self.labelled and not is_metadata:
                advice = "Name it with --label-column, or give --format posts for raw posts."
                raise self._no_column("label column", cells, advice)
            return Layout(description, text=text)
        description += f", labels in {cells[label].strip()!r}"
        rivals = [cell for cell in others if column_name(cell) in LABEL_NAMES]
        if rivals and not self.reading.label_column:
            description += f" (--label-column chooses {rivals[0].strip()!r})"
        names_are_emoji = column_name(cells[label]) in _EMOJI_NAMES
        return Layout(description, text=text, label=label, names_are_emoji=names_are_emoji)

    def _widest(self) -> tuple[int, str]:
        """The most cells that most rows have, and the delimiter that gives them."""
        found = [(1, ",")]
        for delimiter in _DELIMITERS:
            widths = Counter(len(cells) for _, cells in self._rows(delimiter))
            found += [(w, delimiter) for w, rows in widths.items() if 2 * rows > widths.total()]
        return max(found, key=lambda candidate: candidate[0])

    def _numbered(self) -> Layout | None:
        """A table without a header, whose columns the options give by number."""
        if not (self.reading.text_column or self.reading.label_column):
            return None
        width, delimiter = self._widest()
        if width == 1:
            return None
        layout = self._columns([str(number + 1) for number in range(width)])
        return self._minding_weibo_names(replace(layout, delimiter=delimiter, width=width))

    def _unnamed_pair(self) -> Layout | None:
        """Two columns without a header. The labels are on the side that is short and repeats."""
        for delimiter in _DELIMITERS if self.is_table else UNQUOTED:
            rows = [cells for _, cells in self._rows(delimiter)]
            if mostly([len(r) == 2 or (len(r) > 2 and delimiter in UNQUOTED) for r in rows]):
                sides = [[row[at].strip() for row in rows if len(row) > 1] for at in (0, -1)]
                costs = [sum(map(len, set(side))) for side in sides]
                label = costs.index(min(costs))
                is_wider = delimiter == "\t" and mostly([len(row) > 2 for row in rows])
                if not is_wider and mostly([len(c) <= _LONGEST_LABEL for c in sides[label]]):
                    return self._pair(delimiter, label)
        return None

    def _pair(self, delimiter: str, label: int) -> Layout:
        shown = delimiter.replace("\t", "<TAB>")
        description = f"text{shown}label" if label else f"label{shown}text"
        layout = Layout(f"{description} lines", delimiter, width=2, text=1 - label, label=label)
        return self._minding_weibo_names(layout)

    def _minding_weibo_names(self, layout: Layout) -> Layout:
        """In `text|label` lines 心 is ❤️, but good beside bad is a class and not Weibo's 👍."""
        if layout.delimiter != "|" or layout.width != 2 or layout.label != 1:
            return layout
        labels = [row[-1].strip() for number, row in self._rows("|") if number > layout.header_line]
        named = sum(bool(emoji_named(label) or split_post(label)[1]) for label in labels)
        moods = sum(bool(mood_named(label)) and not emoji_named(label) for label in labels)
        if 10 * moods > len(labels) or 4 * named < len(labels):
            return layout
        description = f"{layout.description}, with Weibo's names as emoji"
        return replace(layout, description=description, names_are_emoji=True)

    def _one_column(self) -> Layout:
        width, _ = self._widest()
        if width > 1 and self.wants_label and self.labelled:
            raise MojimateError(
                f"{self.path} has {width} columns, and no header that names a text and a label. "
                "Give --text-column and --label-column, by name or by number."
            )
        return Layout("one text a line", "\t")
