"""Reads messages whole and clause by clause, to find their situations and the care they need."""

from collections.abc import Sequence

import numpy as np

from ..models.base import BaseModel
from ..models.convolution import Words
from ..models.folder import Array
from ..ranking.things import Thing
from ..text.doc import Doc
from .care import Care, Gravity, Tact

# How far a last clause that is surely bad news takes over from the message as a whole.
BAD_ENDING = 0.6


class Assessor:
    """Uses the base model alone, so that no configured classifier can weaken tact."""

    def __init__(self, base: BaseModel) -> None:
        self._base, self._tact = base, Tact()
        self._gravity_of = np.array(
            [[(s.gravity or "light") == kind for kind in Gravity._fields] for s in base.situations],
            "f4",
        )
        self._is_negative = np.array([s.mood == "negative" for s in base.situations], "f4")

    def assess(
        self, messages: Sequence[Doc], things: Sequence[list[Thing]]
    ) -> tuple[list[Care], Array]:
        """Each message's care, and the chance of each situation."""
        sober = [self._tact.sober(message.words) for message in messages]
        parts: list[Words] = []
        readings = []  # for each message, the rows of its sober words and of their clauses
        for row, (message, words) in enumerate(zip(messages, sober, strict=True)):
            start, is_sober = len(messages) + len(parts), words == message.words
            parts += self._tact.clauses(words) if is_sober else [words, *self._tact.clauses(words)]
            readings.append([row] * is_sober + list(range(start, len(messages) + len(parts))))
        situations = self._base.situations_of(self._base.encoded(messages, also=parts))
        gravity = list(map(Gravity._make, (situations @ self._gravity_of).tolist()))
        cares = [
            self._tact.care(words, [gravity[row] for row in rows], named)
            for words, rows, named in zip(sober, readings, things, strict=True)
        ]
        for row, care in enumerate(cares):
            if care.distress:  # a laugh or a cheerful first half must not choose the emoji
                situations[row] = situations[readings[row][care.gravest_part]]
            elif readings[row][-1] != row:
                ending = situations[readings[row][-1]]
                share = BAD_ENDING * float(ending @ self._is_negative) ** 2
                situations[row] += share * (ending - situations[row])
        return cares, situations[: len(messages)]
