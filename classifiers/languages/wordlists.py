"""Reads the plain-text lists in the lexicon folder."""

from pathlib import Path

LEXICON = Path(__file__).with_name("lexicon")


def lines_of(path: Path) -> list[str]:
    lines = (line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines())
    return [line for line in lines if line and not line.startswith("# ")]


def entries(name: str) -> list[str]:
    return lines_of(LEXICON / name)


def table(name: str) -> list[list[str]]:
    return [line.split("\t") for line in entries(name)]


def sections(name: str) -> dict[str, list[str]]:
    """The lines under each `[heading]` of a list."""
    found: dict[str, list[str]] = {}
    current: list[str] = []
    for line in entries(name):
        if line[0] == "[" and line[-1] == "]" and line[1:-1].isidentifier() and line.isascii():
            current = found.setdefault(line[1:-1], [])
        else:
            current.append(line)
    return found


def word_sets(name: str) -> dict[str, frozenset[str]]:
    """The space-separated words under each `[heading]` of a list."""
    return {title: frozenset(" ".join(lines).split()) for title, lines in sections(name).items()}
