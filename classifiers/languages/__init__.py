"""A language is a folder here. `language.toml` describes it, and no code names it."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


def lines_of(path: Path) -> list[str]:
    """Without comments and empty lines; none if a language has no such file."""
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    lines = (line.strip() for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("# ")]


def table_of(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in lines_of(path)]


def sections_of(path: Path) -> dict[str, list[str]]:
    """The lines under each `[heading]`."""
    found: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines_of(path):
        if line[0] == "[" and line[-1] == "]":
            current = found.setdefault(line[1:-1], [])
        else:
            current.append(line)
    return found


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    folder: Path
    name: str
    scripts: list[str]
    """As the names of Unicode's letters begin."""
    words: Mapping[str, frozenset[str]]
    moods: Mapping[str, str]
    default: bool = False
    """Its words turn up in every other language, and it stands in where another lacks something."""
    stemmer: str | None = None
    """Snowball's name for it."""
    kept_accents: str = ""
    """Letters that make another word without their accent."""
    cldr: list[str] | None = None
    """Its tables of emoji names, if they are not called by its code."""
    tags: Mapping[str, str] | None = None
    """What a text in `simplified` and in `traditional` characters is reported as."""
    natural_corpora: list[str] | None = None
    """Patterns for those of its corpora in which emoji are as frequent as in life."""
    avoided_emoji: str = ""
    emoji: Mapping[str, str] | None = None
    """Its own best emoji for some situations."""

    def listed(self, kind: str) -> frozenset[str]:
        return self.words.get(kind, frozenset())

    def __reduce__(self) -> tuple[Callable[[Path], "Language"], tuple[Path]]:
        """By its folder, or texts that come back from a worker would each bring a copy."""
        return _read_language, (self.folder,)


@cache
def _read_language(folder: Path) -> Language:
    facts = tomllib.loads((folder / "language.toml").read_text(encoding="utf-8"))
    facts["words"] = {kind: frozenset(own.split()) for kind, own in facts["words"].items()}
    return Language(folder.name, folder, **facts)


@cache
def languages(folder: Path = FOLDER) -> dict[str, Language]:
    paths = sorted(folder.glob("*/language.toml"))
    return {path.parent.name: _read_language(path.parent) for path in paths}


@cache
def default_language() -> Language:
    return next(language for language in languages().values() if language.default)
