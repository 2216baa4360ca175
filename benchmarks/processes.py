"""Runs a command on one core, and takes its time and peak memory. Linux only."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from mojimate.bot.maintenance.retraining import ONE_THREAD

MOJIMATE = (sys.executable, "-P", "-m", "mojimate.cli")
# A child counts its parent's memory as its own, so a small process starts each command.
MEASURE = """
import os, sys
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
sys.exit(bool(status))
"""


class Run(NamedTuple):
    output: str
    clock_seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu_seconds:.1f} s, {self.megabytes:.0f} MB"


def run(folder: Path, *command: object, lines: Sequence[str] = ()) -> Run:
    """The whole process, its start included. `folder` is its working and data folder."""
    variables = {name: value for name, value in os.environ.items() if "MOJIMATE_" not in name}
    start = perf_counter()
    done = subprocess.run(
        [sys.executable, "-S", "-c", MEASURE, *map(str, command)],
        input="".join(f"{line}\n" for line in lines),
        capture_output=True,
        encoding="utf-8",
        env=variables | ONE_THREAD | {"MOJIMATE_DATA_DIR": str(folder)},
        cwd=folder,
    )
    if done.returncode:
        sys.exit(done.stderr)
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    return Run(output, perf_counter() - start, *map(float, figures.split()))
