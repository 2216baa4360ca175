"""``mojimate corpus``"""

from pathlib import Path
from typing import Annotated

import typer

from . import option_groups as shared
from .showing import print_json, print_table

_LABELS_SHOWN = 30
_BAR = 30


@shared.with_option_groups
def corpus(
    data: shared.Data,
    reading: shared.ReadingOptions,
    chart: Annotated[
        Path | None, typer.Option(help="Also draw labels and lengths into this .html or .svg file.")
    ] = None,
    min_label_count: shared.MinLabelCount = None,
    jobs: shared.Jobs = None,
    as_json: shared.AsJson = False,
) -> None:
    """Show what is in your data: rows, duplicates, lengths and labels, and every bad row."""
    from ..classifiers.training.data.statistics import statistics_of
    from ..classifiers.training.evaluation import charts
    from ..classifiers.training.progress import shortened
    from ..classifiers.training.readers.reader import Reader

    if chart:
        charts.check_chart(chart)
    facts, words = statistics_of(Reader(data, reading), min_label_count, shared.cores(jobs))
    if chart and words:
        charts.write_chart(chart, "Corpus", charts.corpus_chart(facts["labels"], words))
    if as_json:
        print_json(facts)
        return
    labels = facts["labels"]
    print(f"Rows: {facts['rows']:,}, and {sum(facts['left_out'].values()):,} left out")
    print(
        f"Duplicates: {facts['duplicates']:,}; texts with differing labels: {facts['disputed']:,}"
    )
    print(f"Distinct texts: {facts['texts']:,}, and {facts['wordless']:,} rows without a word")
    print(f"Labels: {len(labels):,}, of which {len(facts['learnable']):,} can be learned\n")
    lengths = [
        [unit, *(f"{n:,}" for n in facts[unit].values())] for unit in ("characters", "words")
    ]
    print_table(["Length", "Shortest", "Median", "95%", "Longest"], lengths)
    shown = list(labels.items())[:_LABELS_SHOWN]
    bars = [
        [
            shortened(label, 30),
            f"{count:,}",
            f"{count / facts['texts']:.1%}",
            ("█" * round(_BAR * count / shown[0][1])).ljust(_BAR),
        ]
        for label, count in shown
    ]
    print()
    print_table(["Label", "Texts", "Share", ""], bars)
    if len(labels) > len(shown):
        print(f"… and {len(labels) - len(shown):,} more; --json lists them all")
