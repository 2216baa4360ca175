"""The options that several of the training commands share, each declared once."""

import functools
import inspect
import re
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import typer

from ..classifiers.models.trained.kinds import Feature
from ..classifiers.training.options import Format, Reading, Recipe, Splitting

Choice = TypeVar("Choice", bound=StrEnum)


def _option(help: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, help=help, **limits)


Data = Annotated[list[Path], typer.Argument(help="Files or folders, compressed or not.")]
Dev = Annotated[list[Path] | None, _option("Choose the best epoch on these rows. May be repeated.")]
Test = Annotated[list[Path] | None, _option("Report the quality on these rows. May be repeated.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Encoding = Annotated[str | None, _option("Such as gb18030 or big5. By default found out.")]
MinLabelCount = Annotated[
    int | None,
    _option("Leave out labels with fewer rows. By default 10; less in tiny data.", min=1),
]
StopWords = Annotated[str | None, _option("A file of words to ignore, or `builtin`.")]
UserDictionary = Annotated[
    Path | None, _option("A file of words to keep whole, in jieba's format.", "--user-dict")
]
Lemmas = Annotated[bool, _option("Read English words as their base forms.", "--lemmas")]
Seed = Annotated[int, _option("The same seed gives the same result.", min=0, max=2**32 - 1)]
Jobs = Annotated[int | None, _option("How many cores to use. By default all.", min=1)]


def cores(jobs: int | None) -> int:
    from joblib import cpu_count

    return jobs or int(cpu_count())


def listed(text: str | None) -> list[str]:
    return [part.strip() for part in re.split("[,，]", text or "") if part.strip()]


def chosen(text: str | None, choices: type[Choice], option: str) -> tuple[Choice, ...]:
    try:
        return tuple(dict.fromkeys(choices(name.lower()) for name in listed(text)))
    except ValueError:
        raise typer.BadParameter(f"choose from {', '.join(choices)}", param_hint=option) from None


def _reading_options(
    format: Annotated[Format | None, _option("By default found out from each file.")] = None,
    text_column: Annotated[str | None, _option("Its name, or its number from 1.")] = None,
    label_column: Annotated[str | None, _option("Its name, or its number from 1.")] = None,
    encoding: Encoding = None,
    label_map: Annotated[
        list[str] | None, _option("Such as good=positive,bad=negative. `spam=` drops a label.")
    ] = None,
    author: Annotated[str | None, _option("Of Telegram's export, only this name or id.")] = None,
) -> Reading:
    from ..classifiers.training.readers.labels import folded

    pairs = [pair.rpartition("=") for given in label_map or [] for pair in listed(given)]
    if not all(old.strip() for old, _, _ in pairs):
        raise typer.BadParameter("write it as OLD=NEW,OLD=NEW", param_hint="--label-map")
    renamed = {folded(old): new.strip() for old, _, new in pairs}
    return Reading(format, text_column, label_column, encoding, renamed, author)


def _splitting_options(
    dev_share: Annotated[
        float, _option("The share cut off for dev, without --dev.", min=0, max=0.4)
    ] = Splitting.dev_share,
    test_share: Annotated[
        float, _option("The share cut off for a test, without --dev and --test.", min=0, max=0.5)
    ] = Splitting.test_share,
    min_label_count: MinLabelCount = None,
    seed: Seed = 0,
) -> Splitting:
    return Splitting(dev_share, test_share, min_label_count, seed)


def _recipe_options(
    features: Annotated[
        str | None, _option(f"For svm, forest and mlp, any of: {', '.join(Feature)}.")
    ] = None,
    vectors: Annotated[
        str, _option("A word2vec file, `shipped`, or for a network `random`.")
    ] = Recipe.vectors,
    stop_words: StopWords = None,
    user_dictionary: UserDictionary = None,
    lemmas: Lemmas = False,
    min_frequency: Annotated[int | None, _option("Ignore words in fewer texts.", min=1)] = None,
    max_frequency: Annotated[
        float, _option("Ignore words in more than this share of the texts.", min=0, max=1)
    ] = Recipe.max_frequency,
    balanced: Annotated[
        bool, _option("Favour rare labels: macro-F1 rather than accuracy.", "--balanced")
    ] = False,
    epochs: Annotated[
        int, _option("For mlp, cnn, lstm and --stream: the most passes.", min=1)
    ] = Recipe.epochs,
    patience: Annotated[
        int, _option("Stop after so many stages without gain.", min=1)
    ] = Recipe.patience,
    max_length: Annotated[int, _option("Words a network reads.", min=1)] = Recipe.max_length,
    filter_widths: Annotated[str, _option("The cnn's windows, in words.")] = "2,3,4",
    layers: Annotated[int, _option("The lstm's layers.", min=1, max=8)] = Recipe.layers,
    dropout: Annotated[float, _option("A network's dropout.", min=0, max=0.9)] = Recipe.dropout,
    freeze: Annotated[bool, _option("Keep a network's embeddings fixed.", "--freeze")] = False,
    with_svm: Annotated[
        bool, _option("Blend a network with an svm over --features.", "--with-svm")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = None,
) -> Recipe:
    given: dict[str, Any] = dict(locals())
    widths = tuple(int(width) if width.isdecimal() else 0 for width in listed(filter_widths))
    if not widths or not all(1 <= width <= 20 for width in widths):
        raise typer.BadParameter("give numbers from 1 to 20", param_hint="--filter-widths")
    given |= {"features": chosen(features, Feature, "--features"), "filter_widths": widths}
    given["jobs"] = cores(jobs)
    return Recipe(**given)


ReadingOptions = Annotated[Reading, _reading_options]
SplittingOptions = Annotated[Splitting, _splitting_options]
RecipeOptions = Annotated[Recipe, _recipe_options]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """In place of a parameter that is annotated with a function, shows typer the function's own."""
    own = inspect.signature(command).parameters
    notes = {name: get_args(parameter.annotation)[-1:] for name, parameter in own.items()}
    groups = {name: note for name in own for note in notes[name] if inspect.isfunction(note)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat: dict[str, inspect.Parameter] = {}
    for name, parameter in own.items():
        flat |= members.get(name, {name: parameter})

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{member: values[member] for member in members[name]})
        command(**{name: values[name] for name in own})

    by_name = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat.values()]
    run.__signature__ = inspect.Signature(by_name)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in by_name}
    return run
