"""Gathers one message's findings: its care, its things, and the feeling emoji as ranked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from ..languages import languages
from ..models.base import BaseModel, length_of
from ..models.folder import Array
from ..models.heads import Linear, softmax
from ..safety.care import Care
from ..safety.detector import Detector, in_reply_to
from ..text.doc import Doc
from ..text.emoji import family
from ..types import Offer, Request
from .context import exchanges, news_matrix
from .findings import Findings
from .ranker import EmojiTable, Opinions, table_emoji
from .things import Things

CONFIDENT = 0.5

_CANDIDATES = 24
_OTHERS = 24
_WORDS_READ = 60
_UNWANTED = ("advert", "code")

_things_of = cache(Things)


class Candidates:
    """Sees the classifiers' probabilities, and nothing of what kind they are."""

    def __init__(self, base: BaseModel, labels: Sequence[str], name: str) -> None:
        self._base, self._labels, self._name = base, labels, name
        self._detector, self._things = Detector(base), _things_of(base)
        situations = base.situations
        emoji = table_emoji(situations, list(languages().values()))
        self.table = cache(lambda language: EmojiTable(situations, language, emoji))
        self.usage_columns = np.array([[family(a) == b for b in emoji] for a in labels], "f4")
        self._news = news_matrix(situations)
        kinds = {
            "plain": [s.mood == "neutral" for s in situations],
            "positive": [s.mood == "positive" for s in situations],
            "negative": [s.mood == "negative" for s in situations],
            "big": [s.importance == "big" for s in situations],
            "routine": [s.importance == "routine" for s in situations],
            "unwanted": [s.name in _UNWANTED for s in situations],
        }
        self._kinds, self._kind_of = list(kinds), np.array(list(kinds.values()), "f4").T

    @cached_property
    def _ranker(self) -> Linear:
        """Not at once: the recipe needs the tables before it has fitted the ranker."""
        return Linear.from_arrays(self._base.ranker)

    def _read(self, request: Request, situations: Array, moods: Array) -> tuple[Care, Array, Array]:
        """The care, the situations and the moods, in the light of what it replies to."""
        base, doc, context = self._base, request.doc, request.context
        alone = situations
        care, situations = self._detector.assess(doc, situations)
        if context and context.words and not context.unsupported:
            before, theirs = self._detector.assess(context, base.situations_of([context])[0])
            if not care.grave:
                reply, earlier = (base.reader.features([one]) for one in (doc, context))
                exchange = exchanges(reply, situations[None], earlier, theirs[None], self._news)
                situations = softmax(exchange.logits(base.replies))[0]
            care = in_reply_to(care, before)
        if request.sober:
            care = replace(care, serious=True, distress=True, faint=False)
        if situations is not alone:
            moods = moods * (situations @ base.mood_of + 0.01) / (alone @ base.mood_of + 0.01)
        return care, situations, moods

    def _familiarity(self, doc: Doc) -> float:
        """The ranker was fitted on language, and would be just as sure of gibberish."""
        unknown = [not self._base.ngrams.knows(word) for word in doc.folded[:_WORDS_READ]]
        return 1 - (sum(unknown) / (len(unknown) + 0.2)) ** 2

    def find(self, request: Request, situations: Array, moods: Array, usage: Array) -> Findings:
        doc, table = request.doc, self.table(request.doc.languages[0])
        care, situations, moods = self._read(request, situations, moods)
        if not doc.words:
            situations, moods = (
                np.full_like(situations, 1 / len(situations)),
                np.array([2, 3, 2]) / 7,
            )
        if doc.emoji and not care.grave:
            situations, moods = table.with_faces(situations, moods, doc.emoji)
        if request.memory.mood and not care.certain:
            situations = table.in_mood(situations, request.memory.mood)
        things = [] if care.grave else self._things.find(doc)
        if things:
            care = replace(care, named=frozenset(family(e) for t in things for e in t.emoji))

        moods = moods / moods.sum()
        opinions = Opinions(situations, moods, usage @ self.usage_columns, length_of(doc))
        chances = self._ranker.probabilities(table.features(opinions))[:, 1]
        chances *= self._familiarity(doc)
        best = np.argsort(-chances)[:_CANDIDATES].tolist()
        likeliest = [self._base.situations[at] for at in np.argsort(-situations)[:_OTHERS].tolist()]
        surest, confident = int(usage.argmax()), None
        if usage[surest] >= CONFIDENT and not (request.context or request.memory.mood):
            # An emoji can fit beyond doubt although only half of all writers would choose it.
            chance = max(usage[surest], chances @ self.usage_columns[surest])
            confident = Offer(self._labels[surest], float(chance), self._name)
        return Findings(
            doc,
            likeliest[0],
            moods.tolist(),
            [
                (table.emoji[at], chance)
                for at, chance in zip(best, chances[best].tolist(), strict=True)
            ],
            [situation.best(doc.languages[0])[0] for situation in likeliest],
            things,
            care,
            dict(zip(self._kinds, (situations @ self._kind_of).tolist(), strict=True)),
            confident,
        )
