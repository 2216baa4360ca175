"""Reads the shared rows, each once, and keeps those that can count."""

import heapq
from collections import Counter
from collections.abc import Iterable

from ...batches import batches
from ...ranking.findings import Findings
from ...suggester import Suggester
from ...text.doc import MAX_TEXT_LENGTH, read
from ...text.emoji import base_emoji
from ...text.labels import MOODS
from ...types import Request
from ..terms import message_digest
from .records import SharedRow
from .votes import Vote

# These keep a retraining within 1 GB. In any script, a text has at most about a term for each byte.
MAX_TEXT_BYTES = 2_000_000
_LEAST_BYTES = 200  # what even the shortest row counts for
_ENCODINGS_KEPT = 1000  # of up to 100 kB each


def _within_budget(given: Iterable[SharedRow]) -> tuple[list[SharedRow], int]:
    """The rows to read, and how many are left out: the longest first, then the oldest."""
    kept: list[tuple[int, int, SharedRow]] = []
    total = number = 0
    for number, row in enumerate(given, 1):
        cost = max(len(row.text.encode(errors="replace")), _LEAST_BYTES)
        heapq.heappush(kept, (-cost, number, row))
        total += cost
        while total > MAX_TEXT_BYTES:
            total += heapq.heappop(kept)[0]
    return [row for _, _, row in sorted(kept, key=lambda one: one[1])], number - len(kept)


def _findings(texts: Iterable[str], base: Suggester) -> dict[str, Findings]:
    findings: dict[str, Findings] = {}
    for batch in batches(texts, len):
        docs = [read(text[:MAX_TEXT_LENGTH]) for text in batch]
        findings.update(zip(batch, base.find(list(map(Request, docs))), strict=True))
        for doc in docs if len(findings) > _ENCODINGS_KEPT else ():
            del doc.computed[base.reader.encoder]  # its tokens' vectors; the whole text's stays
    return findings


class Sifted:
    def __init__(self, given: Iterable[SharedRow], base: Suggester) -> None:
        rows, left_out = _within_budget(given)
        self.skipped = +Counter(too_much=left_out)
        self.votes: list[Vote] = []
        self.findings: dict[SharedRow, Findings] = {}
        self._taken: set[tuple[int, str, bool]] = set()
        # Newest first, and corrections before taps: the first to speak of a message stands.
        ordered = sorted(rows, key=lambda row: row.explicit)[::-1]
        by_text = _findings(dict.fromkeys(row.text for row in ordered), base)
        for row in ordered:
            if reason := self._take(row, by_text[row.text]):
                self.skipped[reason] += 1
        self.votes.reverse()

    def _take(self, row: SharedRow, found: Findings) -> str | None:
        """Returns the reason, if the row is skipped."""
        doc, care = found.doc, found.care
        emoji = tuple(dict.fromkeys(map(base_emoji, row.emoji)))
        moods = (row.mood,) if row.mood in MOODS else ()
        if doc.unsupported or not doc.words or not (emoji or moods):
            return "unreadable"
        if not all(map(care.suits_taught, emoji)) or (care.grave and moods == ("positive",)):
            return "tactless"
        digest = message_digest(doc)
        for is_mood, labels in ((False, emoji), (True, moods)):
            if labels and (row.person, digest, is_mood) not in self._taken:
                self._taken.add((row.person, digest, is_mood))
                self.votes.append(Vote(row, found, digest, labels))
                self.findings[row] = found
        return None if row in self.findings else "replaced"
