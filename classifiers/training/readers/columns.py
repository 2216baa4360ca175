"""Finds the text and the label among a header's columns or an object's keys."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ...errors import MojimateError
from ...text.chinese import to_simplified
from ..options import Reading
from .files import Source
from .labels import folded

# The likeliest first.
TEXT_NAMES = str.split("""
text review content sentence comment message tweet post body texta reviewtext tweettext
commenttext sentimenttext 文本 内容 评论 评论内容 评价内容 微博内容 正文 句子 消息
""")
LABEL_NAMES = str.split("""
label labels emoji sentiment mood emotion class category polarity target tag rating stars
标签 表情 情感 情绪 类别 分类 情感倾向 情绪标签 评分
""")
_METADATA = re.compile(r"(.*(id|at|time|date|user|name|author|url|时间|日期|用户))?")


class Columns(NamedTuple):
    description: str
    text: int
    label: int | None = None
    names_are_emoji: bool = False


@lru_cache(maxsize=1024)
def column_name(cell: str) -> str:
    return re.sub(r"[\W_]", "", to_simplified(folded(cell)))


def find_columns(source: Source, cells: Sequence[str], reading: Reading) -> Columns:
    names = [column_name(cell) for cell in cells]

    def missing(what: str, advice: str) -> MojimateError:
        listed = ", ".join(repr(cell.strip()[:40]) for cell in cells[:20])
        return MojimateError(f"{source} has no {what} among {listed}. {advice}")

    def find(given: str | None, known: Sequence[str], option: str) -> int | None:
        for name in [column_name(given)] if given else known:
            if names.count(name) > 1:
                raise MojimateError(
                    f"{source} has several columns named {name!r}. Give {option} a number."
                )
            if name in names:
                return names.index(name)
        if given and not (given.isdecimal() and 1 <= int(given) <= len(cells)):
            raise missing(f"column {given!r}", f"Check {option}.")
        return int(given) - 1 if given else None

    if (text := find(reading.text_column, TEXT_NAMES, "--text-column")) is None:
        raise missing("text column", "Name it with --text-column.")
    known = ["mood"] * reading.prefers_moods + LABEL_NAMES
    label = find(reading.label_column, known, "--label-column") if reading.wants_label else None
    if label == text:
        raise MojimateError(f"{source}: the texts and the labels are the same column.")
    description = f"texts in {cells[text].strip()!r}"
    others = [name for at, name in enumerate(names) if at not in (text, label)]
    if label is None:
        if reading.wants_label and reading.labelled and not all(map(_METADATA.fullmatch, others)):
            advice = "Name it with --label-column, or give --format posts for raw posts."
            raise missing("label column", advice)
        return Columns(description, text)
    description += f", labels in {cells[label].strip()!r}"
    if (rivals := [name for name in others if name in LABEL_NAMES]) and not reading.label_column:
        description += f" (--label-column chooses {rivals[0]!r})"
    return Columns(description, text, label, names[label] in ("emoji", "表情"))
