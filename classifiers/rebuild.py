"""python -m mojimate.classifiers.rebuild CORPORA [--out FOLDER] [--phrasebook FOLDER] [--seed N]"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing import Manager
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import Annotated

import typer
from joblib import Parallel, delayed, parallel_config
from rich.console import Console
from rich.progress import Progress

from .errors import MojimateError
from .languages.phrasebook import LANGUAGES, PHRASEBOOK, read_situations
from .models.base import SHIPPED
from .training.recipe.assembly import write_base
from .training.recipe.thing_names import compile_things

Update = tuple[str, str, float]


def _send(updates: "Queue[Update | None]", language: str, stage: str, done: float) -> None:
    updates.put((language, stage, done))


@contextmanager
def _progress_bars() -> Iterator["Queue[Update | None]"]:
    with Manager() as manager, Progress(console=Console(stderr=True)) as progress:
        updates: Queue[Update | None] = manager.Queue()
        bars = {language: progress.add_task(language, total=1) for language in LANGUAGES}

        def draw() -> None:
            while update := updates.get():
                language, stage, done = update
                progress.update(bars[language], description=f"{language}: {stage}", completed=done)

        drawing = Thread(target=draw)
        drawing.start()
        try:
            yield updates
        finally:
            updates.put(None)
            drawing.join()


def rebuild(
    corpora: Annotated[Path, typer.Argument(help="Holds emoji/, sentiment/ and tables/.")],
    out: Annotated[Path, typer.Option(help="Where to write the model.")] = SHIPPED,
    phrasebook: Path = PHRASEBOOK,
    seed: int = 0,
) -> None:
    """Train the base model from a corpus folder and the phrasebook."""
    try:
        from .training.recipe.build import build
    except ModuleNotFoundError as error:
        raise MojimateError(f"Rebuilding needs {error.name}: install the neural extra.") from None
    situations, things = read_situations(phrasebook), compile_things(corpora / "tables")
    # One thread each, because the order of a threaded sum would change the weights.
    with _progress_bars() as updates, parallel_config("loky", inner_max_num_threads=1):
        parts = Parallel(n_jobs=len(LANGUAGES))(
            delayed(build)(language, corpora, phrasebook, seed, partial(_send, updates, language))
            for language in LANGUAGES
        )
    print(write_base(out, dict(zip(LANGUAGES, parts, strict=True)), things, situations, seed))


if __name__ == "__main__":
    try:
        typer.run(rebuild)
    except (MojimateError, OSError) as error:
        sys.exit(f"rebuild: {error}")
