"""python -m mojimate.classifiers.rebuild CORPORA: trains the shipped model."""

import hashlib
import sys
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import Progress

from .errors import MojimateError
from .languages import FOLDER
from .models.base import SHIPPED
from .text.language import WEIGHTS

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def _digest(folders: list[Path], *settings: object) -> str:
    """Checkpoints serve only the data and the recipe that they were made from."""
    digest = hashlib.sha256(repr(settings).encode())
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.suffix in (".txt", ".tsv", ".gz", ".py") or path.name == "language.toml":
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def rebuild(
    corpora: Annotated[Path, typer.Argument(help="Holds emoji/, sentiment/, chat/ and tables/.")],
    out: Annotated[Path, typer.Option(help="Where to write the model.")] = SHIPPED,
    phrasebook: Annotated[Path, typer.Option(help="A folder like languages/.")] = FOLDER,
    pretrained: Annotated[str, typer.Option(help="The encoder's name or folder.")] = PRETRAINED,
    checkpoints: Annotated[Path | None, typer.Option(help="By default in your cache.")] = None,
    seed: int = 0,
) -> None:
    """Train the base model from the corpora and the phrasebook. Run it again to resume."""
    try:
        from .training.recipe import build, spelling
    except ModuleNotFoundError as error:
        raise MojimateError(f"Rebuilding needs {error.name}: install the rebuild extra.") from None
    run = _digest([corpora, phrasebook, Path(build.__file__).parent], pretrained, seed)
    folder = (checkpoints or user_cache_path("mojimate")) / run
    with Progress(console=Console(stderr=True)) as progress:
        bar = progress.add_task("reading", total=1)

        def report(stage: str, done: float) -> None:
            progress.update(bar, description=stage, completed=done)

        recipe = build.Recipe(corpora, phrasebook, pretrained, folder, seed, report)
        version = recipe.build(out)
        if out == SHIPPED:
            rows = [*recipe.phrases, *recipe.chat, *recipe.labelled]
            np.savez_compressed(
                WEIGHTS, allow_pickle=False, **spelling.fit_spelling(rows, phrasebook, seed)
            )
    print(version)


if __name__ == "__main__":
    try:
        typer.run(rebuild)
    except (MojimateError, OSError) as error:
        sys.exit(f"rebuild: {error}")
