"""Places emoji in a whole message, where a person would put them. It only ever inserts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..safety.care import kinds_of
from ..text.chinese import HAS_HAN
from ..text.doc import Doc
from ..text.emoji import family, is_face
from ..text.sentences import Sentence
from ..types import Amount, Decoration, Offer, Status, Suggestion

MAX_SENTENCES = 40

# The share of sentences that may get one, and how many a short message may always have.
_BUDGETS = {Amount.FEWER: (0.25, 1), Amount.USUAL: (0.6, 3), Amount.MORE: (1.0, 3)}
_SOBER_BUDGET = 2
_SURELY_BIG = 0.8
_WIDE_MARKS = "。！？」』）"


class Part(NamedTuple):
    sentence: Sentence
    doc: Doc
    answer: Suggestion


class _Wish(NamedTuple):
    urgency: float
    sentence: Sentence
    choices: list[str]


def _is_sign(emoji: str) -> bool:
    """Neither a face nor a gesture, so that it can stand for an item of a list."""
    has_feeling = not kinds_of(emoji).isdisjoint(("glad", "upset", "hostile"))
    return not (has_feeling or is_face(emoji) or emoji[0] in "👀🫡👋")


def _wish(sentence: Sentence, answer: Suggestion, whole: Suggestion, amount: Amount) -> _Wish:
    def from_(*sources: str) -> list[Offer]:
        return [offer for offer in answer.emoji if offer.source in sources]

    chosen, things = from_("memory", "group", "learned"), from_("thing")
    if sentence.is_item:
        every = [*(offer.emoji for offer in answer.emoji), *answer.more]
        named = [offer.emoji for offer in chosen + things]
        return _Wish(2, sentence, [*named, *filter(_is_sign, every), *every])
    # "I thought I had passed, but I failed" is glad only until its comma.
    mood, overall = answer.sentiment.label, whole.sentiment.label
    is_overruled = sentence.is_clause and overall == "negative" and mood != overall
    has_feeling = (answer.status is Status.SURE or mood == "negative") and not answer.routine
    if is_overruled:
        offers = [*chosen, *(thing for thing in things if whole.care.suits(thing.emoji))]
    elif has_feeling or amount is Amount.MORE:
        # Among plainly glad faces, the thing that the gladness is about says more.
        is_mild = answer.sentiment.label != "negative" and answer.importance < _SURELY_BIG
        offers = [*chosen, *(things[:1] if is_mild else []), *answer.emoji]
    else:
        offers = chosen + things
    urgency = offers[0].score * (1 + has_feeling + answer.importance) / 3 if offers else 0
    return _Wish(urgency, sentence, [offer.emoji for offer in offers])


def _insertion(text: str, sentence: Sentence, emoji: str) -> tuple[int, str]:
    if sentence.is_item:
        return sentence.start, f"{emoji} "
    last, follows = text[sentence.end - 1], text[sentence.start : sentence.end].split()[-1]
    is_close = (last in _WIDE_MARKS or HAS_HAN.match(last)) and "/" not in follows  # not a link
    return sentence.end, emoji if is_close else f" {emoji}"


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def place(
    whole: Suggestion,
    every: Sequence[Part],
    own_emoji: Sequence[str],
    amount: Amount,
    limit: int | None,
) -> Decoration:
    """A sentence that has an emoji of its own gets none. `limit` counts UTF-16 units."""
    text, answers = whole.text, [whole, *(part.answer for part in every)]
    parts = [
        (sentence, answer)
        for sentence, doc, answer in every
        # Beside a closing fence, an emoji would stop the code from being code.
        if not doc.emoji and not text.endswith("```", 0, sentence.end)
    ]
    graves = [answer for answer in answers if answer.grave]
    share, always = _BUDGETS[amount]
    budget = max(always, math.ceil(share * sum(not part.is_item for part, _ in parts)))
    if graves:  # only the news itself gets one, wherever it was found
        grave_parts = [(part, answer) for part, answer in parts if answer.grave]
        is_in_a_part = any(part.answer.grave for part in every)
        wishes = [
            _Wish(1, part._replace(is_item=False), [offer.emoji for offer in answer.emoji])
            for part, answer in (
                grave_parts if is_in_a_part else [(part, whole) for part, _ in parts[-1:]]
            )
        ]
        budget = min(budget, _SOBER_BUDGET)
    else:
        wishes = [_wish(part, answer, whole, amount) for part, answer in parts]
    room = math.inf if limit is None else limit - _utf16_length(text)
    used, insertions = set(map(family, own_emoji)), []
    for wish in sorted(wishes, key=lambda wish: -wish.urgency):
        allowed = (
            e for e in wish.choices if all(a.allows(e) for a in graves) and family(e) not in used
        )
        emoji = next((e for e in allowed if not whole.care.identity or whole.allows(e)), None)
        if emoji and (budget > 0 or wish.sentence.is_item):
            at, added = _insertion(text, wish.sentence, emoji)
            if (room := room - _utf16_length(added)) >= 0:
                insertions.append((at, added))
                used.add(family(emoji))
                budget -= not wish.sentence.is_item
    needs_support = any(answer.needs_support for answer in answers)
    return Decoration(whole, tuple(sorted(insertions)), bool(graves), needs_support)
