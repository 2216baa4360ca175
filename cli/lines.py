"""The texts of a command that answers one line for each line that it reads."""

import codecs
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

import typer

_CHUNK = 1 << 16

Answer = Callable[[Sequence[str]], list[str]]
Text = Annotated[str | None, typer.Argument(help="Without it, each line of standard input.")]
AsJson = Annotated[bool, typer.Option("--json", help="One JSON object a line.")]


def _batches(longest: int) -> Iterator[list[str]]:
    """Whatever lines have arrived: a file is answered in batches, a conversation at once."""
    decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
    rest = ""
    while chunk := os.read(sys.stdin.fileno(), _CHUNK):
        *lines, rest = (rest + decoder.decode(chunk)).split("\n")
        rest = rest[: longest + 2]  # enough to refuse it by
        yield [line.removesuffix("\r") for line in lines]
    if rest := rest + decoder.decode(b"", final=True):
        yield [rest]


def answer_lines(text: str | None, answer: Answer, as_json: bool) -> None:
    """Answer the argument, else standard input. A line that is too long does not stop the rest."""
    from ..classifiers import MAX_TEXT_LENGTH, MojimateError

    if text is not None:
        print(*answer([os.fsencode(text).decode(errors="replace")]))
        return
    reason, refused = f"the line is longer than {MAX_TEXT_LENGTH:,} characters", 0
    refusal = json.dumps({"error": reason}) if as_json else f"({reason})"
    for lines in _batches(MAX_TEXT_LENGTH):
        answers = iter(answer([line for line in lines if len(line) <= MAX_TEXT_LENGTH]))
        for line in lines:
            is_too_long = len(line) > MAX_TEXT_LENGTH
            refused += is_too_long
            print(refusal if is_too_long else next(answers))
        sys.stdout.flush()
    if refused:
        raise MojimateError(f"{refused} of the lines had no answer: {reason}.")
