"""`mojimate decorate`: a whole message with its emoji."""

import json
from collections.abc import Sequence

from .lines import AsJson, Text, answer_lines


def decorate(text: Text = None, as_json: AsJson = False) -> None:
    """Print the text with emoji where a person would put them."""
    from ..bot.settings import Settings

    suggester = Settings.load().load_suggester()

    def shown(text: str) -> str:
        decorated = suggester.decorate(text)
        pair = {"text": text, "decorated": decorated}
        return json.dumps(pair, ensure_ascii=False) if as_json else decorated

    def answer(texts: Sequence[str]) -> list[str]:
        suggester.refresh()
        return list(map(shown, texts))

    answer_lines(text, answer, as_json)
