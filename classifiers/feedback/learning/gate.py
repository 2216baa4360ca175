"""Measures a model, and decides whether a candidate may replace the active one."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from ...safety.care import emoji_kinds
from ...suggester import Suggester
from ...text.emoji import family
from .cues import MIN_PEOPLE
from .phrases import Known
from .records import Lesson

MAX_LOSS_ON_PHRASES = 1.0
ROWS_FOR_HOLDING_OUT = 200
_HELD_OUT_SHARE = 0.2
_MAX_ROWS_SCORED = 4000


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


def score_phrases(suggester: Suggester, phrases: Sequence[Known]) -> PhraseScore:
    merry = emoji_kinds()["merry"]
    fits, moods, lapses = [], [], set()
    answers = suggester.suggest_many([phrase.message.text for phrase in phrases])
    for phrase, answer in zip(phrases, answers, strict=True):
        offered = [family(offer.emoji) for offer in answer.emoji]
        fits.append(not (phrase.labels | answer.care.named).isdisjoint(offered[:1]))
        moods.append(answer.sentiment.label in phrase.labels)
        if phrase.is_bad_news and not merry.isdisjoint(offered):
            lapses.add(answer.text)
    return PhraseScore(_percent(fits), _percent(moods), frozenset(lapses))


def score_lessons(suggester: Suggester, lessons: Sequence[Lesson]) -> float:
    """How often the first emoji and the mood are those given. Each person counts the same."""
    sample = random.Random(0).sample(lessons, min(len(lessons), _MAX_ROWS_SCORED))
    answers = suggester.suggest_many([lesson.text for lesson in sample])
    by_person = defaultdict(list)
    for lesson, answer in zip(sample, answers, strict=True):
        if lesson.emoji:
            first = {family(offer.emoji) for offer in answer.emoji[:1]}
            by_person[lesson.person].append(not first.isdisjoint(map(family, lesson.emoji)))
        if lesson.mood:
            by_person[lesson.person].append(answer.sentiment.label == lesson.mood)
    return _percent(map(fmean, by_person.values()))


def people_to_hold_out(lessons: Sequence[Lesson]) -> set[int]:
    """Nobody, where there are too few for it: one account must not hold a veto."""
    people = sorted({lesson.person for lesson in lessons if not lesson.admin})
    if len(lessons) < ROWS_FOR_HOLDING_OUT or len(people) < MIN_PEOPLE:
        return set()
    count = max(MIN_PEOPLE, round(_HELD_OUT_SHARE * len(people)))
    return set(random.Random(0).sample(people, count))


def refusal(before: PhraseScore, after: PhraseScore) -> str | None:
    if after.lapses - before.lapses:
        return "tact"
    loss = max(before.fitting - after.fitting, before.moods - after.moods)
    return "worse_on_phrases" if round(loss, 1) > MAX_LOSS_ON_PHRASES else None
