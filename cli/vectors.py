"""``mojimate vectors``"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..classifiers.training.options import Recipe
from . import option_groups as shared
from .option_groups import AsJson, Encoding
from .showing import print_json, printing_to

if TYPE_CHECKING:
    from ..classifiers.training.words.vectors import WordVectors

vectors = typer.Typer(help="Train word vectors, question them and map them.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(help="Vectors in word2vec's text or binary format.")]
Limit = Annotated[int | None, typer.Option(min=1, help="Load only the file's first so many words.")]
Top = Annotated[int, typer.Option(min=1, help="How many to show.")]
OnlyEmoji = Annotated[bool, typer.Option("--emoji", help="Emoji only.")]

_FEWEST_ON_A_MAP = 3


def _load(file: File, limit: Limit = None, encoding: Encoding = None) -> "WordVectors":
    from ..classifiers.training.words.vectors import WordVectors

    return WordVectors.load(file, limit, encoding)


Loaded = Annotated["WordVectors", _load]


def _print_nearest(
    loaded: "WordVectors",
    like: Sequence[str],
    unlike: Sequence[str],
    top: int,
    emoji: bool,
    as_json: bool,
) -> None:
    from ..classifiers.training.progress import printable

    nearest = loaded.nearest(like, unlike, top, emoji)
    best = [(loaded.words[row], cosine) for row, cosine in nearest]
    if as_json:
        print_json([{"word": word, "similarity": round(cosine, 4)} for word, cosine in best])
    else:
        sys.stdout.writelines(f"{cosine:6.3f}  {printable(word)}\n" for word, cosine in best)


@vectors.command()
@shared.with_option_groups
def train(
    data: shared.Data,
    out: Annotated[Path, typer.Option(help="The file for the vectors.")],
    reading: shared.ReadingOptions,
    size: Annotated[int, typer.Option(min=2, max=2000, help="Numbers in a vector.")] = 100,
    window: Annotated[int, typer.Option(min=1, help="Neighbours on each side.")] = 5,
    min_count: Annotated[int, typer.Option(min=1, help="Leave out rarer words.")] = 3,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the texts.")] = 5,
    cbow: Annotated[bool, typer.Option("--cbow", help="CBOW: faster than skip-gram.")] = False,
    stop_words: shared.StopWords = None,
    user_dictionary: shared.UserDictionary = None,
    lemmas: shared.Lemmas = False,
    seed: shared.Seed = 0,
    jobs: shared.Jobs = None,
) -> None:
    """Train word2vec on texts, labelled or not. Emoji count as words."""
    from ..classifiers.training.readers.reader import Reader
    from ..classifiers.training.words.lists import tokenizer_for
    from ..classifiers.training.words.word2vec import train_vectors

    recipe = Recipe(stop_words=stop_words, user_dictionary=user_dictionary, lemmas=lemmas)
    reader = Reader(data, replace(reading, labelled=False))
    if out.exists() and any(out.samefile(source.path) for source in reader.sources):
        raise typer.BadParameter(f"{out} is one of the files to read", param_hint="--out")
    shape = {"vector_size": size, "window": window, "min_count": min_count, "sg": not cbow}
    with printing_to(out):
        trained = train_vectors(
            reader, tokenizer_for(recipe), epochs, **shape, seed=seed, workers=shared.cores(jobs)
        )
        sys.stdout.writelines(trained.text())


@vectors.command()
@shared.with_option_groups
def show(
    loaded: Loaded,
    word: Annotated[str | None, typer.Argument(help="Without it, the file's size.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a word's vector."""
    if word is None:
        words, size = loaded.matrix.shape
        result: object = {"words": words, "size": size}
        line = f"{words:,} words of {size} numbers each"
    else:
        line = " ".join(f"{value:.6g}" for value in loaded.matrix[loaded.row(word)])
        result = {"word": word, "vector": list(map(float, line.split()))}
    if as_json:
        print_json(result)
    else:
        print(line)


@vectors.command()
@shared.with_option_groups
def similar(
    loaded: Loaded,
    words: list[str],
    top: Top = 10,
    emoji: OnlyEmoji = False,
    as_json: AsJson = False,
) -> None:
    """List the words nearest to one word, or to several together."""
    _print_nearest(loaded, words, [], top, emoji, as_json)


@vectors.command()
@shared.with_option_groups
def similarity(
    loaded: Loaded,
    words: Annotated[tuple[str, str], typer.Argument(metavar="WORD WORD")],
    as_json: AsJson = False,
) -> None:
    """Print the cosine of two words' vectors."""
    cosine = round(loaded.similarity(*words), 4)
    print_json({"words": words, "similarity": cosine} if as_json else cosine)


@vectors.command()
@shared.with_option_groups
def analogy(
    loaded: Loaded,
    words: Annotated[tuple[str, str, str], typer.Argument(metavar="A B C")],
    top: Top = 5,
    emoji: OnlyEmoji = False,
    as_json: AsJson = False,
) -> None:
    """A is to B as C is to what? For example: man king woman."""
    _print_nearest(loaded, words[1:], words[:1], top, emoji, as_json)


@vectors.command("map")
def draw_map(
    file: File,
    words: Annotated[
        list[str] | None, typer.Argument(help="Map these and their neighbours.")
    ] = None,
    out: Annotated[Path, typer.Option(help="An .html or .svg file.")] = Path("map.html"),
    top: Annotated[int, typer.Option(min=3, max=3000, help="How many words to draw.")] = 200,
    emoji: OnlyEmoji = False,
    seed: shared.Seed = 0,
    limit: Limit = None,
    encoding: Encoding = None,
) -> None:
    """Draw a t-SNE map of the commonest words or emoji."""
    from ..classifiers import MojimateError
    from ..classifiers.training.evaluation import charts
    from ..classifiers.training.progress import say

    charts.check_chart(out)
    loaded = _load(file, limit, encoding)
    shown = loaded.for_map(words or [], top, emoji)
    if len(shown) < _FEWEST_ON_A_MAP:
        raise MojimateError(f"{file} has too few {'emoji' if emoji else 'words'} for a map.")
    svg = charts.word_map(list(shown), loaded.matrix[list(shown.values())], seed)
    charts.write_chart(out, f"t-SNE map of {file.name}", svg)
    say(f"Drew {len(shown):,} words into {out}.")
