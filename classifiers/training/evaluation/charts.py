"""Charts as SVG with real text: a browser has the Chinese and emoji fonts that matplotlib lacks."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import MojimateError
from ...extras import require
from ...models.folder import Array, Manifest
from ...models.heads import unit
from ...text.emoji import is_emoji
from ..progress import shortened
from .markup import FONT_STYLE, page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, ORANGE = "#2f6fb0", "#d9772b"
_BARS = 30
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "legend.frameon": False,
}


def check_chart(path: Path, suffixes: Sequence[str] = (".html", ".svg")) -> None:
    require("matplotlib", "train", "A chart")
    if path.suffix.lower() not in suffixes:
        raise MojimateError(
            f"{path} should end in {' or '.join(suffixes)}: a browser draws the Chinese and emoji."
        )
    if not path.parent.is_dir():
        raise MojimateError(f"There is no folder {path.parent}.")


def write_chart(path: Path, title: str, svg: str) -> None:
    path.write_text(svg if path.suffix.lower() == ".svg" else page(title, svg), encoding="utf-8")


@contextmanager
def _figure(width: float, height: float) -> Iterator["Figure"]:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure((width, height), layout="constrained")


def _svg(figure: "Figure") -> str:
    text = io.StringIO()
    figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    svg = text.getvalue()
    style = f"<style>{FONT_STYLE}</style>"
    return re.sub(r"<svg[^>]*>", lambda tag: tag[0] + style, svg[svg.index("<svg") :], count=1)


def corpus_chart(labels: Mapping[str, int], lengths: Sequence[int]) -> str:
    """The commonest labels come first."""
    shown = list(labels.items())[:_BARS]
    with _figure(10, max(3, 1 + 0.27 * len(shown))) as figure:
        bars, histogram = figure.subplots(1, 2)
        places, counts = range(len(shown)), [count for _, count in shown]
        bars.bar_label(bars.barh(places, counts, color=BLUE), fmt="{:,.0f}", padding=3)
        bars.set_yticks(places, [shortened(label, 20) for label, _ in shown])
        bars.invert_yaxis()
        bars.margins(x=0.12, y=0.02)
        part = f" ({len(shown)} of {len(labels):,})" if len(shown) < len(labels) else ""
        bars.set_title(f"Texts by label{part}")
        longest = int(np.percentile(lengths, 99)) + 1
        edges = np.arange(0, longest + 2 + longest // 40, 1 + longest // 40)
        histogram.hist(np.minimum(lengths, longest), edges.tolist(), color=BLUE)
        histogram.set(title="Texts by length", xlabel="words (the last bar holds all longer texts)")
        return _svg(figure)


def curves_chart(facts: Manifest) -> str:
    curve = facts["curve"]
    steps = [point["step"] for point in curve]
    with _figure(9, 2.6) as figure:
        for axes, measure in zip(figure.subplots(1, 2), ("loss", "accuracy"), strict=True):
            for part, colour in (("train", BLUE), ("dev", ORANGE)):
                if curve[0][part]:
                    values = [point[part][measure] for point in curve]
                    axes.plot(values, "o-", color=colour, label=part, markersize=4)
            axes.axvline(steps.index(facts["kept"]), color="grey", linestyle=":", label="kept")
            axes.set_xticks(range(len(steps)), [f"{step:g}" for step in steps])
            axes.set(title=measure.capitalize(), xlabel=facts["step_name"])
        axes.yaxis.set_major_formatter("{x:.1%}")
        axes.legend()
        return _svg(figure)


def word_map(words: Sequence[str], vectors: Array, seed: int) -> str:
    """t-SNE keeps neighbours near each other; distances between clusters mean little."""
    from sklearn.manifold import TSNE

    perplexity = min(30, max(1, (len(words) - 1) / 4))
    tsne = TSNE(perplexity=perplexity, init="random", random_state=seed)
    points = tsne.fit_transform(unit(vectors))
    with _figure(12, 9) as figure:
        axes = figure.subplots()
        axes.scatter(points[:, 0], points[:, 1], s=0)
        axes.axis("off")
        for word, (x, y) in zip(words, points, strict=True):
            size = 15 if is_emoji(word) else 9
            axes.text(x, y, shortened(word, 20), ha="center", va="center", fontsize=size)
        return _svg(figure)
