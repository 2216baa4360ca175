"""Draws up one message's list: feelings, things, learned and personal emoji, then tact."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from ..feedback import memory as personal
from ..feedback.learned import Verdict
from ..safety.care import Care, emoji_kinds
from ..text.doc import Doc
from ..text.emoji import as_reaction, emoji_version, family, qualified, with_skin_tone
from ..text.labels import MOODS
from ..types import MAX_MORE, MAX_SUGGESTIONS, Memory, Offer, Sentiment, Status, Suggestion
from .feelings import Feeling
from .things import Rank, Thing

SURE = 0.5
SURE_TO_REACT = 0.7
SURE_TO_BE_HARSH = 0.3
# What earns the fourth and the fifth place.
LATE_BY_CHANCE = 0.8
LATE_BY_USAGE = 0.1
FEWEST = 3
MOST_WHEN_UNSURE = 4
PLAIN = 0.5

_THING_SCORES = {Rank.KEYWORD: 0.4, Rank.NAME: 0.7, Rank.EVERYDAY: 0.8, Rank.FESTIVAL: 0.9}
_MAX_THINGS = 2
_GREETINGS = ("hello", "goodbye", "ping")
_BANTER = ("teasing", "laughing")
_DOGE = frozenset("🐶")  # a mark of irony that only Chinese readers know
_CORRECTED_MOOD = 0.9


@dataclass(slots=True)
class Findings:
    """All that the models say about one message."""

    message: Doc
    feeling: Feeling
    things: list[Thing]
    care: Care
    classifier: str
    own_ranking: list[tuple[str, float]] | None = None
    """From a classifier that is not part of the shipped model, which then speaks alone."""
    learned: Sequence[Verdict] = ()
    learned_mood: Sequence[Verdict] = ()


@cache
def _cheerful() -> frozenset[str]:
    return emoji_kinds()["glad"] | emoji_kinds()["merry"]


def _misread(found: Findings) -> frozenset[str]:
    """Emoji that the readers of this message would take the wrong way."""
    situation = found.feeling.situation.name
    if not found.message.is_chinese:
        return _DOGE
    cold = emoji_kinds()["cold_in_chinese"] - {"👋" if situation in _GREETINGS else ""}
    return cold if situation in _BANTER else cold | _DOGE


def _feeling_offers(found: Findings) -> tuple[list[Offer], int]:
    """All of them, and how many deserve to be shown."""
    if found.own_ranking is not None:
        ranked = [Offer(emoji, score, found.classifier) for emoji, score in found.own_ranking]
        return ranked, MAX_SUGGESTIONS
    feeling, kinds, unwanted = found.feeling, emoji_kinds(), _misread(found)
    offers: list[Offer] = []
    worthy = FEWEST
    for emoji, chance, usage in feeling.candidates:
        if emoji in unwanted or not found.care.suits(emoji):
            continue
        if chance < SURE_TO_BE_HARSH and emoji in kinds["harsh"]:
            continue
        if len(offers) == worthy and (chance >= LATE_BY_CHANCE or usage >= LATE_BY_USAGE):
            worthy += 1
        source = found.classifier if usage > chance / 2 else "situation"
        offers.append(Offer(emoji, chance, source, feeling.situation.name))
    if feeling.may_be_glad:
        cheerful = (at for at, offer in enumerate(offers) if offer.emoji in _cheerful())
        if (at := next(cheerful, 0)) >= FEWEST:
            offers.insert(FEWEST - 1, offers.pop(at))
    return offers, min(worthy, MAX_SUGGESTIONS)


def _thing_offers(found: Findings, leading: bool) -> list[Offer]:
    """A festival brings its whole set, and so does a thing that the message is all about."""
    things = [thing for thing in found.things if thing.rank > Rank.KEYWORD]
    if not things and found.feeling.plainness >= PLAIN:  # a mere keyword yields to any feeling
        things = found.things[:1]
    if found.feeling.moods[MOODS.index("negative")] > SURE:
        merry = emoji_kinds()["merry"] - {"🍉", "🍿"}
        things = [thing for thing in things if thing.emoji[0] not in merry]
    alone = leading and things and (len(things) == 1 or things[0].rank == Rank.FESTIVAL)
    pairs = (
        [(things[0], e) for e in things[0].emoji] if alone else [(t, t.emoji[0]) for t in things]
    )
    limit = FEWEST if leading else _MAX_THINGS
    return [Offer(e, _THING_SCORES[thing.rank], "thing", thing.term) for thing, e in pairs[:limit]]


def _model_offers(found: Findings) -> tuple[list[Offer], list[Offer]]:
    """Those to show, and those for "More"."""
    feelings, worthy = _feeling_offers(found)
    shown, rest = feelings[:worthy], feelings[worthy:]
    if found.care.grave or not found.things:
        return shown, rest
    best, situation = found.things[0], found.feeling.situation
    leading = found.own_ranking is None and best.rank > Rank.KEYWORD
    leading = leading and (
        len(found.message.words) == 1
        or found.feeling.plainness >= PLAIN
        or (best.rank == Rank.FESTIVAL and situation.mood != "negative")
    )
    things = _thing_offers(found, leading)
    others = [Offer(e, 0.0, "thing", thing.term) for thing in found.things for e in thing.emoji]
    if leading:
        return [*things, *shown[: max(1, FEWEST + 1 - len(things))]], others + feelings
    return [*shown[:2], *things, *shown[2:]], others + rest


def _sentiment(found: Findings, memory: Memory) -> Sentiment:
    scores = dict(zip(MOODS, found.feeling.moods, strict=True))
    told = memory.mood or next((verdict.label for verdict in found.learned_mood), None)
    if found.care.certain and not memory.mood:
        told = "negative"
    if told:
        rest = 1 - _CORRECTED_MOOD
        scores = {m: rest * score + _CORRECTED_MOOD * (m == told) for m, score in scores.items()}
    return Sentiment(max(scores, key=scores.__getitem__), scores)


def _reaction(found: Findings, shown: Sequence[Offer], banned: frozenset[str]) -> str | None:
    if found.care.self_harm or found.care.identity or not shown:
        return None
    emoji, chance = found.feeling.reaction, found.feeling.reaction_chance
    if found.own_ranking is not None or shown[0].source in ("memory", "group", "learned"):
        emoji, chance = shown[0].emoji, shown[0].score
    elif shown[0].source == "thing" and found.things[0].rank == Rank.FESTIVAL:
        emoji = next(filter(as_reaction, found.things[0].emoji), emoji)
    is_fit = family(emoji) not in banned | emoji_kinds()["hostile"] and found.care.suits(emoji)
    return as_reaction(emoji) if is_fit and chance >= SURE_TO_REACT else None


def _wordless(message: Doc) -> Status | None:
    if message.unsupported:
        return Status.UNSUPPORTED
    if message.words:
        return None
    if message.emoji:
        return Status.ONLY_EMOJI
    return Status.NO_WORDS if message.text.strip() else Status.EMPTY


@lru_cache(maxsize=8192)
def _facts(emoji: str, skin_tone: int) -> tuple[str, str, float]:
    return family(emoji), with_skin_tone(qualified(emoji), skin_tone), emoji_version(emoji)


def compose(found: Findings, memory: Memory, max_emoji_version: float) -> Suggestion:
    message, care, situation = found.message, found.care, found.feeling.situation.name
    status = _wordless(message)
    if status not in (None, Status.ONLY_EMOJI):
        unknown = Sentiment("neutral", dict.fromkeys(MOODS, 1 / len(MOODS)))
        return Suggestion(message.text, status, unknown, has_code=message.has_code, care=care)

    banned = frozenset(map(family, memory.banned))
    taken = set(banned)

    def fresh(offers: Iterable[Offer], own_choice: bool = False) -> Iterator[Offer]:
        is_tactful = care.allows if own_choice else care.suits
        for offer in offers:
            kin, spelled, version = _facts(offer.emoji, memory.skin_tone)
            # Somebody who sent an emoji can see it, however new it is.
            is_drawn = version <= max_emoji_version or offer.source in ("memory", "group")
            if kin not in taken and is_drawn and is_tactful(offer.emoji):
                taken.add(kin)
                offer.emoji = spelled
                yield offer

    offers, rest = _model_offers(found)
    offers = [Offer(v.label, v.score, "learned", v.reason) for v in found.learned] + offers
    offers = [*personal.taught(memory, message), *personal.with_habits(offers, memory, situation)]
    listed = [*fresh(personal.corrected(memory), own_choice=True), *fresh(offers)]
    is_sure = care.certain or any(offer.score >= SURE for offer in listed[:1])
    count = min(max(len(listed), FEWEST), MAX_SUGGESTIONS if is_sure else MOST_WHEN_UNSURE)
    listed += fresh(rest)
    if care.grave:  # whatever the classifier ranked, the allowed list has something to offer
        listed += fresh(Offer(emoji, SURE, "tact", "grave news") for emoji in care.allowed())
    shown = tuple(listed[:count])
    for before, offer in pairwise(shown):  # the order also weighs risk, and the scores follow it
        offer.score = min(offer.score, before.score)
    return Suggestion(
        message.text,
        status or (Status.SURE if is_sure else Status.UNSURE),
        _sentiment(found, memory),
        shown,
        more=tuple(offer.emoji for offer in listed[count : count + MAX_MORE]),
        reaction=None if status else _reaction(found, shown, banned),
        situation=situation,
        language=message.language,
        advert=situation == "advert",
        has_code=message.has_code,
        care=care,
    )
