"""Trains on published training files, tunes on their dev files and scores the tests as given.

python benchmarks/published.py FOLDER [RUN ...] [--split dev] [--corpora FOLDER]

FOLDER holds NAME.{train,dev,test}.jsonl.gz and sentiment140.test.csv. RUN is the start of a run's
name. Everything goes through the command line, on one core, and comes out as a Markdown table.
"""

import argparse
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from processes import MOJIMATE, Run, run

ALONE = "--features tfidf,chars"  # nothing from the shipped model
KINDS = ("svm", "forest", "mlp", "cnn", "lstm")
RUNS = {
    **{f"smp2020-{kind}": ("smp2020_usual", f"--model {kind}") for kind in KINDS},
    "smp2020-encoder": ("smp2020_usual", f"--model svm {ALONE},encoder"),
    "smp2020-both": ("smp2020_usual", "--model cnn --with-svm"),
    "chnsenticorp-both": ("chnsenticorp", "--model cnn --with-svm"),
    "chnsenticorp-encoder": ("chnsenticorp", f"--model svm {ALONE},typed,encoder"),
    "chnsenticorp-typed": ("chnsenticorp", "--features tfidf,chars,typed"),
    "tweeteval-svm": ("tweeteval_emoji", "--model svm --balanced"),
    "tweeteval-typed": ("tweeteval_emoji", "--balanced --features tfidf,chars,typed,encoder"),
}
SHIPPED_RUN = "sentiment140"
COLUMNS = (
    "Run",
    "Shipped encoder",
    "Rows",
    "Accuracy",
    "Macro-F1",
    "Rows also in training",
    "Without them: accuracy / macro-F1",
    "Training",
    "Size",
)


def mojimate(folder: Path, *arguments: object) -> Run:
    return run(folder, *MOJIMATE, *arguments, "--jobs", "1", "--json")


def quality(done: Run) -> list[str]:
    result = json.loads(done.output)

    def pair(own: dict[str, Any]) -> list[str]:
        return [f"{100 * own[measure]:.1f}" for measure in ("accuracy", "macro_f1")]

    unseen = " / ".join(pair(result["unseen"])) if result["unseen"] else ""
    return [f"{result['rows']:,}", *pair(result), f"{result['overlap']:,}", unseen]


def trained_run(folder: Path, name: str, split: str) -> list[str]:
    dataset, options = RUNS[name]
    train, dev, scored = (folder / f"{dataset}.{p}.jsonl.gz" for p in ("train", "dev", split))
    with TemporaryDirectory() as scratch:
        model = Path(scratch, "model")
        took = mojimate(
            model.parent, "train", train, "--dev", dev, "--out", model, *options.split()
        )
        done = mojimate(model.parent, "evaluate", scored, "--model", model, "--seen", "score")
        facts = json.loads((model / "manifest.json").read_bytes())["training"]
        size = f"{sum(file.stat().st_size for file in model.iterdir()) / 1e6:.0f} MB"
    return [name, facts["shipped_encoder"] or "no", *quality(done), str(took), size]


def shipped_run(folder: Path) -> list[str]:
    test = folder / "sentiment140.test.csv"
    with TemporaryDirectory() as scratch:
        options = "--model", "sentiment", "--labels", "positive,negative"
        done = mojimate(Path(scratch), "evaluate", test, *options)
    return [SHIPPED_RUN, "yes", *quality(done)[:3], "", "", "", ""]


def letters_of_texts(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            yield re.sub(r"@\w+|\[\w+\]|[\W_]", "", json.loads(line)["text"].lower())


def print_overlap_with_corpora(folder: Path, corpora: Path) -> None:
    """What the shipped encoder may have met of each file, which `evaluate` cannot know."""
    known = {hash(text) for path in corpora.rglob("*.jsonl.gz") for text in letters_of_texts(path)}
    for path in sorted(folder.glob("*.jsonl.gz")):
        found = [hash(text) in known for text in letters_of_texts(path)]
        print(f"{path.name}: {sum(found):,} of {len(found):,} texts are in the corpora")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=lambda name: Path(name).resolve())
    parser.add_argument("runs", nargs="*", help=f"of {', '.join([*RUNS, SHIPPED_RUN])}")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--corpora", type=Path, help="only count the overlap with these")
    arguments = parser.parse_args()
    if arguments.corpora:
        print_overlap_with_corpora(arguments.folder, arguments.corpora)
        return
    names = [name for name in (*RUNS, SHIPPED_RUN) if name.startswith(tuple(arguments.runs) or "")]
    if not names:
        parser.error("no run's name starts like that")
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    for name in names:
        if name == SHIPPED_RUN:
            cells = shipped_run(arguments.folder)
        else:
            cells = trained_run(arguments.folder, name, arguments.split)
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
