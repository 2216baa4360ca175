"""The whole rebuild, on a corpus and a phrasebook of a few hundred lines."""

import gzip
import json
import random
import subprocess
import sys

import pytest

from mojimate.classifiers import Suggester
from mojimate.classifiers.languages.phrasebook import LANGUAGES, PHRASEBOOK, read_phrases

pytest.importorskip("torch")

KINDS = {
    "birthday": ("🎂", "positive"),
    "notice": ("👌", "neutral"),
    "bereavement": ("😢", "negative"),
}


def write_corpus(path, rows):
    path.parent.mkdir(parents=True)
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))


@pytest.fixture
def material(tmp_path):
    corpora, phrasebook = tmp_path / "corpora", tmp_path / "phrasebook"
    for language in LANGUAGES:
        phrases = [p for p in read_phrases(language) if p.situation in KINDS]
        (phrasebook / language).mkdir(parents=True)
        for name in KINDS:
            lines = "\n".join(p.text for p in phrases if p.situation == name)
            (phrasebook / language / f"{name}.txt").write_text(lines, encoding="utf-8")
        posts = [(p.text, *KINDS[p.situation]) for p in random.Random(0).sample(phrases, 500)]
        with_emoji = [{"text": text + emoji} for text, emoji, _ in posts]
        write_corpus(corpora / "emoji" / language / "stream2016.jsonl.gz", with_emoji)
        with_mood = [{"text": text, "label": mood} for text, _, mood in posts]
        write_corpus(corpora / "sentiment" / language / "moods.jsonl.gz", with_mood)
    rows = (PHRASEBOOK / "situations.tsv").read_text(encoding="utf-8").splitlines()
    kept = [row for row in rows if row.split("\t")[0] in ("situation", *KINDS)]
    (phrasebook / "situations.tsv").write_text("\n".join(kept), encoding="utf-8")
    (corpora / "tables").mkdir()
    names = {"annotations": {"annotations": {"🍕": {"tts": ["pizza"], "default": ["pepperoni"]}}}}
    for table in ("en", "zh", "zh-Hant"):
        (corpora / "tables" / f"cldr_{table}.json").write_text(json.dumps(names))
    return corpora, phrasebook


def rebuild(corpora, phrasebook, out):
    command = [sys.executable, "-m", "mojimate.classifiers.rebuild", corpora, "--out", out]
    return subprocess.run([*command, "--phrasebook", phrasebook], capture_output=True, text=True)


def test_a_rebuild_serves_and_the_same_seed_gives_the_same_weights(material, tmp_path):
    first, second = (rebuild(*material, tmp_path / name) for name in ("first", "second"))
    assert first.returncode == 0, first.stderr
    assert first.stdout == second.stdout
    suggester = Suggester.load(classifier=tmp_path / "first")
    assert suggester.version == first.stdout.strip()
    for text, situation in (("happy birthday to you", "birthday"), ("爷爷去世了", "bereavement")):
        assert suggester.suggest(text).situation == situation


def test_a_missing_corpus_is_named_and_nothing_is_written(material, tmp_path):
    corpora, phrasebook = material
    (corpora / "emoji" / "en" / "stream2016.jsonl.gz").unlink()
    done = rebuild(corpora, phrasebook, tmp_path / "model")
    assert done.returncode == 1 and "holds no .jsonl.gz corpus" in done.stderr
    assert not (tmp_path / "model").exists()
