"""What somebody would write in place of `mojimate train`: PEER TRAIN.csv TEST.csv."""

import csv
import json
import logging
import sys
from pathlib import Path
from statistics import fmean

import jieba


def read(name: str) -> tuple[list[str], list[str]]:
    with Path(name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    texts = [" ".join(jieba.cut(" ".join(row["text"].split()))) for row in rows]
    return texts, [row["label"] for row in rows]


def with_sklearn(texts: list[str], labels: list[str], asked: list[str]) -> list[str]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    terms = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), sublinear_tf=True)
    return list(make_pipeline(terms, LinearSVC()).fit(texts, labels).predict(asked))


def with_fasttext(texts: list[str], labels: list[str], asked: list[str]) -> list[str]:
    """With the settings that its tutorial arrives at."""
    import fasttext

    lines = (f"__label__{label} {text}\n" for text, label in zip(texts, labels, strict=True))
    Path("fasttext.txt").write_text("".join(lines), encoding="utf-8")
    settings = {"lr": 1.0, "epoch": 25, "wordNgrams": 2, "bucket": 200_000, "dim": 50}
    model = fasttext.train_supervised("fasttext.txt", thread=1, verbose=0, **settings)
    return [own[0].removeprefix("__label__") for own in model.predict(asked)[0]]


if __name__ == "__main__":
    jieba.setLogLevel(logging.WARNING)
    peer = {"sklearn": with_sklearn, "fasttext": with_fasttext}[sys.argv[1]]
    asked, truth = read(sys.argv[3])
    said = peer(*read(sys.argv[2]), asked)
    print(json.dumps({"accuracy": fmean(a == b for a, b in zip(said, truth, strict=True))}))
