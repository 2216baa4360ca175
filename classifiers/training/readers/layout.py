"""What every format comes down to: numbered records, each with a text and perhaps labels."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import MojimateError
from ..progress import shortened
from .files import Source

Fields = tuple[str, Sequence[str]]
"""A text and its label cells."""


class BadRowError(Exception):
    """Costs one row. Its reason never repeats the row's text."""


@dataclass(frozen=True)
class Layout:
    description: str
    records: Callable[[], Iterable[tuple[int, Any]]]
    """One pass over the file. The number is a line's, or in JSON an item's."""
    fields: Callable[[Any], Fields]
    has_labels: bool = True
    """If not, the label is the file's name or the text's own emoji."""
    names_are_emoji: bool = False
    is_bare: bool = False
    """One text a line, with nothing that says what the texts are."""


def in_doubt(source: Source, problem: str, first_line: str, advice: str) -> MojimateError:
    return MojimateError(f"{source} {problem}. It begins: {shortened(first_line, 80)}\n{advice}")


def mostly(truths: Iterable[object]) -> bool:
    votes = list(map(bool, truths))
    return 2 * sum(votes) > len(votes)
