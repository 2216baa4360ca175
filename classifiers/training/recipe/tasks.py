"""What the encoder learns from: authors' emoji, people's labels and the phrasebook."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import diags
from sklearn.preprocessing import MultiLabelBinarizer, normalize

from ...languages.phrasebook import Situation, read_situations
from ...models.folder import Array
from .corpora import NOISY, Post, commonest_emoji, emoji_posts, labelled_posts, source_weights
from .emotions import possible_situations
from .examples import joined_phrases, negated_phrases, phrase_posts
from .network import Target, Task

EMOJI_LABELS = 100
EMOJI_PASSES = {"zh": 2.0, "en": 1.0}
LABELLED_PASSES = 2.0
PHRASE_PASSES = 6.0
EXTRA_PASSES = 2.0
# The only English source that was not collected by quota or for a few emoji.
NATURAL_ENGLISH = "stream2016"

_ENGLISH_IN_CHINESE = 4  # one English phrase in so many, for the English in mixed messages
_LABELS_AS_SITUATIONS = 0.3


@dataclass(frozen=True)
class Material:
    """All that one language's model is made from."""

    language: str
    situations: list[Situation]
    emoji: list[str]
    posts: list[Post]
    labelled: list[Post]
    phrases: list[Post]
    extras: list[Post]
    """Joined phrases, and English ones for Chinese, which the lexical SVM does without."""

    @classmethod
    def read(cls, language: str, corpora: Path, phrasebook: Path, seed: int) -> "Material":
        situations = read_situations(phrasebook)
        phrases = phrase_posts(language, phrasebook, situations)
        phrases += negated_phrases(phrases, language, seed)
        joined = joined_phrases(phrases, situations, language, seed)
        if language == "zh":
            joined += trained(phrase_posts("en", phrasebook, situations))[::_ENGLISH_IN_CHINESE]
        posts = emoji_posts(corpora, language)
        emoji = commonest_emoji(posts, EMOJI_LABELS)
        posts = [post for post in posts if any(label in emoji for label in post.labels)]
        labelled = labelled_posts(corpora, language)
        return cls(language, situations, emoji, posts, labelled, phrases, joined)

    @property
    def situation_names(self) -> list[str]:
        return [situation.name for situation in self.situations]


def trained(posts: Sequence[Post]) -> list[Post]:
    return [post for post in posts if not post.held_out]


def target_of(output: str, posts: Sequence[Post], labels: Sequence[str], by_source: bool) -> Target:
    known = set(labels)
    marks = MultiLabelBinarizer(classes=labels, sparse_output=True).fit_transform(
        known.intersection(post.labels) for post in posts
    )
    _, sources = np.unique([post.source for post in posts], return_inverse=True)
    return Target(output, normalize(marks.astype("f4"), "l1"), sources if by_source else None)


def weighted(target: Target, weights: Array) -> Target:
    return replace(target, labels=(diags(weights) @ target.labels).tocsr())


def emoji_target(material: Material, posts: Sequence[Post]) -> Target:
    # The English posts were collected by quota, so their frequencies mislead.
    target = target_of("emoji", posts, material.emoji, by_source=material.language == "en")
    return weighted(target, source_weights(posts))


def _task(posts: Sequence[Post], passes: float, *targets: Target) -> Task:
    return Task([post.words for post in posts], targets, passes)


def _possible_target(material: Material, posts: Sequence[Post]) -> Target:
    """For labelled posts, the situations that could have caused their emotions."""
    names = material.situation_names

    @cache
    def possible(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(n for label in labels for n in possible_situations(label, material.situations))

    relabelled = [
        replace(post, labels=tuple(names) if post.source in NOISY else possible(post.labels))
        for post in posts
    ]
    target = target_of("situation", relabelled, names, by_source=False)
    return replace(target, any_of=True, weight=_LABELS_AS_SITUATIONS)


def _labelled_task(material: Material) -> Task:
    posts = trained(material.labelled)
    emotions = sorted({label for post in posts for label in post.labels})
    emotion = target_of("emotion", posts, emotions, by_source=True)
    return _task(posts, LABELLED_PASSES, emotion, _possible_target(material, posts))


def tasks_of(material: Material) -> list[Task]:
    language, names = material.language, material.situation_names
    posts, phrases, extras = trained(material.posts), trained(material.phrases), material.extras
    return [
        _task(posts, EMOJI_PASSES[language], emoji_target(material, posts)),
        _labelled_task(material),
        _task(phrases, PHRASE_PASSES, target_of("situation", phrases, names, by_source=False)),
        _task(extras, EXTRA_PASSES, target_of("situation", extras, names, by_source=False)),
    ]
