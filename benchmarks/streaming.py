"""Measures the memory and the time of `mojimate train --stream` as the rows grow. Linux only.

python benchmarks/streaming.py [--rows 400000 1600000] [--models svm mlp] [--jobs 1]

The rows are made up, in the layout and size of Sentiment140's training file, and like it sorted by
label. Their accuracy shows only that a model learns despite that order.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

EPOCHS = 3  # the same for every size, which early stopping would not give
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


def peaks_of_tree(process: int) -> dict[int, int]:
    """The most memory that a process and each of its descendants has held so far, in bytes."""
    peaks = {}
    with contextlib.suppress(OSError, IndexError):
        status = Path(f"/proc/{process}/status").read_text()
        peaks[process] = int(status.split("VmHWM:")[1].split()[0]) * 1024
        for path in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                if int(path.read_text().rpartition(")")[2].split()[1]) == process:
                    peaks |= peaks_of_tree(int(path.parent.name))
    return peaks


def measure(data: Path, kind: str, jobs: int) -> tuple[float, float, float]:
    """Megabytes at the peak, summed over all processes; CPU seconds; accuracy."""
    options = f"--stream --model {kind} --epochs {EPOCHS} --patience {EPOCHS} --jobs {jobs} --json"
    command = [sys.executable, "-m", "mojimate.cli", "train", data, "--out", data.with_name(kind)]
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(jobs))
    peaks: dict[int, int] = {}
    cpu = sum(os.times()[2:4])
    with subprocess.Popen(
        command + options.split(), env=os.environ | threads, stdout=subprocess.PIPE
    ) as process:
        while process.poll() is None:
            peaks |= peaks_of_tree(process.pid)
            time.sleep(0.2)
        if process.returncode:
            sys.exit("Training failed.")
        accuracy = json.loads(process.communicate()[0])["accuracy"]
    return sum(peaks.values()) / 1e6, sum(os.times()[2:4]) - cpu, accuracy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[400_000, 1_600_000])
    parser.add_argument("--models", nargs="+", default=["svm", "mlp"])
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    print("| Model | Rows | Peak memory | CPU time | Relative time a row | Accuracy |")
    print("|---" * 6 + "|")
    first: dict[str, float] = {}
    with TemporaryDirectory() as scratch:
        data = Path(scratch, "rows.csv")
        for rows in arguments.rows:
            write_rows(data, rows)
            for kind in arguments.models:
                megabytes, seconds, accuracy = measure(data, kind, arguments.jobs)
                ratio = seconds / rows / first.setdefault(kind, seconds / rows)
                figures = (
                    f"{megabytes:.0f} MB | {seconds:.0f} s | {ratio:.2f} | {100 * accuracy:.1f}"
                )
                print(f"| {kind} | {rows:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
