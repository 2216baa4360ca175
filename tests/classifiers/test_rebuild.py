"""The whole rebuild, from a tiny encoder, a small corpus and a few situations' phrases."""

import gzip
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from mojimate.classifiers import Suggester
from mojimate.classifiers.languages import FOLDER, languages, lines_of
from mojimate.classifiers.languages.phrasebook import read_phrases
from mojimate.classifiers.models.encoder import Encoder, token_ids

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
sentencepiece = pytest.importorskip("sentencepiece")

KINDS = {
    "birthday": ("🎂", "happy"),
    "notice": ("👌", "neutral"),
    "bereavement": ("😢", "sad"),
}
PHRASES = [phrase for phrase in read_phrases(languages()["en"]) if phrase.situation in KINDS]


def write_corpus(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pretrained")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([phrase.text.lower() for phrase in PHRASES]),
        model_prefix=str(folder / "sentencepiece.bpe"),
        vocab_size=400,
        minloglevel=2,
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=402, num_hidden_layers=2, initializer_range=0.2, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def material(tmp_path, pretrained):
    corpora, phrasebook = tmp_path / "corpora", tmp_path / "languages"
    shutil.copytree(FOLDER / "en", phrasebook / "en")
    for path in (phrasebook / "en" / "phrasebook").iterdir():
        if path.stem not in KINDS:
            path.unlink()
    for source, kept in (("situations.tsv", 0), ("en/replies.tsv", -1)):
        rows = [
            r for r in lines_of(FOLDER / source) if r.split("\t")[kept] in ("situation", *KINDS)
        ]
        (phrasebook / source).write_text("\n".join(rows), encoding="utf-8")
    with_emoji = [{"text": p.text + KINDS[p.situation][0]} for p in PHRASES]
    write_corpus(corpora / "emoji" / "en" / "stream2016.jsonl.gz", with_emoji[::3])
    write_corpus(corpora / "emoji" / "en" / "other.jsonl.gz", with_emoji[1::3])
    with_feeling = [{"text": p.text, "label": KINDS[p.situation][1]} for p in PHRASES[::2]]
    write_corpus(corpora / "sentiment" / "en" / "goemotions.jsonl.gz", with_feeling)
    (corpora / "tables").mkdir()
    names = {"annotations": {"annotations": {"🍕": {"tts": ["pizza"], "default": ["pepperoni"]}}}}
    (corpora / "tables" / "cldr_en.json").write_text(json.dumps(names))
    return corpora, ["--phrasebook", phrasebook, "--pretrained", pretrained]


def rebuild(corpora, options, out, checkpoints):
    command = [sys.executable, "-m", "mojimate.classifiers.rebuild", corpora, *options]
    command += ["--out", out, "--checkpoints", checkpoints]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )


def test_a_rebuild_serves_and_resumes_to_the_same_weights(material, tmp_path):
    first = rebuild(*material, tmp_path / "first", tmp_path / "work")
    assert first.returncode == 0, first.stderr
    for stage in (tmp_path / "work").glob("*/*"):
        if stage.name not in ("pass1.pt", "terms.joblib"):
            stage.unlink()
    assert rebuild(*material, tmp_path / "second", tmp_path / "work").stdout == first.stdout
    suggester = Suggester.load(classifier=tmp_path / "first")
    assert suggester.version == first.stdout.strip()
    for text, situation in (
        ("happy birthday to you", "birthday"),
        ("grandpa passed", "bereavement"),
    ):
        assert suggester.suggest(text).situation == situation


def test_the_int8_graph_agrees_with_the_float_network(pretrained, tmp_path):
    from collections import Counter

    from mojimate.classifiers.training.recipe.export import write_encoder
    from mojimate.classifiers.training.recipe.finetune import Network

    network = Network(str(pretrained), 3).eval()
    pieces = (pretrained / "sentencepiece.bpe.model").read_bytes()
    write_encoder(tmp_path, network.encoder, pieces, Counter())
    tokenizer = sentencepiece.SentencePieceProcessor(model_proto=pieces)
    texts = [phrase.text.lower() for phrase in PHRASES[::100]]
    exact = network([token_ids(tokenizer, text) for text in texts]).detach().numpy()
    served = Encoder(tmp_path).encode(texts)[:, :32]
    assert np.linalg.norm(served - exact) < 0.15 * np.linalg.norm(exact - exact.mean(axis=0))


def test_a_missing_corpus_is_named_and_nothing_is_written(material, tmp_path):
    shutil.rmtree(material[0] / "emoji")
    done = rebuild(*material, tmp_path / "model", tmp_path / "work")
    assert done.returncode == 1 and "holds no .jsonl.gz corpus" in done.stderr
    assert not (tmp_path / "model").exists()
