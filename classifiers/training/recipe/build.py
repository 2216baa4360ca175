"""Trains one language's part of the model."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch

from ...models.convolution import Encoder
from ...models.folder import Arrays, pack_strings, prefixed
from ...models.ngrams import Lexical
from ...text.labels import MOODS
from .corpora import Post
from .emotions import mood_of
from .final_heads import emoji_heads, mood_weights, register_head, sentiment_head, situation_head
from .lexical_models import fit_habits, fit_wording
from .network import Network, Vocabulary, train
from .tasks import NATURAL_ENGLISH, Material, emoji_target, target_of, tasks_of, trained, weighted

Report = Callable[[str, float], None]


def trained_network(material: Material, seed: int, report: Report) -> Network:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    tasks = tasks_of(material)
    phrases = (post.words for post in trained(material.phrases))
    network = Network(Vocabulary((words for t in tasks for words in t.texts), phrases), tasks)
    for done in train(network, tasks, seed):
        report("training the encoder", done)
    return network


def _with_moods(material: Material) -> list[Post]:
    by_situation = {situation.name: situation.mood for situation in material.situations}
    pairs = [(post, mood_of(post)) for post in material.labelled]
    pairs += [(post, by_situation[post.labels[0]]) for post in material.phrases + material.extras]
    return [replace(post, labels=(mood,)) for post, mood in pairs if mood]


def _habits(material: Material, with_moods: list[Post], seed: int) -> Arrays:
    posts, labelled = trained(material.posts), trained(with_moods)
    moods = weighted(target_of("mood", labelled, MOODS, by_source=True), mood_weights(labelled))
    return fit_habits(posts, emoji_target(material, posts), labelled, moods, seed)


def _natural(material: Material) -> list[Post]:
    if material.language == "zh":
        return [post for post in material.posts if post.held_out]
    return [post for post in material.posts if post.source == NATURAL_ENGLISH]


def fitted_arrays(material: Material, network: Network, seed: int, report: Report) -> Arrays:
    names, with_moods = material.situation_names, _with_moods(material)
    report("fitting the lexical models", 0)
    parts = {
        "encoder": network.arrays(),
        "habits": _habits(material, with_moods, seed),
        "wording": fit_wording(material, seed),
    }
    encoder, habits = Encoder(parts["encoder"]), Lexical(parts["habits"])
    arrays = {"emoji_labels": pack_strings(material.emoji)}
    for name, part in parts.items():
        arrays |= prefixed(name, part)
    report("fitting the SVM and the forest", 0.4)
    posts, natural, layer = trained(material.posts), _natural(material), network.layer("emoji")
    arrays |= emoji_heads(encoder, habits, layer, posts, natural, material.emoji, seed)
    report("fitting the MLP", 0.85)
    arrays |= sentiment_head(encoder, habits, with_moods, seed)
    arrays |= register_head(encoder, material.phrases, natural, seed)
    wording, layer = Lexical(parts["wording"]), network.layer("situation")
    return arrays | situation_head(encoder, wording, layer, material.phrases, names)


def build(language: str, corpora: Path, phrasebook: Path, seed: int, report: Report) -> Arrays:
    report("reading the corpora", 0)
    material = Material.read(language, corpora, phrasebook, seed)
    network = trained_network(material, seed, report)
    arrays = fitted_arrays(material, network, seed, report)
    report("done", 1)
    return arrays
