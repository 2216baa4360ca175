"""JSON Lines, a JSON array of objects, and Telegram Desktop's export."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from types import SimpleNamespace
from typing import Any

import ijson

from ...errors import MojimateError
from ..options import Reading
from .columns import column_name, find_columns
from .files import MAX_LINE, Source
from .layout import BadRowError, Fields, Layout
from .tables import SAMPLE

TELEGRAM = re.compile(
    r'\{(?:(?P<account>\s*"about"\s*:\s*"[^"]*Telegram|.{0,999}?"chats"\s*:\s*\{)'
    r'|.{0,999}?"messages"\s*:\s*\[\s*\{\s*"(?:id|type|date|from)")',
    re.DOTALL,
)
MAX_ITEM = 20 * MAX_LINE


def items(source: Source, prefix: str) -> Iterator[tuple[int, Any]]:
    """One at a time, since such a file may be one line of gigabytes."""
    held = 0

    def read(size: int) -> bytes:
        nonlocal held
        if (held := held + len(part := text.read(size))) > MAX_ITEM:
            raise MojimateError(f"{source} has an item of over {MAX_ITEM:,} characters.")
        return part.removeprefix("\ufeff").encode(errors="surrogateescape")

    number = 0
    try:
        with source.text() as text:
            for number, item in enumerate(ijson.items(SimpleNamespace(read=read), prefix), 1):
                held = 0
                yield number, item
    except ijson.JSONError:
        raise MojimateError(
            f"{source} is cut short after item {number}, or has what JSON forbids, such as NaN."
        ) from None


def _cell(value: object) -> str:
    if isinstance(value, dict | list):
        raise BadRowError("a nested value where a text or a label should be")
    return "" if value is None else str(value)


def _by_name(record: Any) -> dict[str, Any]:
    try:
        record = json.loads(record) if isinstance(record, str) else record
        return {column_name(key): value for key, value in record.items()}
    except (ValueError, AttributeError, RecursionError):
        raise BadRowError("not a JSON object") from None


def objects(
    source: Source, records: Callable[[], Iterable[tuple[int, Any]]], reading: Reading
) -> Layout:
    found: dict[str, Any] = {}
    for _, record in islice(records(), SAMPLE):
        with suppress(BadRowError):  # the reader reports it
            found |= dict.fromkeys(_by_name(record))
    if not (keys := list(found)):
        raise MojimateError(f"{source} is JSON, but neither an array of objects nor one a line.")
    description, text, label, names_are_emoji = find_columns(source, keys, reading)

    def fields(record: Any) -> Fields:
        own = _by_name(record)
        labels = None if label is None else own.get(keys[label])
        cells = labels if isinstance(labels, list) else [labels]
        return _cell(own.get(keys[text])), list(map(_cell, cells))

    return Layout(description, records, fields, label is not None, names_are_emoji)


def telegram(source: Source, is_account: bool, author: str | None) -> Layout:
    """One chat's export, or the whole account's."""

    def fields(message: Any) -> Fields:
        if not isinstance(message, dict) or message.get("type") != "message":
            raise BadRowError("a service message")
        authors = (message.get("from"), message.get("from_id"))
        is_theirs = author in authors or f"user{author}" in authors
        if author and (not is_theirs or "forwarded_from" in message):
            raise BadRowError("not by --author")
        text = message.get("text")  # with formatting or links, a list of parts
        parts = text if isinstance(text, list) else [text]
        return "".join(_cell(p.get("text") if isinstance(p, dict) else p) for p in parts), []

    prefix = "chats.list.item." * is_account + "messages.item"
    return Layout("Telegram's export", partial(items, source, prefix), fields, has_labels=False)
