"""Times a whole suggestion beside the encoder alone in PyTorch, then its growth and its start.

pip install -e '.[rebuild]'
python benchmarks/speed.py
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one core each

import torch
from transformers import AutoModel, AutoTokenizer

from mojimate.classifiers import Suggester
from mojimate.classifiers.languages import languages
from mojimate.classifiers.languages.phrasebook import read_phrases
from mojimate.classifiers.rebuild import PRETRAINED

ROUNDS = 3
MESSAGES = 15  # of each language
LENGTHS = (250, 1000, 4000, 16000)


def messages() -> list[str]:
    chooser = random.Random(0)
    held_out = ([p.text for p in read_phrases(own) if p.held_out] for own in languages().values())
    return [text for texts in held_out for text in chooser.sample(texts, MESSAGES)]


def encoder_in_pytorch() -> Callable[[str], object]:
    tokenizer, model = (
        AutoTokenizer.from_pretrained(PRETRAINED),
        AutoModel.from_pretrained(PRETRAINED),
    )

    @torch.inference_mode()
    def encode(text: str) -> object:
        return model(**tokenizer(text, return_tensors="pt")).last_hidden_state.mean(1)

    return encode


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
    totals = seconds(lambda: list(map(peer, texts)), lambda: list(map(suggester.suggest, texts)))
    theirs, ours = (1e3 * total / len(texts) for total in totals)
    return f"PyTorch's encoder {theirs:.1f} ms, a suggestion {ours:.1f} ms ({ours / theirs:.2f})"


def growth(suggester: Suggester, texts: Sequence[str]) -> str:
    long = " ".join([*texts] * 6)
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
    suggester, texts = Suggester.load(), messages()
    suggester.suggest_many(texts)  # each language's lists load at its first message
    print(compare(suggester, encoder_in_pytorch(), texts))
    print(growth(suggester, texts))
    with tempfile.TemporaryDirectory() as scratch:
        starts = [cold_start(texts, Path(scratch)) for _ in range(ROUNDS)]
    wait, megabytes = map(median, zip(*starts, strict=True))
    print(f"first answer after {wait:.2f} s; {megabytes:.0f} MB at most, after every language")


if __name__ == "__main__":
    main()
