"""``mojimate evaluate``"""

from typing import Annotated

import typer

from ..classifiers.training.options import Seen
from . import option_groups as shared
from .showing import print_json, print_table


@shared.with_option_groups
def evaluate(
    data: shared.Data,
    model: Annotated[str, typer.Option(help="A registered name or a model folder.")],
    reading: shared.ReadingOptions,
    labels: Annotated[
        str | None, typer.Option(help="Choose among these only, such as positive,negative.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="The k of top-k. By default 3 and 5.")
    ] = None,
    seen: Annotated[
        Seen,
        typer.Option(
            help="Rows whose text the model learned from. auto skips them in a file of its "
            "training data, and scores a test file both with and without them."
        ),
    ] = Seen.AUTO,
    jobs: shared.Jobs = None,
    as_json: shared.AsJson = False,
) -> None:
    """Measure a classifier on held-out rows, beside always answering the commonest label."""
    from ..classifiers import Registry
    from ..classifiers.training.evaluation import scoring, tables

    classifier, among = Registry().load(model), shared.listed(labels)
    result = scoring.evaluate(classifier, data, reading, among, top, seen, shared.cores(jobs))
    if as_json:
        print_json(result.as_json())
        return
    print_table(*tables.summary(result))
    if result.overlap:
        print(f"{result.overlap:,} of the rows repeat a text that the model learned from.")
    print()
    print_table(*tables.by_class(result))
