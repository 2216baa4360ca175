"""Trains one language's part of the model."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch

from ..encoder import Encoder
from ..folder import Arrays, pack_strings, prefixed
from ..labels import MOODS
from ..lexical import Lexical
from .corpora import Post
from .emotions import mood_of
from .final_heads import emoji_heads, sentiment_head, situation_head
from .lexical_svm import fit_lexical
from .network import Network, Vocabulary, train
from .tasks import Material, tasks_of, trained

# The only English source that was not collected by quota or for a few emoji.
_NATURAL_ENGLISH = "stream2016"

Report = Callable[[str, float], None]


def trained_network(material: Material, phrasebook: Path, seed: int, report: Report) -> Network:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    tasks = tasks_of(material, phrasebook, seed)
    phrases = (post.words for post in trained(material.phrases))
    network = Network(Vocabulary((words for t in tasks for words in t.texts), phrases), tasks)
    for done in train(network, tasks, seed):
        report("training the encoder", done)
    return network


def _with_moods(material: Material) -> list[Post]:
    by_situation = {situation.name: situation.mood for situation in material.situations}
    pairs = [(post, mood_of(post)) for post in material.labelled]
    pairs += [(post, by_situation[post.labels[0]]) for post in material.phrases]
    return [replace(post, labels=(mood,)) for post, mood in pairs if mood]


def fitted_arrays(material: Material, network: Network, seed: int, report: Report) -> Arrays:
    encoder_arrays = network.arrays()
    encoder, names = Encoder(encoder_arrays), material.situation_names
    report("fitting the SVM and the forest", 0)
    natural = [
        post
        for post in material.posts
        if post.held_out and (material.language == "zh" or post.source == _NATURAL_ENGLISH)
    ]
    arrays = emoji_heads(
        encoder, trained(material.posts), natural, material.emoji, network.layer("emoji"), seed
    )
    report("fitting the MLP", 0.6)
    sentiment = sentiment_head(encoder, _with_moods(material), MOODS, seed)
    report("fitting the situations", 0.8)
    lexical = fit_lexical(trained(material.phrases), names, seed)
    situation, lexical_weight = situation_head(
        encoder, network.layer("situation"), Lexical(lexical), material.phrases, names
    )
    return {
        **arrays,
        "emoji_labels": pack_strings(material.emoji),
        "lexical_weight": lexical_weight,
        **prefixed("encoder", encoder_arrays),
        **prefixed("sentiment", sentiment.arrays()),
        **prefixed("situation", situation.arrays()),
        **prefixed("lexical", lexical),
    }


def build(language: str, corpora: Path, phrasebook: Path, seed: int, report: Report) -> Arrays:
    report("reading the corpora", 0)
    material = Material.read(language, corpora, phrasebook)
    network = trained_network(material, phrasebook, seed, report)
    arrays = fitted_arrays(material, network, seed, report)
    report("done", 1)
    return arrays
