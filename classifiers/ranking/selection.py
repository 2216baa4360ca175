"""Draws up one message's offer: feelings, things, learned and personal emoji, within its care."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise

from ..safety.care import emoji_kinds, kinds_of
from ..text.doc import Doc
from ..text.emoji import as_reaction, emoji_version, family, qualified, with_skin_tone
from ..text.labels import MOODS
from ..types import MAX_MORE, MAX_SUGGESTIONS, Memory, Offer, Sentiment, Status, Suggestion
from . import memory as personal
from .findings import Findings
from .things import Rank

SURE = 0.6
LIKELY = 0.5
FEWEST = 3
MOST_WHEN_UNSURE = 4

_WORTH_A_LATE_PLACE = 0.45
_SURE_TO_BE_HARSH = 0.3
_TOO_NEGATIVE_TO_LAUGH = 0.25
_MAYBE_UNWANTED = 0.25
_MAX_THINGS = 2
_CORRECTED_MOOD = 0.9
_TAUGHT = ("learned", "group")


def _is_misread(emoji: str, found: Findings) -> bool:
    """By the readers of this language, outside the situations that it lists the emoji for."""
    language = found.doc.languages[0]
    listed = (language.emoji or {}).get(found.situation.name, "")
    return emoji in language.avoided_emoji.split() and emoji not in listed


def _feeling_offers(found: Findings) -> list[Offer]:
    offers = [found.confident] if found.confident else []
    offers += [
        Offer(e, chance, "situation", found.situation.name) for e, chance in found.candidates
    ]
    harsh = emoji_kinds()["harsh"]
    if max(found.chances["negative"], found.moods[0]) >= _TOO_NEGATIVE_TO_LAUGH:
        merry = emoji_kinds()["merry"]
        offers = [o for o in offers if o is found.confident or o.emoji not in merry]
    # A doubt may take the cheer out of good news, but must not put tears in its place.
    if found.chances["positive"] >= LIKELY and not found.care.grave:
        upset = emoji_kinds()["upset"]
        offers = [o for o in offers if o is found.confident or o.emoji not in upset]
    return [
        offer
        for offer in offers
        if (offer.score >= _SURE_TO_BE_HARSH or offer.emoji not in harsh)
        and not _is_misread(offer.emoji, found)
        and found.care.suits(offer.emoji)
    ]


def _model_offers(found: Findings) -> tuple[list[Offer], list[Offer]]:
    """Those to show, and those for "More". Things lead where the message states no feeling."""
    feelings = _feeling_offers(found)
    worthy = max(FEWEST, sum(offer.score >= _WORTH_A_LATE_PLACE for offer in feelings))
    shown, rest = feelings[:worthy], feelings[worthy:]
    is_plain = found.chances["plain"] >= LIKELY or len(found.doc.words) == 1
    # A mere keyword yields to any feeling, and to any better word.
    things = [t for t in found.things if t.rank > Rank.KEYWORD] or found.things[:is_plain]
    if not things:
        return shown, rest
    every = [Offer(e, t.chance, "thing", t.term) for t in things for e in t.emoji]
    firsts = [Offer(t.emoji[0], t.chance, "thing", t.term) for t in things]
    is_feast = things[0].rank == Rank.FESTIVAL and found.situation.mood != "negative"
    if is_feast or (is_plain and things[0].rank > Rank.KEYWORD):
        leading = (every if is_feast or len(things) == 1 else firsts)[:FEWEST]
        ahead = [offer for offer in shown[:1] if offer is found.confident]
        return [*ahead, *leading, *shown[: FEWEST + 1 - len(leading)]], every + feelings
    return [*shown[:2], *firsts[:_MAX_THINGS], *shown[2:]], every + rest


def _sentiment(found: Findings, memory: Memory) -> Sentiment:
    scores = dict(zip(MOODS, found.moods, strict=True))
    if told := memory.mood or ("negative" if found.care.certain else found.learned_mood):
        rest = 1 - _CORRECTED_MOOD
        scores = {m: rest * score + _CORRECTED_MOOD * (m == told) for m, score in scores.items()}
    return Sentiment(max(scores, key=scores.__getitem__), scores)


def _reaction(found: Findings, shown: Sequence[Offer], banned: frozenset[str]) -> str | None:
    care = found.care
    if care.needs_support or care.identity or found.chances["unwanted"] >= _MAYBE_UNWANTED:
        return None
    usual = (Offer(*pair, "") for pair in found.candidates if pair[0] == found.situation.reaction)
    wanted = [o for o in shown[:1] if o.source != "situation" and as_reaction(o.emoji)] or usual
    for offer in wanted:
        is_fit = family(offer.emoji) not in banned | emoji_kinds()["hostile"]
        if is_fit and care.suits(offer.emoji) and offer.score >= SURE:
            return as_reaction(offer.emoji)
    return None


def _wordless(doc: Doc) -> Status | None:
    if doc.unsupported:
        return Status.UNSUPPORTED
    if doc.words:
        return None
    if doc.emoji:
        return Status.ONLY_EMOJI
    return Status.NO_WORDS if doc.text.strip() else Status.EMPTY


@lru_cache(maxsize=8192)
def _facts(emoji: str, skin_tone: int) -> tuple[str, str, float, int]:
    """Its family, its spelling, its version, and 1 if it is pleased or -1 if it is upset."""
    kinds = kinds_of(emoji)
    tone = -1 if "upset" in kinds else int(not kinds.isdisjoint(("merry", "glad")))
    return family(emoji), with_skin_tone(qualified(emoji), skin_tone), emoji_version(emoji), tone


class _Offering:
    """Takes emoji one by one: each once, and never a pleased one beside an upset one."""

    def __init__(self, found: Findings, memory: Memory, max_emoji_version: float) -> None:
        self._care, self._skin_tone, self._newest = found.care, memory.skin_tone, max_emoji_version
        self._taken = set(map(family, memory.banned))
        self._tone = 0

    def fresh(self, offers: Iterable[Offer], own_choice: bool = False) -> Iterator[Offer]:
        for offer in offers:
            usual = self._care.suits_taught if offer.source in _TAUGHT else self._care.suits
            is_tactful = self._care.allows if own_choice else usual
            kin, spelled, version, tone = _facts(offer.emoji, self._skin_tone)
            # Somebody who sent an emoji can see it, however new it is.
            is_drawn = version <= self._newest or offer.source in ("memory", "group")
            agrees = own_choice or tone * self._tone >= 0
            if kin not in self._taken and is_drawn and agrees and is_tactful(offer.emoji):
                self._taken.add(kin)
                self._tone = self._tone or tone
                yield Offer(spelled, offer.score, offer.source, offer.reason)


def leading_thing(found: Findings) -> str | None:
    """The emoji that is offered first to somebody without a memory, if it is a thing's."""
    offers = [*found.learned, *_model_offers(found)[0]] if found.things else []
    first = next(_Offering(found, Memory(), math.inf).fresh(offers), None)
    return family(first.emoji) if first and first.source == "thing" else None


