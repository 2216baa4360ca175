"""Times everything that users call, at a usual size and at ten times that. Linux only.

PYTHONPATH=tests python benchmarks/interfaces.py CORPORA [chat] [answering] [upkeep] [training]

See docs/benchmarks.md. The peers in `training` need `pip install fasttext-wheel`.
"""

import argparse
import asyncio
import csv
import gzip
import json
import random
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from interfaces_chat import time_chat
from load_rig import fill
from processes import MOJIMATE, Run, run

SCALES = (1, 10)
LINES, CORRECTIONS, ROWS, TEST_ROWS = 200, 1000, 500, 1000
RECORDS = 12_000
MODELS = {
    "terms": "--features tfidf,chars",
    **{kind: f"--model {kind}" for kind in ("svm", "forest", "mlp", "cnn", "lstm")},
}
PEERS = (sys.executable, Path(__file__).with_name("interfaces_peers.py"))
LIBRARY = """
import sys
from mojimate.classifiers import Suggester
suggester = Suggester.load()
for line in sys.stdin:
    suggester.suggest(line)
"""

Table = Iterator[tuple[str, str]]
"""A row's name, and its cell for one size."""


def with_accuracy(done: Run) -> str:
    return f"{done}, {100 * json.loads(done.output)['accuracy']:.1f}%"


def records(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rb") as file:
        lines = file.readlines()
    return list(map(json.loads, random.Random(0).sample(lines, min(len(lines), RECORDS))))


def real_messages(corpora: Path) -> list[str]:
    """English and Chinese text messages in turn."""
    both = (records(corpora / "chat" / code / "nus_sms.jsonl.gz") for code in ("en", "zh"))
    return [" ".join(row["text"].split()) for pair in zip(*both, strict=False) for row in pair]


def answering(corpora: Path, folder: Path, scale: int) -> Table:
    lines = real_messages(corpora)[: LINES * scale]
    for command in ("--version", "--help", "suggest", "decorate", "predict"):
        yield command, str(run(folder, *MOJIMATE, command, lines=lines))
    yield "Suggester.suggest", str(run(folder, sys.executable, "-c", LIBRARY, lines=lines))


def upkeep(corpora: Path, folder: Path, scale: int) -> Table:
    fill(folder, CORRECTIONS * scale)
    for command in ("retrain", "lessons", "models", "backup copy", "feedback export -o rows.csv"):
        yield command, str(run(folder, *MOJIMATE, *command.split()))


def training(corpora: Path, folder: Path, scale: int) -> Table:
    """On reviews that the shipped model has never met."""
    rows = records(corpora / "sentiment" / "zh" / "online_shopping_10_cats.jsonl.gz")
    test, rest = rows[:TEST_ROWS], rows[TEST_ROWS:]
    parts = {"test.csv": test, "train.csv": rest[: ROWS * scale], "new.csv": rest[-100 * scale :]}
    for name, own in parts.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *((r["text"], r["label"]) for r in own)])
    yield "corpus", str(run(folder, *MOJIMATE, "corpus", "train.csv"))
    for peer, module in (("scikit-learn", "sklearn"), ("fastText", "fasttext")):
        if find_spec(module):
            yield peer, with_accuracy(run(folder, *PEERS, module, "train.csv", "test.csv"))
    for name, choice in MODELS.items():
        options = f"{choice} --test test.csv --out {name} --jobs 1 --json".split()
        trained = run(folder, *MOJIMATE, "train", "train.csv", *options)
        yield f"train {choice}", with_accuracy(trained)
        options = f"--model {name} --jobs 1".split()
        yield "evaluate", str(run(folder, *MOJIMATE, "evaluate", "new.csv", *options))


def chat(corpora: Path, folder: Path, scale: int) -> Table:
    return iter(asyncio.run(time_chat(real_messages(corpora), folder, scale)).items())


def main() -> None:
    parts = {part.__name__: part for part in (chat, answering, upkeep, training)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        print(f"\n| {name} | Usual | Ten times that |\n|---|---|---|")
        with TemporaryDirectory() as usual, TemporaryDirectory() as large:
            folders = zip(map(Path, (usual, large)), SCALES, strict=True)
            tables = [parts[name](arguments.corpora.resolve(), *own) for own in folders]
            for (row, first), (_, second) in zip(*tables, strict=True):
                print(f"| `{row}` | {first} | {second} |", flush=True)


if __name__ == "__main__":
    main()
