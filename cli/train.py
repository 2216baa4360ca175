"""``mojimate train``"""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..classifiers.models.trained.kinds import Feature, Kind
from ..classifiers.training.options import Recipe
from . import option_groups as shared
from .showing import print_json, print_table

_NETWORKS = (Kind.CNN, Kind.LSTM)
_ONLY_FOR = {
    "features": (Kind.SVM, Kind.FOREST, Kind.MLP),
    "max_length": _NETWORKS,
    "dropout": _NETWORKS,
    "freeze": _NETWORKS,
    "with_svm": _NETWORKS,
    "filter_widths": (Kind.CNN,),
    "layers": (Kind.LSTM,),
}


def _refuse_idle_options(recipe: Recipe) -> None:
    for name, kinds in _ONLY_FOR.items():
        is_heeded = recipe.kind in kinds or (recipe.with_svm and Kind.SVM in kinds)
        if not is_heeded and getattr(recipe, name) != getattr(Recipe, name):
            option = "--" + name.replace("_", "-")
            raise typer.BadParameter(f"it is only for {', '.join(kinds)}", param_hint=option)
    features = set(recipe.completed().features)
    if recipe.vectors != Recipe.vectors and features and Feature.VECTORS not in features:
        raise typer.BadParameter("add `vectors` to --features", param_hint="--vectors")
    shapes_words = recipe.stop_words or recipe.user_dictionary or recipe.lemmas
    counts_words = recipe.min_frequency or recipe.max_frequency < 1
    if features == {Feature.ENCODER} and (shapes_words or counts_words):
        raise typer.BadParameter(
            "the encoder takes no options for words; add another, such as encoder,tfidf",
            param_hint="--features",
        )


def how_to_serve(labels: Sequence[str], folder: Path) -> str:
    from ..classifiers import MOODS
    from ..classifiers.text.emoji import is_emoji
    from ..classifiers.text.labels import mood_named

    place = shlex.quote(str(folder.absolute()))
    if all(map(is_emoji, labels)):
        return f"To serve it, add to .env: MOJIMATE_CLASSIFIER={place}"
    if set(labels) <= set(MOODS):
        return f"To serve it, add to .env: MOJIMATE_SENTIMENT={place}"
    advice = f"Try it: mojimate predict --model {place} TEXT"
    if all(map(mood_named, labels)):
        pairs = ",".join(f"{label}={mood_named(label)}" for label in labels)
        advice += f"\nFor the bot to serve it, train it with --label-map {shlex.quote(pairs)}"
    return advice


@shared.with_option_groups
def train(
    data: shared.Data,
    out: Annotated[Path, typer.Option(help="The folder for the model.")],
    reading: shared.ReadingOptions,
    splitting: shared.SplittingOptions,
    recipe: shared.RecipeOptions,
    model: Annotated[
        Kind, typer.Option(case_sensitive=False, help="The kind of model.")
    ] = Kind.SVM,
    dev: shared.Dev = None,
    test: shared.Test = None,
    stream: Annotated[
        bool, typer.Option("--stream", help="For svm and mlp: data that does not fit in memory.")
    ] = False,
    as_json: shared.AsJson = False,
) -> None:
    """Train a classifier on your own data. A killed cnn or lstm resumes when run again."""
    from ..classifiers.training.data import split
    from ..classifiers.training.evaluation import tables
    from ..classifiers.training.evaluation.scoring import assess
    from ..classifiers.training.fitting import streaming, trainer
    from ..classifiers.training.progress import say
    from ..classifiers.training.readers.reader import readers

    recipe = replace(recipe, kind=model)
    _refuse_idle_options(recipe)
    if stream:
        streaming.check_streamable(recipe)
    trainer.check_recipe(recipe)
    trainer.check_destination(out)
    given = readers(data, dev, test, reading)
    if stream:
        trained, rows = streaming.train_streaming(given, splitting, recipe, out)
    else:
        rows = split.load(given, splitting, recipe.jobs)
        trained = trainer.train(rows, recipe, out)
    trainer.save(trained, out, reading)

    part = "test" if rows.test else "dev" if rows.dev else None
    evaluation = assess(trained, rows.test or rows.dev, jobs=recipe.jobs) if part else None
    if as_json:
        figures = evaluation.as_json() if evaluation else {}
        print_json({"model": str(out), "scored_on": part, **figures})
    elif evaluation:
        flattery = "" if rows.test else ", which also chose the model and so flatter it a little"
        print(f"On the {part} texts{flattery}:")
        print_table(*tables.summary(evaluation))
    else:
        print("No rows were held out, so the model's quality is unknown.")
    say(f"Saved in {out}. {how_to_serve(trained.labels, out)}")
