"""Scores the `emoji` blend beside each of its two members.

python benchmarks/blend.py POSTS.jsonl...    with lines {"text": "…", "labels": ["😂"]}
"""

import argparse
import json
from pathlib import Path

import numpy as np

from mojimate.classifiers import Registry, read
from mojimate.classifiers.text.emoji import family


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    for path in parser.parse_args().files:
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        docs = [read(row["text"]) for row in rows]
        for name in ("emoji", "emoji-svm", "emoji-forest"):
            classifier = Registry().load(name)
            used = np.array([np.isin(classifier.labels, [*map(family, r["labels"])]) for r in rows])
            best = np.argsort(-classifier.predict(docs), axis=1)[:, :5]
            hits = np.take_along_axis(used, best, axis=1)
            first, any_of_five = 100 * hits[:, 0].mean(), 100 * hits.any(axis=1).mean()
            print(f"{path.name}  {name:13} hit@1 {first:.1f}  hit@5 {any_of_five:.1f}")


if __name__ == "__main__":
    main()
