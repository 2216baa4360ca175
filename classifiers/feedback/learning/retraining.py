"""One retraining: sift the feedback, learn from it, pass the gate, promote."""

import heapq
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...batches import batches
from ...models.folder import Array
from ...safety.care import emoji_kinds
from ...suggester import Suggester
from ...text.doc import MAX_TEXT_LENGTH, Doc, read
from ...text.emoji import base_emoji
from ...text.labels import MOODS
from ...types import Request
from ..learned import Cues, Learned, fingerprint
from ..tastes import Choice
from ..terms import terms_of
from ..versions import Version, Versions
from .gate import people_to_hold_out, refusal, score_lessons, score_phrases
from .phrases import Known, Phrases
from .records import Example, Lesson, Report, Row
from .taste import find_tastes
from .teach import teach

MAX_EXAMPLES = 3
# Keeps a retraining within 1 GB. In any script, a text has at most about one term for each byte.
MAX_TEXT_BYTES = 3_000_000
_LEAST_BYTES = 50  # what even the shortest lesson counts for


def _within_budget(given: Iterable[Lesson]) -> tuple[list[Lesson], int]:
    """The lessons to read, and how many are left out: the longest first, then the oldest."""
    kept: list[tuple[int, int, Lesson]] = []
    total = number = 0
    for number, lesson in enumerate(given, 1):
        cost = max(len(lesson.text.encode(errors="replace")), _LEAST_BYTES)
        heapq.heappush(kept, (-cost, number, lesson))
        total += cost
        while total > MAX_TEXT_BYTES:
            total += heapq.heappop(kept)[0]
    return [lesson for _, _, lesson in sorted(kept, key=lambda one: one[1])], number - len(kept)


class _Feedback:
    """The usable feedback."""

    def __init__(self, given: Iterable[Lesson], base: Suggester) -> None:
        self._base = base
        lessons, left_out = _within_budget(given)
        self.skipped = +Counter(too_much=left_out)
        self._emoji_rows: list[Row] = []
        self._mood_rows: list[Row] = []
        self._taken: set[tuple[int, str, str]] = set()
        # Newest first, and corrections before taps: the first to speak of a message stands.
        ordered = sorted(lessons, key=lambda lesson: lesson.explicit)[::-1]
        self.lessons: list[Lesson] = []
        for batch in batches(ordered, lambda lesson: len(lesson.text)):
            self._sift(batch)
        self._emoji_rows.reverse()
        self._mood_rows.reverse()

    def _sift(self, lessons: Sequence[Lesson]) -> None:
        requests = [Request(read(lesson.text[:MAX_TEXT_LENGTH])) for lesson in lessons]
        for lesson, found in zip(lessons, self._base.find(requests), strict=True):
            message, care = found.doc, found.care
            message.computed.clear()
            emoji = tuple(dict.fromkeys(map(base_emoji, lesson.emoji)))
            moods = (lesson.mood,) if lesson.mood in MOODS else ()
            if message.unsupported or not message.words or not (emoji or moods):
                self.skipped["unreadable"] += 1
            elif not all(map(care.suits, emoji)) or (care.grave and moods == ("positive",)):
                self.skipped["tactless"] += 1
            else:
                row = Row(lesson, message, fingerprint(message), Choice.of(found), emoji)
                self._take(row, moods)

    def _take(self, row: Row, moods: tuple[str, ...]) -> None:
        stands = False
        for part, labels, rows in (
            ("emoji", row.labels, self._emoji_rows),
            ("mood", moods, self._mood_rows),
        ):
            if labels and (row.lesson.person, row.key, part) not in self._taken:
                self._taken.add((row.lesson.person, row.key, part))
                rows.append(replace(row, labels=labels))
                stands = True
        if stands:
            self.lessons.append(row.lesson)
        else:
            self.skipped["replaced"] += 1

    def _encode(self, docs: Sequence[Doc]) -> Array:
        return np.concatenate([self._base.encode(b) for b in batches(docs, lambda d: len(d.text))])

    def learn(
        self, known: Sequence[Known], without: Container[int] = ()
    ) -> tuple[Learned, list[Lesson]]:
        """A candidate, and the lessons that it rests on."""
        emoji_rows, mood_rows = (
            [row for row in rows if row.lesson.person not in without]
            for rows in (self._emoji_rows, self._mood_rows)
        )
        emoji, for_emoji = teach(emoji_rows, known, self._encode)
        mood, for_mood = teach(mood_rows, known, self._encode)
        # An emoji that a term explains says nothing of people's taste elsewhere.
        tastes, for_tastes = find_tastes([row for row in emoji_rows if row not in for_emoji])
        used = {row.lesson for row in for_emoji | for_mood | for_tastes}
        lessons = [lesson for lesson in self.lessons if lesson in used]
        return Learned("candidate", emoji, mood, tastes), lessons


