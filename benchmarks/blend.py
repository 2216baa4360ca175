"""Scores each member of the `emoji` blend alone, and the blend without it.

python benchmarks/blend.py POSTS.jsonl...    with lines {"text": "…", "labels": ["😂"]}
"""

import argparse
import json
from pathlib import Path

import numpy as np

from mojimate.classifiers import read
from mojimate.classifiers.builtin import EmojiClassifier
from mojimate.classifiers.models.base import BLENDED, shipped
from mojimate.classifiers.text.emoji import family

LINE_UPS = {
    "blend": list(BLENDED),
    **{f"{name} alone": [name] for name in BLENDED},
    **{f"without {name}": [other for other in BLENDED if other != name] for name in BLENDED},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    for path in parser.parse_args().files:
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        messages = [read(row["text"]) for row in rows]
        labels = EmojiClassifier(shipped()).labels
        used = np.array([np.isin(labels, list(map(family, row["labels"]))) for row in rows])
        for title, members in LINE_UPS.items():
            scores = EmojiClassifier(shipped(), members).predict(messages)
            hits = np.take_along_axis(used, np.argsort(-scores, axis=1)[:, :5], axis=1)
            first, any_of_five = 100 * hits[:, 0].mean(), 100 * hits.any(axis=1).mean()
            print(f"{path.name}  {title:16} hit@1 {first:.1f}  hit@5 {any_of_five:.1f}")


if __name__ == "__main__":
    main()
