"""An operator's dictionary and stop words."""

from collections.abc import Iterable
from pathlib import Path

from ...models.trained.tokens import Tokenizer
from ...text.chinese import HAS_HAN
from ...text.doc import read
from ..options import BUILTIN_STOP_WORDS, Recipe
from ..readers.files import Source

_STOP_WORDS = Path(__file__).with_name("stop_words.txt")


def _listed(path: Path) -> list[str]:
    """The lines, without blank ones and `# comments`."""
    lines = (line.strip() for _, line in Source(path).lines())
    return [line for line in lines if line and not line.startswith("# ")]


def dictionary_entries(path: Path | None) -> list[tuple[str, str | None]]:
    """Each word and its part of speech, from jieba's format: `word [frequency] [tag]`."""
    entries = []
    for line in _listed(path) if path else ():
        parts, tag = line.split(), None
        is_tag = parts[-1].isascii() and parts[-1].islower() and len(parts[-1]) <= 4
        if len(parts) > 1 and is_tag and (parts[-2].isdigit() or HAS_HAN.search(line)):
            tag = parts.pop()
        if len(parts) > 1 and parts[-1].isdigit():
            parts.pop()
        entries.append((" ".join(parts), tag))
    return entries


def stop_words_in(source: str | None) -> set[str]:
    lines = _listed(_STOP_WORDS if source == BUILTIN_STOP_WORDS else Path(source)) if source else ()
    return {word for line in lines for word in line.split()}


def _normalised(entries: Iterable[str]) -> list[str]:
    return sorted({"".join(read(entry).words) or entry for entry in entries})


def tokenizer_for(recipe: Recipe, with_emoji: bool = True) -> Tokenizer:
    dictionary = _normalised(word for word, _ in dictionary_entries(recipe.user_dictionary))
    stop_words = _normalised(stop_words_in(recipe.stop_words))
    return Tokenizer(dictionary, stop_words, recipe.lemmas, with_emoji)
