"""What the encoder learns from: authors' emoji, people's labels and the phrasebook."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from ..situations import Situation, read_situations
from .corpora import Post, commonest_emoji, emoji_posts, labelled_posts
from .emotions import possible_situations
from .examples import joined_phrases, phrase_posts
from .network import Target, Task

EMOJI_LABELS = 100
EMOJI_PASSES = {"zh": 2.0, "en": 1.0}
LABELLED_PASSES = 2.0
PHRASE_PASSES = 6.0

_ENGLISH_IN_CHINESE = 4  # one English phrase in so many, for the English in mixed messages
_LABELS_AS_SITUATIONS = 0.3
# Labelled by emoticon, or by a scene that the text does not show.
_TOO_NOISY_FOR_SITUATIONS = ("sentiment140_train100k", "cped_devtest")


@dataclass(frozen=True)
class Material:
    """All that one language's model is made from."""

    language: str
    situations: list[Situation]
    emoji: list[str]
    posts: list[Post]
    labelled: list[Post]
    phrases: list[Post]

    @classmethod
    def read(cls, language: str, corpora: Path, phrasebook: Path) -> "Material":
        situations = read_situations(phrasebook)
        phrases = phrase_posts(language, phrasebook, situations)
        posts = emoji_posts(corpora, language)
        emoji = commonest_emoji(posts, EMOJI_LABELS)
        posts = [post for post in posts if any(label in emoji for label in post.labels)]
        return cls(language, situations, emoji, posts, labelled_posts(corpora, language), phrases)

    @property
    def situation_names(self) -> list[str]:
        return [situation.name for situation in self.situations]


def trained(posts: Sequence[Post]) -> list[Post]:
    return [post for post in posts if not post.held_out]


def _target(output: str, posts: Sequence[Post], labels: Sequence[str], by_source: bool) -> Target:
    known = set(labels)
    marks = MultiLabelBinarizer(classes=labels, sparse_output=True).fit_transform(
        known.intersection(post.labels) for post in posts
    )
    _, sources = np.unique([post.source for post in posts], return_inverse=True)
    return Target(output, normalize(marks.astype("f4"), "l1"), sources if by_source else None)


def _task(posts: Sequence[Post], passes: float, *targets: Target) -> Task:
    return Task([post.words for post in posts], targets, passes)


def _labelled_task(material: Material) -> Task:
    """An emotion is learned as it is, and as the set of situations that could have caused it."""
    posts, names = trained(material.labelled), material.situation_names

    @cache
    def possible(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(n for label in labels for n in possible_situations(label, material.situations))

    relabelled = [
        replace(
            p, labels=tuple(names) if p.source in _TOO_NOISY_FOR_SITUATIONS else possible(p.labels)
        )
        for p in posts
    ]
    emotions = sorted({label for post in posts for label in post.labels})
    situation = _target("situation", relabelled, names, by_source=False)
    return _task(
        posts,
        LABELLED_PASSES,
        _target("emotion", posts, emotions, by_source=True),
        replace(situation, any_of=True, weight=_LABELS_AS_SITUATIONS),
    )


def tasks_of(material: Material, phrasebook: Path, seed: int) -> list[Task]:
    language, names = material.language, material.situation_names
    posts, phrases = trained(material.posts), trained(material.phrases)
    joined = joined_phrases(phrases, material.situations, language, seed)
    if language == "zh":
        joined += trained(phrase_posts("en", phrasebook, material.situations))[
            ::_ENGLISH_IN_CHINESE
        ]
    # The English posts were collected by quota, so their frequencies mislead.
    emoji = _target("emoji", posts, material.emoji, by_source=language == "en")
    return [
        _task(posts, EMOJI_PASSES[language], emoji),
        _labelled_task(material),
        _task(phrases, PHRASE_PASSES, _target("situation", phrases, names, by_source=False)),
        _task(joined, 2, _target("situation", joined, names, by_source=False)),
    ]
