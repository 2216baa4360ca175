"""Measures the memory and the time of `mojimate train --stream` as the rows grow. Linux only.

python benchmarks/streaming.py [--rows 400000 1600000] [--models svm mlp]

The rows are made up, in the layout and size of Sentiment140's training file, and like it sorted by
label. Their accuracy shows only that a model learns despite that order.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from processes import MOJIMATE, run

FIXED = "--epochs 3 --patience 3 --jobs 1"  # early stopping would treat the sizes differently
VOCABULARY = 500_000
WORDS_IN_ROW = (4, 24)
ROWS_AT_ONCE = 50_000


def write_rows(path: Path, rows: int) -> None:
    """Words follow Zipf's law, and each leans a little to one label."""
    random = np.random.default_rng(0)
    letters = random.choice(list("abcdefghijklmnopqrstuvwxyzé"), (VOCABULARY, 8)).tolist()
    words = np.array(
        ["".join(own[: 3 + len(str(rank))]) for rank, own in enumerate(letters)], object
    )
    leaning = random.normal(0, 0.25, VOCABULARY)
    with path.open("w", encoding="latin-1") as file:
        for label, sign in (("0", -1), ("4", 1)):
            chances = np.exp(sign * leaning) / np.arange(3, VOCABULARY + 3)
            for start in range(0, rows // 2, ROWS_AT_ONCE):
                lengths = random.integers(*WORDS_IN_ROW, min(ROWS_AT_ONCE, rows // 2 - start))
                drawn = random.choice(words, lengths.sum(), p=chances / chances.sum())
                for number, own in enumerate(np.split(drawn, lengths.cumsum()[:-1]), start):
                    facts = f'"{label}","{number}","Mon Apr 06 22:19:45 PDT 2009","NO_QUERY","user"'
                    file.write(f'{facts},"{" ".join(own)}"\n')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[400_000, 1_600_000])
    parser.add_argument("--models", nargs="+", default=["svm", "mlp"])
    arguments = parser.parse_args()
    print("| Model | Rows | CPU time and peak memory | Relative time a row | Accuracy |")
    print("|---" * 5 + "|")
    first: dict[str, float] = {}
    with TemporaryDirectory() as scratch:
        data = Path(scratch, "rows.csv")
        for rows in arguments.rows:
            write_rows(data, rows)
            for kind in arguments.models:
                options = f"--stream --model {kind} --out {kind} {FIXED} --json".split()
                done = run(data.parent, *MOJIMATE, "train", data, *options)
                each, accuracy = done.cpu_seconds / rows, json.loads(done.output)["accuracy"]
                figures = f"{done} | {each / first.setdefault(kind, each):.2f} | {accuracy:.1%}"
                print(f"| {kind} | {rows:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
