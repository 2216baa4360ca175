"""`mojimate suggest`: what the bot would offer."""

import json
from collections.abc import Sequence
from typing import Annotated

import typer

from ..classifiers import Status, Suggestion
from .lines import AsJson, Text, answer_lines

_NO_ANSWER = {
    Status.EMPTY: "",
    Status.NO_WORDS: "(no words to read)",
    Status.UNSUPPORTED: "(not Chinese or English)",
}


def _as_json(suggestion: Suggestion, explain: bool) -> str:
    answer = suggestion.as_json()
    if explain:
        for item, offer in zip(answer["emoji"], suggestion.emoji, strict=True):
            item |= {"source": offer.source, "reason": offer.reason}
    return json.dumps(answer, ensure_ascii=False)


def _as_text(suggestion: Suggestion, explain: bool) -> str:
    if suggestion.status in _NO_ANSWER:
        return _NO_ANSWER[suggestion.status]
    mood = suggestion.sentiment.label + (" (unsure)" if suggestion.status is Status.UNSURE else "")
    if not explain:
        return " ".join(offer.emoji for offer in suggestion.emoji) + f"  {mood}"
    offers = (f"{o.emoji} {o.score:.2f} {o.source}: {o.reason}" for o in suggestion.emoji)
    tact = ["tact: grave news"] if suggestion.grave else []
    return " | ".join([mood, *tact, *(offer.removesuffix(": ") for offer in offers)])


def suggest(
    text: Text = None,
    as_json: AsJson = False,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="Show the situation, words and classifier behind each."),
    ] = False,
) -> None:
    """Print the emoji and the mood that the bot would offer."""
    from ..bot.settings import Settings

    suggester = Settings.load().load_suggester()
    show = _as_json if as_json else _as_text

    def answer(texts: Sequence[str]) -> list[str]:
        suggester.refresh()
        return [show(suggestion, explain) for suggestion in suggester.suggest_many(texts)]

    answer_lines(text, answer, as_json)
