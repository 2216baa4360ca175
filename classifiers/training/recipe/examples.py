"""Training examples made from the phrasebook."""

import random
from collections.abc import Sequence
from pathlib import Path

from ...errors import MojimateError
from ...languages.phrasebook import GRAVE, Situation, read_phrases
from ...text.doc import read
from ...text.negation import roles_of
from .corpora import Post, Words

PHRASES = "phrasebook"

_TURNS = {
    "en": [("but",), (",", "but"), (".", "but"), (",", "then"), (",", "but", "then"), (",", "yet")],
    "zh": [(",", "但是"), (",", "但"), (",", "可是"), (",", "结果"), (",", "不过"), ("但是",)],
}
_PLAIN_LINKS = {
    "en": [(",",), (".",), ("!",), ("and",), ("and", "now"), (",", "now"), ()],
    "zh": [(",",), (",",), ("!",), (",", "然后"), (",", "现在")],
}
_OPPOSITES = {
    name: opposite
    for opposite, names in {
        "sad": "happy love",
        "disappointed": "excited adoring praise delicious proud touched",
        "annoyed": "laughing",
        "stressed": "relaxed",
        "relaxed": "worried scared tired stressed sleepy sad unwell",
        "no_worries": "angry annoyed",
        "not_bad": "disappointed disgusted bored too_hot too_cold",
    }.items()
    for name in names.split()
}
_COPULAS = frozenset("im am is are was were its thats youre hes shes we're theyre".split())
_DEGREES = frozenset(
    "so really very super pretty 很 好 真 太 超 超级 特别 非常 挺 有点 真是".split()
)
_NEGATIONS = {
    "en": ["not", "not", "not very", "not that", "not even", "no longer", "hardly", "not at all"],
    "zh": [
        "不",
        "不",
        "不太",
        "一点也不",
        "一点都不",
        "不怎么",
        "并不",
        "没那么",
        "不是很",
        "还不",
    ],
}
_LONGEST_NEGATED = 7
_PLAIN = ("notice", "activity", "hello", "agreement")
_SHORTEST_HALF = 3


def phrase_posts(language: str, phrasebook: Path, situations: Sequence[Situation]) -> list[Post]:
    names = {situation.name for situation in situations}
    phrases = read_phrases(language, phrasebook)
    if odd := names ^ {phrase.situation for phrase in phrases}:
        raise MojimateError(f"{min(odd)} needs a row in situations.tsv and lines in {language}/.")
    posts = [Post(read(p.text).words, (p.situation,), PHRASES, p.held_out) for p in phrases]
    trained = {post.words for post in posts if not post.held_out}
    return [post for post in posts if post.words and not (post.held_out and post.words in trained)]


def joined_phrases(
    phrases: Sequence[Post], situations: Sequence[Situation], language: str, seed: int
) -> list[Post]:
    """Two phrases in one: the second wins after "but", and grave news wins wherever it stands."""
    by_name = {situation.name: situation for situation in situations}
    halves = [post for post in phrases if not post.held_out and len(post.words) >= _SHORTEST_HALF]
    chooser, joined = random.Random(seed), []
    for second in halves:
        first = chooser.choice(halves)
        before, after = by_name[first.labels[0]], by_name[second.labels[0]]
        if (before.mood, after.mood) == ("negative", "positive"):
            link = chooser.choice(_TURNS[language])
        elif (before.mood, after.mood) == ("positive", "negative"):
            link = chooser.choice(_TURNS[language] + _PLAIN_LINKS[language])
        elif before.name in _PLAIN or after.gravity in GRAVE:
            link = (chooser.choice(",."),)
        else:
            continue
        labels = first.labels if before.gravity in GRAVE else second.labels
        joined.append(Post(first.words + link + second.words, labels, PHRASES, False))
    return joined


def _negated(words: Words, negation: str, language: str) -> str | None:
    for at, word in enumerate(words[:-1]):
        before, after = words[:at], words[at + 1 :]
        if language == "zh" and word in _DEGREES:
            return "".join([*before, negation, *after]).rstrip("了啊呀啦!")
        if word in _COPULAS:
            rest = after[1:] if after[0] in _DEGREES else after
            verb = (
                [f"{word}nt"] if negation == "not" and word in ("is", "was") else [word, negation]
            )
            return " ".join([*before, *verb, *rest])
    return None


def negated_phrases(phrases: Sequence[Post], language: str, seed: int) -> list[Post]:
    """Short phrases turned round: "that was so funny" gives "that wasnt funny"."""
    chooser, negated = random.Random(seed), []
    names = {post.labels[0] for post in phrases}
    for post in phrases:
        opposite = _OPPOSITES.get(post.labels[0], "")
        is_simple = len(post.words) <= _LONGEST_NEGATED and not any(roles_of(post.words))
        if opposite in names and is_simple and not post.held_out:
            text = _negated(post.words, chooser.choice(_NEGATIONS[language]), language)
            negated += [Post(read(text).words, (opposite,), PHRASES, False)] if text else []
    return negated
