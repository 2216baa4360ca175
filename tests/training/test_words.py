"""`segment` and `vectors`."""

import json
import random
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from mojimate.classifiers import MojimateError
from mojimate.classifiers.text import chinese
from mojimate.classifiers.training.options import Mode
from mojimate.classifiers.training.words import segmenter

VECTORS = (
    "man 1 0 0\nwoman 1 1 0\n国王 1 0 1\nQueen 1 1 1\n[泪] -1 0 0\n难过 -1 0.1 0\n\u3000 0 0 -1\n"
)

shared_jieba = cache(chinese.new_tokenizer)


@pytest.fixture
def one_jieba(monkeypatch):
    """For the tests that add no word to it."""
    monkeypatch.setattr(segmenter, "new_tokenizer", shared_jieba)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("exact", "我 来到 北京 清华大学"),
        ("full", "我 来到 北京 清华 清华大学 华大 大学"),
        ("search", "我 来到 北京 清华 华大 大学 清华大学"),
    ],
)
def test_jiebas_three_modes(run, one_jieba, mode, expected):
    assert run(f"segment 我来到北京清华大学 --mode {mode}") == expected + "\n"


def test_exact_segmentation_loses_nothing_and_keeps_emoji_whole(one_jieba):
    exact, dice = segmenter.Segmenter(Mode.EXACT, [], []), random.Random(0)
    assert exact.words("買T恤don't👨‍👩‍👧café") == ["買", "T恤", "don't", "👨‍👩‍👧", "café"]
    parts = ["北京", "臺灣", "甚麼", "a", "3.5", "'", " ", "。", "👍🏽", "🇨🇳", "1️⃣", "é", "_", "著"]
    for _ in range(300):
        text = "".join(dice.choices(parts, k=dice.randrange(8)))
        assert "".join(exact.words(text)) == text.replace(" ", "")


def test_a_file_with_a_dictionary_tags_and_weights(run, write):
    write("in.txt", "我的蓝瘦香菇在北京\r\n\r\n好\r\n", "gb18030")
    write("words.txt", "蓝瘦香菇 5 nz\n")
    options = "--user-dict words.txt --stop-words builtin --pos --tfidf --json"
    run(f"segment --file in.txt --out out.jsonl {options}")
    first, empty, _ = (
        json.loads(line)["words"] for line in Path("out.jsonl").read_text().splitlines()
    )
    assert [(word["word"], word["pos"]) for word in first] == [("蓝瘦香菇", "nz"), ("北京", "ns")]
    assert first[0]["tfidf"] > first[1]["tfidf"] > 0
    assert empty == []


@pytest.mark.parametrize("header", ["", "7 3\n"])
def test_questions_to_vectors_with_or_without_a_header(run, write, header):
    write("v.txt", header + VECTORS)
    assert run.json("vectors show v.txt") == {"words": 7, "size": 3}
    assert run("vectors show v.txt 國王") == "1 0 1\n"
    assert run("vectors similarity v.txt man woman") == "0.7071\n"
    assert run.json("vectors similar v.txt 😭")[0]["word"] == "难过"
    assert [own["word"] for own in run.json("vectors similar v.txt queen --emoji")] == ["[泪]"]
    assert run.json("vectors analogy v.txt man 国王 woman")[0]["word"] == "Queen"
    with pytest.raises(MojimateError, match="no vector for 'cat'"):
        run("vectors similar v.txt cat")


def test_a_bad_line_of_vectors_is_reported(run, write):
    write("v.txt", "5 2\na 1 2\nb 1\nc nan 1\nd 1 2 3\n")
    assert run.json("vectors show v.txt")["words"] == 1
    for note in ("v.txt:3:", "v.txt:4:", "v.txt:5:", "promises 5 words"):
        assert note in run.notes
    write("prose.txt", "these are not vectors\n" * 50)
    with pytest.raises(MojimateError, match="word2vec text format"):
        run("vectors show prose.txt")


def test_trained_vectors_know_emoji_draw_a_map_and_feed_a_model(run, write, reviews, reviews_csv):
    pytest.importorskip("gensim")
    pytest.importorskip("matplotlib")
    codes = {"good": "😊", "bad": "[泪]"}
    write("posts.txt", "".join(f"{text}{codes[label]}\n" for text, label in reviews * 3))
    run("vectors train posts.txt --out v.txt --size 16 --window 2 --epochs 30 --jobs 1")
    assert run.json("vectors similarity v.txt terrible awful")["similarity"] > 0.5
    run("vectors map v.txt --out map.svg")
    assert all(f">{word}</text>" in Path("map.svg").read_text() for word in ("😭", "早餐"))
    assert (
        run.json("train reviews.csv --features vectors --vectors v.txt --out m")["accuracy"] > 0.8
    )
    assert json.loads(Path("m/manifest.json").read_bytes())["training"]["shipped_encoder"] is None


def test_a_network_starts_from_given_vectors(run, write, reviews_csv):
    pytest.importorskip("torch")
    write(
        "v.txt", "wonderful 1 0\nsuperb 1 0\ngreat 1 0.1\nterrible -1 0\nawful -1 0.1\nvile -1 0\n"
    )
    options = "--vectors v.txt --freeze --dropout 0 --epochs 4 --jobs 1"
    run(f"train reviews.csv --model cnn --out m {options}")
    for word, label in (("superb", "good"), ("vile", "bad")):
        assert run("predict --model m", f"the room was {word}").startswith(label)


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_binary_vectors_read_like_text_ones(run, write, end):
    rows = [line.split(" ") for line in VECTORS.splitlines()]
    entries = [f"{word} ".encode() + np.array(own, "<f4").tobytes() + end for word, *own in rows]
    write("v.bin", b"7 3\n" + b"".join(entries))
    assert run.json("vectors show v.bin") == {"words": 7, "size": 3}
    assert run("vectors show v.bin 难过") == "-1 0.1 0\n"
    write("cut.bin", b"7 3\n" + b"".join(entries)[:-5])
    with pytest.raises(MojimateError, match="cut short or damaged at word 7"):
        run("vectors show cut.bin")
