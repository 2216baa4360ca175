"""``mojimate segment``"""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..classifiers.training.options import Mode
from .lines import AsJson, Text, answer_lines
from .option_groups import Encoding, StopWords, UserDictionary
from .showing import printing_to


def segment(
    text: Text = None,
    file: Annotated[Path | None, typer.Option(help="Segment each line of this file.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write here, not to standard output.")] = None,
    mode: Annotated[
        Mode, typer.Option(help="full gives every possible word; search adds long words' parts.")
    ] = Mode.EXACT,
    pos: Annotated[bool, typer.Option("--pos", help="Add parts of speech.")] = False,
    tfidf: Annotated[bool, typer.Option("--tfidf", help="Add TF-IDF weights.")] = False,
    user_dictionary: UserDictionary = None,
    stop_words: StopWords = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Split Chinese text into words with jieba."""
    from ..classifiers import MAX_TEXT_LENGTH, MojimateError
    from ..classifiers.training.progress import say
    from ..classifiers.training.readers.files import UNDECODED, Source
    from ..classifiers.training.words.lists import dictionary_entries, stop_words_in
    from ..classifiers.training.words.segmenter import Segmenter

    if file and text is not None:
        raise typer.BadParameter("give a text or a file, not both", param_hint="--file")
    if text and len(text) > MAX_TEXT_LENGTH:
        raise MojimateError(f"The text is longer than {MAX_TEXT_LENGTH:,} characters. Use --file.")
    if text and os.path.isfile(text):  # noqa: PTH113 - Path raises for a text too long for a name
        say(f"Segmenting the name itself. For the file, give --file {text}")
    segmenter = Segmenter(mode, dictionary_entries(user_dictionary), stop_words_in(stop_words))

    def show(line: str) -> str:
        words = segmenter.words(line)
        columns: dict[str, Sequence[object]] = {"word": words}
        if pos:
            columns["pos"] = list(map(segmenter.tag, words))
        if tfidf:
            columns["tfidf"] = [round(weight, 3) for weight in segmenter.weights(words)]
        rows = list(zip(*columns.values(), strict=True))
        if not as_json:
            return " ".join("/".join(map(str, row)) for row in rows)
        found = [dict(zip(columns, row, strict=True)) for row in rows]
        return json.dumps({"text": line, "words": found}, ensure_ascii=False)

    with printing_to(out):
        if file is None:
            answer_lines(text, lambda lines: list(map(show, lines)), as_json)
            return
        source = Source(file, given_encoding=encoding)
        source.check()
        for number, line in source.lines():
            if UNDECODED.search(line):
                raise MojimateError(f"{file}:{number} is in another encoding. Give --encoding.")
            print(show(line.rstrip("\n")))
