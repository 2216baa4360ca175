"""``mojimate compare``"""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ..classifiers.training.options import Kind, Reading, Recipe, Splitting
from .option_groups import AsJson, Data, Dev, Test, chosen, with_option_groups
from .showing import print_json, print_table
from .train import how_to_serve


@with_option_groups
def compare(
    data: Data,
    reading: Reading,
    splitting: Splitting,
    recipe: Recipe,
    models: Annotated[
        str | None, typer.Option(help="Such as svm,cnn. By default every kind that is installed.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The report.")] = Path("report.html"),
    keep: Annotated[
        Path | None, typer.Option(help="Keep the models in this folder, each under its kind.")
    ] = None,
    dev: Dev = None,
    test: Test = None,
    as_json: AsJson = False,
) -> None:
    """Train several kinds of model on one split, and write an HTML report."""
    from ..classifiers.training import comparison, dataset, training
    from ..classifiers.training.charts import check_chart
    from ..classifiers.training.progress import say
    from ..classifiers.training.reader import readers
    from ..classifiers.training.report import report

    kinds = chosen(models, Kind, "--models")
    if not kinds:
        kinds = tuple(kind for kind in Kind if not kind.is_network or find_spec("torch"))
        if len(kinds) < len(Kind):
            say("Without cnn and lstm, which need the extra `neural`.")
    recipes = [replace(recipe, kind=kind) for kind in kinds]
    check_chart(out, [".html"])
    for own in recipes:
        training.check_recipe(own)
        if keep:
            training.check_destination(keep / own.kind)
    rows = dataset.load(*readers(data, dev, test, reading), splitting, recipe.jobs)
    with TemporaryDirectory() as scratch:
        entrants = comparison.compare(rows, recipes, reading, keep or Path(scratch))
    out.write_text(report(entrants, rows, [path.name for path in data]), encoding="utf-8")

    if as_json:
        print_json([entrant.as_json() for entrant in entrants])
    else:
        print_table(*comparison.standings(entrants))
        print(comparison.caveat(entrants, rows))
    say(f"The report is {out}.")
    if keep:
        best = entrants[0].kind
        say(f"The best is the {best}. {how_to_serve(rows.labels, keep / best)}")
