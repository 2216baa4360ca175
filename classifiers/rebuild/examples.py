"""Training examples made from the phrasebook."""

import random
from collections.abc import Sequence
from pathlib import Path

from ..errors import MojimateError
from ..situations import GRAVE, Situation, read_phrases
from ..text import read
from .corpora import Post

PHRASES = "phrasebook"

_TURNS = {
    "en": [("but",), (",", "but"), (".", "but"), (",", "then"), (",", "but", "then"), (",", "yet")],
    "zh": [(",", "但是"), (",", "但"), (",", "可是"), (",", "结果"), (",", "不过"), ("但是",)],
}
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
        if {before.mood, after.mood} == {"positive", "negative"}:
            link = chooser.choice(_TURNS[language])
        elif before.name in _PLAIN or after.gravity in GRAVE:
            link = (chooser.choice(",."),)
        else:
            continue
        labels = first.labels if before.gravity in GRAVE else second.labels
        joined.append(Post(first.words + link + second.words, labels, PHRASES, False))
    return joined
