"""Measures a model, and decides whether a candidate may replace the active one."""

import math
import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from statistics import fmean

from ...ranking.findings import Findings
from ...ranking.selection import compose
from ...safety.care import emoji_kinds
from ...suggester import Suggester
from ...text.doc import read
from ...text.emoji import family
from ...types import Memory, Request, Suggestion
from ..learned import Learned
from ..tastes import CAUTIONS
from ..terms import terms_of
from .phrases import Known
from .records import SharedRow
from .votes import MIN_PEOPLE

MAX_LOSS = 1.0  # in points
ROWS_FOR_HOLDING_OUT = 200
_HELD_OUT_SHARE = 0.2
_MAX_ROWS_SCORED = 1000


@dataclass(frozen=True)
class PhraseScore:
    fitting: float
    """The percentage of held-out phrases whose first suggestion fits their situation."""
    moods: float
    """The percentage that get their situation's mood."""
    lapses: frozenset[str]
    """Phrases of bad news that were offered a merry emoji."""

    def figures(self) -> dict[str, float]:
        return {"phrases": self.fitting, "moods": self.moods, "tact_lapses": len(self.lapses)}


def _percent(shares: Iterable[float]) -> float:
    return round(100 * fmean(shares), 1)


class Gate:
    """The shipped model reads each text once, however many candidates are tried on it."""

    def __init__(self, base: Suggester, phrases: Sequence[Known]) -> None:
        self._phrases = phrases
        self._findings = base.find([Request(phrase.doc) for phrase in phrases])
        self._reader = base.reader

    def answer(self, learned: Learned, found: Findings) -> Suggestion:
        learned.apply(found := copy(found), self._reader)
        return compose(found, Memory(), math.inf)

    def score_phrases(self, learned: Learned) -> PhraseScore:
        merry = emoji_kinds()["merry"]
        # An emoji that the phrasebook does not foresee fits where people chose it.
        liked = {
            (taste.label, name)
            for taste in learned.tastes
            if taste.may_overturn
            for name in taste.situations
        }
        fits, moods, lapses = [], [], set()
        for phrase, found in zip(self._phrases, self._findings, strict=True):
            answer, fitting = self.answer(learned, found), phrase.labels | found.care.named
            offered = [family(offer.emoji) for offer in answer.emoji]
            fits.append(
                any(e in fitting or (e, phrase.situation.name) in liked for e in offered[:1])
            )
            moods.append(answer.sentiment.label in phrase.labels)
            if phrase.situation.gravity and not merry.isdisjoint(offered):
                lapses.add(answer.text)
        return PhraseScore(_percent(fits), _percent(moods), frozenset(lapses))

    def score_rows(self, learned: Learned, rows: Mapping[SharedRow, Findings]) -> float:
        """How often the first emoji and the mood are those given. Each person counts the same."""
        by_person = defaultdict(list)
        for row in random.Random(0).sample(list(rows), min(len(rows), _MAX_ROWS_SCORED)):
            answer = self.answer(learned, rows[row])
            if row.emoji:
                first = {family(offer.emoji) for offer in answer.emoji[:1]}
                by_person[row.person].append(not first.isdisjoint(map(family, row.emoji)))
            if row.mood:
                by_person[row.person].append(answer.sentiment.label == row.mood)
        return _percent(map(fmean, by_person.values()))

    def tempered(self, learned: Learned, before: PhraseScore) -> tuple[Learned, PhraseScore]:
        """Without the terms that cause a lapse, and with tastes no bolder than the checks allow.

        Or one of them would have every retraining refused, and all else with it.
        """
        lapses = self.score_phrases(learned).lapses - before.lapses
        terms, merry = {t for text in lapses for t in terms_of(read(text))}, emoji_kinds()["merry"]
        gone = {cue.lesson for cue in learned.terms if cue.term in terms and cue.label in merry}
        learned = replace(
            learned,
            lessons=[lesson for lesson in learned.lessons if lesson.id not in gone],
            terms=[cue for cue in learned.terms if cue.lesson not in gone],
        )
        shipped, plain = map(self.score_phrases, (Learned(), replace(learned, tastes=())))
        for caution in CAUTIONS:
            after = self.score_phrases(candidate := replace(learned, caution=caution))
            # Against the shipped model too, or each retraining could lose another point. Tastes
            # may spend half, since a caution chosen on these phrases does worse on others.
            is_worse = refusal(before, after) or refusal(shipped, after)
            if not learned.tastes or not (is_worse or refusal(plain, after, MAX_LOSS / 2)):
                break
        return candidate, after


def people_to_hold_out(rows: Collection[SharedRow]) -> set[int]:
    """Nobody, where there are too few for it: one account must not hold a veto."""
    people = sorted({row.person for row in rows if not row.admin})
    if len(rows) < ROWS_FOR_HOLDING_OUT or len(people) < MIN_PEOPLE:
        return set()
    count = max(MIN_PEOPLE, round(_HELD_OUT_SHARE * len(people)))
    return set(random.Random(0).sample(people, count))


def refusal(before: PhraseScore, after: PhraseScore, most: float = MAX_LOSS) -> str | None:
    if after.lapses - before.lapses:
        return "tact"
    loss = max(before.fitting - after.fitting, before.moods - after.moods)
    return "worse_on_phrases" if round(loss, 1) > most else None
