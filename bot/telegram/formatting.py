"""A text whose bold, links, spoilers and code keep their places while it is cut and added to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from telegram import MessageEntity

from ..unicode import utf16, utf16_length

CODE_FENCES: dict[str, str] = {MessageEntity.CODE: "`", MessageEntity.PRE: "```"}
_QUOTES = (MessageEntity.BLOCKQUOTE, MessageEntity.EXPANDABLE_BLOCKQUOTE)
_STYLES = (
    *_QUOTES,
    MessageEntity.BOLD,
    MessageEntity.ITALIC,
    MessageEntity.UNDERLINE,
    MessageEntity.STRIKETHROUGH,
    MessageEntity.SPOILER,
)
_EDGES = re.compile(r"\A\s+|(?<!\s)\s++\Z")

Entity = dict[str, Any]  # as Telegram's JSON, but with `start` and `end` as Python counts them


@dataclass(frozen=True)
class Formatted:
    """Code stands between the backticks that it was typed in, so that it is not read as words."""

    text: str
    entities: list[Entity] = field(default_factory=list)

    @classmethod
    def from_telegram(cls, text: str, entities: Iterable[MessageEntity]) -> Self:
        def index(offset: int) -> int:
            return len(units[: 2 * offset].decode("utf-16-le", "replace"))

        units, kept = utf16(text), []
        for entity in entities:
            fields = entity.to_dict()
            offset, length = fields.pop("offset"), fields.pop("length")
            if entity.user:  # a mention needs no more, and nobody's name may be stored
                fields["user"] = {"id": entity.user.id, "is_bot": False, "first_name": ""}
            kept.append(fields | {"start": index(offset), "end": index(offset + length)})
        result = cls(units.decode("utf-16-le", "replace"), kept)
        for start, end, fence in result._code():
            result = result.inserting([(start, fence), (end, fence)])
        return result.without(re.compile("\0+")).stripped()  # PostgreSQL takes no NUL

    def for_telegram(self) -> tuple[str, Sequence[MessageEntity]]:
        result = self
        for start, end, fence in self._code():
            result = result.cut(end, end + len(fence)).cut(start - len(fence), start)
        entities = []
        for fields in map(dict, result.entities):
            start, end = (utf16_length(result.text[: fields.pop(key)]) for key in ("start", "end"))
            entities.append(
                MessageEntity.de_json(fields | {"offset": start, "length": end - start})
            )
        return result.text, entities

    @property
    def protected(self) -> tuple[tuple[int, int], ...]:
        """Links, mentions and code, which an emoji inside would break."""
        return tuple(
            (entity["start"] - margin, entity["end"] + margin)
            for entity in self.entities
            if entity["type"] not in _STYLES
            for margin in [len(CODE_FENCES.get(entity["type"], ""))]
        )

    def inserting(self, insertions: Iterable[tuple[int, str]]) -> Self:
        """What goes in at an entity's edge stays outside it, unless that would split a quote."""
        text, entities = self.text, [dict(entity) for entity in self.entities]
        for at, added in sorted(insertions, reverse=True):
            text = text[:at] + added + text[at:]
            for entity in entities:
                grows = entity["type"] in _QUOTES
                entity["start"] += len(added) * (at + grows <= entity["start"])
                entity["end"] += len(added) * (at - grows < entity["end"])
        return type(self)(text, entities)

    def with_emoji(self, emoji: str) -> Self:
        # On the line of a closing fence, the emoji would stop the code from being code.
        gap = "\n" if self.text.endswith("```") else " "
        return self.inserting([(len(self.text), gap + emoji)])

    def cut(self, start: int, end: int) -> Self:
        def moved(at: int) -> int:
            return min(at, max(start, at - (end - start)))

        left = [e | {"start": moved(e["start"]), "end": moved(e["end"])} for e in self.entities]
        kept = [entity for entity in left if entity["start"] < entity["end"]]
        return type(self)(self.text[:start] + self.text[end:], kept)

    def without(self, pattern: re.Pattern[str]) -> Self:
        result = self
        for found in reversed(list(pattern.finditer(self.text))):
            result = result.cut(*found.span())
        return result

    def stripped(self) -> Self:
        return self.without(_EDGES)

    def _code(self) -> list[tuple[int, int, str]]:
        """From the last, so that a change to one moves none of the rest."""
        code = (one for one in self.entities if one["type"] in CODE_FENCES)
        return sorted(((e["start"], e["end"], CODE_FENCES[e["type"]]) for e in code), reverse=True)