def compose(found: Findings, memory: Memory, max_emoji_version: float) -> Suggestion:
    doc, care, situation = found.doc, found.care, found.situation.name
    status = _wordless(doc)
    if status not in (None, Status.ONLY_EMOJI):
        unknown = Sentiment("neutral", dict.fromkeys(MOODS, 1 / len(MOODS)))
        return Suggestion(doc.text, status, unknown, has_code=doc.has_code, care=care)

    offering = _Offering(found, memory, max_emoji_version)
    offers, rest = _model_offers(found)
    offers = personal.with_habits([*found.learned, *offers], memory, situation)
    listed = [
        *offering.fresh(personal.corrected(memory), own_choice=True),
        *offering.fresh([*personal.taught(memory, doc), *offers]),
    ]
    is_sure = care.certain or any(offer.score >= SURE for offer in listed[:1])
    count = min(max(len(listed), FEWEST), MAX_SUGGESTIONS if is_sure else MOST_WHEN_UNSURE)
    if care.serious:  # whatever was ranked, there is something gentle to offer
        rest += [Offer(emoji, 0.0, "safety", "gentle") for emoji in care.gentle()]
    listed += islice(offering.fresh(rest), count + MAX_MORE)
    shown = tuple(listed[:count])
    for before, offer in pairwise(shown):
        offer.score = min(offer.score, before.score)
    others = _Offering(found, memory, max_emoji_version)
    refused = {family(offer.emoji) for offer in shown}
    return Suggestion(
        doc.text,
        status or (Status.SURE if is_sure else Status.UNSURE),
        _sentiment(found, memory),
        shown,
        more=tuple(offer.emoji for offer in listed[count : count + MAX_MORE]),
        others=tuple(
            offer.emoji
            for offer in others.fresh(
                (Offer(emoji, 0.0, "situation") for emoji in found.others if emoji not in refused),
                own_choice=True,
            )
        )[:MAX_MORE],
        reaction=None if status else _reaction(found, shown, frozenset(map(family, memory.banned))),
        situation=situation,
        language=doc.language,
        advert=found.chances["unwanted"] >= _MAYBE_UNWANTED,
        has_code=doc.has_code,
        importance=found.chances["big"],
        routine=found.chances["routine"] >= LIKELY,
        care=care,
    )
