"""``mojimate compare``"""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ..classifiers.models.trained.kinds import Kind
from . import option_groups as shared
from .showing import print_json, print_table
from .train import how_to_serve


@shared.with_option_groups
def compare(
    data: shared.Data,
    reading: shared.ReadingOptions,
    splitting: shared.SplittingOptions,
    recipe: shared.RecipeOptions,
    models: Annotated[
        str | None, typer.Option(help="Such as svm,cnn. By default every kind that is installed.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The report.")] = Path("report.html"),
    keep: Annotated[
        Path | None, typer.Option(help="Keep the models in this folder, each under its kind.")
    ] = None,
    dev: shared.Dev = None,
    test: shared.Test = None,
    as_json: shared.AsJson = False,
) -> None:
    """Train several kinds of model on one split, and write an HTML report."""
    from ..classifiers.training.data import split
    from ..classifiers.training.evaluation import comparison
    from ..classifiers.training.evaluation.charts import check_chart
    from ..classifiers.training.evaluation.report import report
    from ..classifiers.training.fitting import trainer
    from ..classifiers.training.progress import say
    from ..classifiers.training.readers.reader import readers

    kinds = shared.chosen(models, Kind, "--models")
    if not kinds:
        kinds = tuple(kind for kind in Kind if not kind.is_network or find_spec("torch"))
        if len(kinds) < len(Kind):
            say("Without cnn and lstm, which need the extra `neural`.")
    recipes = [replace(recipe, kind=kind) for kind in kinds]
    check_chart(out, [".html"])
    for own in recipes:
        trainer.check_recipe(own)
        if keep:
            trainer.check_destination(keep / own.kind)
    rows = split.load(readers(data, dev, test, reading), splitting, recipe.jobs)
    with TemporaryDirectory() as scratch:
        results = comparison.compare(rows, recipes, reading, keep or Path(scratch))
    out.write_text(report(results, rows, [path.name for path in data]), encoding="utf-8")

    if as_json:
        print_json([result.as_json() for result in results])
    else:
        print_table(*comparison.standings(results))
        print(comparison.caveat(results, rows))
    say(f"The report is {out}.")
    if keep:
        best = results[0].model.kind
        say(f"The best is the {best}. {how_to_serve(rows.labels, keep / best)}")
