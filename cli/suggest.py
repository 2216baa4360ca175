"""`mojimate suggest`: what the bot would offer."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from .lines import AsJson, Text, answer_lines

if TYPE_CHECKING:
    from ..classifiers import Suggestion

_NO_ANSWER = {
    "empty": "",
    "no_words": "(no words to read)",
    "unsupported": "(in a language that Mojimate does not read)",
}


def _as_json(suggestion: "Suggestion", explain: bool) -> str:
    answer = suggestion.as_json()
    if explain:
        for item, offer in zip(answer["emoji"], suggestion.emoji, strict=True):
            item |= {"source": offer.source, "reason": offer.reason}
    return json.dumps(answer, ensure_ascii=False)


def _as_text(suggestion: "Suggestion", explain: bool) -> str:
    if suggestion.status in _NO_ANSWER:
        return _NO_ANSWER[suggestion.status]
    mood = suggestion.sentiment.label + (" (unsure)" if suggestion.status == "unsure" else "")
    if not explain:
        return " ".join(offer.emoji for offer in suggestion.emoji) + f"  {mood}"
    offers = (f"{o.emoji} {o.score:.2f} {o.source}: {o.reason}" for o in suggestion.emoji)
    safety = ["safety: grave news"] if suggestion.grave else []
    return " | ".join([mood, *safety, *(offer.removesuffix(": ") for offer in offers)])


def _text_and_context(line: str, context: str | None) -> tuple[str, str | None]:
    from ..classifiers import MojimateError

    try:
        given = json.loads(line)
        text, context = given["text"], given.get("context", context)
    except (ValueError, LookupError, TypeError, RecursionError):
        text = None
    if not isinstance(text, str) or not isinstance(context, str | None):
        raise MojimateError('With --jsonl each line must be like {"text": "…", "context": "…"}.')
    return text.encode(errors="replace").decode(), context


def suggest(
    text: Text = None,
    as_json: AsJson = False,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show the situation, words and classifier behind each."),
    ] = False,
    context: Annotated[str | None, typer.Option(help="The message that it replies to.")] = None,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help='Each line is {"text": …, "context": …}.')
    ] = False,
) -> None:
    """Print the emoji and the mood that the bot would offer."""
    from ..bot import Settings

    suggester = Settings.load().load_suggester()
    show = _as_json if as_json else _as_text

    def answer(lines: Sequence[str]) -> list[str]:
        suggester.refresh()
        asked = [_text_and_context(line, context) if jsonl else (line, context) for line in lines]
        return [show(suggester.suggest(own, context=before), explain) for own, before in asked]

    answer_lines(text, answer, as_json)