def _drop_merry_terms(cues: Cues, lapses: Iterable[str]) -> None:
    """Or one such term would have every later retraining refused, with no way to remove it."""
    for text in lapses:
        for term in terms_of(read(text)) & cues.terms.keys():
            if cues.terms[term][0] in emoji_kinds()["merry"]:
                del cues.terms[term]


def _examples(lessons: Sequence[Lesson], *suggesters: Suggester) -> list[Example]:
    """Only admins' own texts: the report must not show one person's messages to another."""
    texts = list(dict.fromkeys(lesson.text for lesson in lessons if lesson.admin))[:MAX_EXAMPLES]
    return [
        Example(text, *([offer.emoji for offer in s.suggest(text).emoji] for s in suggesters))
        for text in texts
    ]


def retrain(
    lessons: Iterable[Lesson],
    versions: Versions,
    *,
    classifier: str = "emoji",
    sentiment: str = "sentiment",
    progress: Callable[[str], None] = lambda stage: None,
    again: Version | None = None,
) -> Report:
    """Learn from consented feedback, oldest first. Nothing is written unless the gate opens.

    `again` is a version to rebuild. It has beaten its forerunner before, so it is only checked
    against the shipped model for harm.
    """
    progress("reading")
    active = Suggester.load(classifier=classifier, sentiment=sentiment, versions=versions)
    base = active.with_learned(None)
    active = base if again else active
    usable = _Feedback(lessons, base)
    # What the active version learned from rows that have since been replaced must be unlearned.
    has_learned = not again and any(version.active and version.rows for version in versions.all())
    if not usable.lessons and not has_learned:
        return Report(False, skipped=dict(usable.skipped), refusal="nothing_to_learn")

    progress("fitting")
    phrases = Phrases.sample()
    learned, used = usable.learn(phrases.known)
    skipped = dict(usable.skipped + Counter(too_few_people=len(usable.lessons) - len(used)))
    if not used and not has_learned:
        return Report(False, skipped=skipped, refusal="nothing_to_learn")

    progress("checking")
    candidate = base.with_learned(learned)
    old, new = (score_phrases(suggester, phrases.tested) for suggester in (active, candidate))
    if lapses := new.lapses - old.lapses:
        _drop_merry_terms(learned.emoji.cues, lapses)
        new = score_phrases(candidate, phrases.tested)
    before, after = old.figures(), new.figures()
    if used:
        before["feedback"], after["feedback"] = (
            score_lessons(s, used) for s in (active, candidate)
        )
    reason = refusal(old, new)
    if not again and (absent := people_to_hold_out(usable.lessons)):
        unseen = [lesson for lesson in usable.lessons if lesson.person in absent]
        # An active version that has learned from these people would be marking its own homework.
        is_fair = not any(v.active and v.people & absent for v in versions.all())
        before["held_out"] = score_lessons(active if is_fair else base, unseen)
        of_the_rest, _ = usable.learn(phrases.known, without=absent)
        after["held_out"] = score_lessons(base.with_learned(of_the_rest), unseen)
        if after["held_out"] < before["held_out"]:
            reason = reason or "worse_on_feedback"

    name = None
    if reason is None:
        manifest, arrays = learned.saved()
        # Everybody whose rows were read: even a row that taught nothing was counted against a cue.
        people = sorted({lesson.person for lesson in usable.lessons})
        facts = {"base": base.version, "rows": len(used), "figures": after, "people": people}
        facts |= manifest | {"row_ids": sorted(lesson.row_id for lesson in usable.lessons)}
        name = versions.restore(again, facts, arrays) if again else versions.promote(facts, arrays)
    examples = _examples(used, active, candidate)
    return Report(reason is None, name, len(used), skipped, reason, before, after, examples)
