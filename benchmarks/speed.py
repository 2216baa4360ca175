"""Times the suggester beside fastText, which it first trains on the same emoji corpora.

pip install fasttext-wheel
python benchmarks/speed.py CORPORA [--keep FOLDER]
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as fastText predicts

import fasttext
from quality import read_messages

from mojimate.classifiers import Suggester, read
from mojimate.classifiers.text.chinese import new_tokenizer

ROUNDS = 9
LENGTHS = (250, 1000, 4000, 16000)
JIEBA = new_tokenizer()
WORD = re.compile(r"\w+(?:'\w+)?")


def tokenised(text: str, language: str) -> str:
    words = JIEBA.lcut(text) if language == "zh" else WORD.findall(text.lower())
    return " ".join(words)


def trained_fasttext(corpora: Path, language: str, folder: Path) -> Callable[[str], object]:
    saved, lines = folder / f"{language}.bin", folder / f"{language}.txt"
    if not saved.exists():
        with lines.open("w", encoding="utf-8") as out:
            for path in sorted((corpora / "emoji" / language).glob("*.jsonl.gz")):
                with gzip.open(path, "rt", encoding="utf-8") as rows:
                    for post in (read(json.loads(row)["text"][:1000]) for row in rows):
                        if post.emoji:
                            print(f"__label__{post.emoji[0]}", *post.words, file=out)
        pieces = {"minn": 1, "maxn": 2} if language == "zh" else {}
        fasttext.train_supervised(
            str(lines), dim=64, wordNgrams=2, lr=0.2, minCountLabel=500, thread=1, **pieces
        ).save_model(str(saved))
    model = fasttext.load_model(str(saved))
    return lambda text: model.f.predict(tokenised(text, language) + "\n", 5, 0.0, "strict")


def seconds(*runs: Callable[[], object]) -> list[float]:
    """Median CPU time of each, taking turns so that all meet the same machine."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(ROUNDS):
        for own, run in zip(times, runs, strict=True):
            start = time.process_time()
            run()
            own.append(time.process_time() - start)
    return list(map(median, times))


def compare(suggester: Suggester, peer: Callable[[str], object], texts: Sequence[str]) -> str:
    theirs, single, batch = (
        1e6 * total / len(texts)
        for total in seconds(
            lambda: list(map(peer, texts)),
            lambda: list(map(suggester.suggest, texts)),
            lambda: suggester.suggest_many(texts),
        )
    )
    return (
        f"fastText {theirs:.0f} µs, one suggestion {single:.0f} µs ({single / theirs:.1f}x), "
        f"in a batch {batch:.0f} µs ({batch / theirs:.1f}x)"
    )


def growth(suggester: Suggester, texts: Sequence[str]) -> str:
    long = " ".join([*texts] * 4)
    times = seconds(*(lambda n=length: suggester.suggest(long[:n]) for length in LENGTHS))
    return "µs a character: " + ", ".join(
        f"{1e6 * total / length:.1f} at {length}"
        for length, total in zip(LENGTHS, times, strict=True)
    )


def cold_start(texts: Sequence[str], folder: Path) -> tuple[float, float]:
    """Seconds to the first answer of `mojimate suggest`, and its peak megabytes after all."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "mojimate.cli", "suggest"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | {"MOJIMATE_DATA_DIR": str(folder)},
    ) as process:
        answered = []
        for text in texts:
            print(text, file=process.stdin, flush=True)
            process.stdout.readline()
            answered.append(time.perf_counter())
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return answered[0] - start, int(peak[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder that keeps fastText's models")
    arguments = parser.parse_args()
    suggester = Suggester.load()
    texts = {name: [row["text"] for row in read_messages(name)] for name in ("zh", "en")}
    with tempfile.TemporaryDirectory() as scratch:
        for language, own in texts.items():
            peer = trained_fasttext(arguments.corpora, language, arguments.keep or Path(scratch))
            print(language, compare(suggester, peer, own))
            print(language, growth(suggester, own))
        starts = [cold_start(texts["zh"] + texts["en"], Path(scratch)) for _ in range(5)]
    wait, megabytes = map(median, zip(*starts, strict=True))
    print(f"first answer, in Chinese, after {wait:.2f} s; {megabytes:.0f} MB resident at most")


if __name__ == "__main__":
    main()
