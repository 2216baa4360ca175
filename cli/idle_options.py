"""Refuses an option of `train` or `compare` that would change nothing."""

from collections.abc import Sequence

import typer

from ..classifiers.models.trained.kinds import Feature, Kind
from ..classifiers.training.options import Recipe, Splitting
from .option_groups import Dev, Test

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
_UNHEEDED_BY = {
    "stop_words": (Feature.ENCODER, Feature.TYPED),
    "user_dictionary": (Feature.ENCODER, Feature.TYPED),
    "lemmas": (Feature.ENCODER, Feature.TYPED),
    "min_frequency": (Feature.ENCODER,),
    "max_frequency": (Feature.ENCODER,),
}


def _idle(recipe: Recipe, has_dev: bool, stream: bool) -> dict[str, str]:
    """The fields that this model does not read, each with the reason."""
    idle = {
        name: f"it is only for {', '.join(kinds)}"
        for name, kinds in _ONLY_FOR.items()
        if not (recipe.kind in kinds or (recipe.with_svm and Kind.SVM in kinds))
    }
    if recipe.kind in (Kind.SVM, Kind.FOREST) and not stream:
        idle["epochs"] = "it is only for mlp, cnn, lstm and --stream"
    if not has_dev:
        idle["patience"] = "without dev rows, training never stops early"
    if features := set(recipe.completed().features):
        if Feature.VECTORS not in features:
            idle["vectors"] = "add `vectors` to --features"
        for name, unheeding in _UNHEEDED_BY.items():
            if features.issubset(unheeding):
                idle[name] = "these --features do not use it; add another, such as tfidf"
    return idle


def refuse_idle_options(
    recipes: Sequence[Recipe], splitting: Splitting, dev: Dev, test: Test, stream: bool = False
) -> None:
    """It is enough that one of the models heeds an option."""
    idle = [_idle(recipe, bool(dev or splitting.dev_share), stream) for recipe in recipes]
    for name, reason in idle[0].items():
        if getattr(recipes[0], name) != getattr(Recipe, name) and all(name in own for own in idle):
            option = "user-dict" if name == "user_dictionary" else name.replace("_", "-")
            raise typer.BadParameter(reason, param_hint=f"--{option}")
    if dev and splitting.dev_share not in (0, Splitting.dev_share):
        raise typer.BadParameter("with --dev, no dev rows are cut off", param_hint="--dev-share")
    if (dev or test) and splitting.test_share not in (0, Splitting.test_share):
        raise typer.BadParameter(
            "with --dev or --test, no test rows are cut off", param_hint="--test-share"
        )
