"""Times a whole suggestion beside the encoder alone in PyTorch, then its growth and its start.

pip install -e '.[rebuild]'
python benchmarks/speed.py
"""

import os
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one core each

import torch
from processes import MOJIMATE, run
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


def seconds(*works: Callable[[], object]) -> list[float]:
    """Median CPU time of each, taking turns so that all meet the same machine."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(ROUNDS):
        for own, work in zip(times, works, strict=True):
            start = time.process_time()
            work()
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


def main() -> None:
    suggester, texts = Suggester.load(), messages()
    suggester.suggest_many(texts)  # each language's lists load at its first message
    print(compare(suggester, encoder_in_pytorch(), texts))
    print(growth(suggester, texts))
    with tempfile.TemporaryDirectory() as scratch:
        command = Path(scratch), *MOJIMATE, "suggest"
        wait = median(run(*command, lines=texts[:1]).clock_seconds for _ in range(ROUNDS))
        peak = run(*command, lines=texts).megabytes
    print(f"one message takes {wait:.2f} s from the start; {peak:.0f} MB after every language")


if __name__ == "__main__":
    main()
