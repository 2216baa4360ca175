"""Finds data files and reads their lines, whatever their compression and encoding."""

import bz2
import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from charset_normalizer import from_bytes

from ..errors import MojimateError
from .progress import say

Line = tuple[int, str]

UNDECODED = re.compile("[\ud800-\udfff]")

_PACKED = (".gz", ".bz2")
_DATA_SUFFIXES = ("", ".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".json")
_NOT_DATA = ("readme", "license", "licence")
_ARCHIVES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAMPLE = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
# Its training file has bytes that cp1252 lacks.
_SENTIMENT140 = re.compile(rb'"[024]","\d+","\w{3} \w{3} \d\d ')
_SENTIMENT140_ENCODINGS = ["utf_8", "latin_1"]


def unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _PACKED else path


def files_in(paths: Sequence[Path]) -> list[Path]:
    """Each file once, in a fixed order. Folders are searched to any depth."""
    files: list[Path] = []
    for path in paths:
        if path.is_file():
            files.append(path)
            continue
        if not path.is_dir():
            raise MojimateError(f"{path} is not a file or a folder.")
        before = len(files)
        for file in sorted(filter(Path.is_file, path.rglob("*"))):
            name = unpacked_name(file)
            if any(part.startswith(".") for part in file.relative_to(path).parts):
                continue
            if name.suffix.lower() in _DATA_SUFFIXES and name.stem.lower() not in _NOT_DATA:
                files.append(file)
            else:
                say(f"{file}: passed over; name it to have it read")
        if len(files) == before:
            raise MojimateError(f"{path} holds no .csv, .tsv, .txt or .jsonl file.")
    return list({file.resolve(): file for file in files}.values())


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        start = file.peek(4)[:4]
        if start in _ARCHIVES:
            raise MojimateError(
                f"{path} is a workbook or a zip file. Save it as CSV, or unpack it."
            )
        try:
            if start.startswith(b"\x1f\x8b"):
                yield gzip.GzipFile(fileobj=file)
            else:
                yield bz2.BZ2File(file) if start.startswith(b"BZh") else file
        except (EOFError, zlib.error, OSError) as error:
            raise MojimateError(f"{path} is cut short or damaged: {error}.") from error


def _sample(path: Path, file: BinaryIO) -> bytes:
    """The first whole lines that are more than ASCII: a file need not fit in memory."""
    while block := file.read(_SAMPLE):
        if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            # Cut between two characters: here a newline's byte may also be half of another one.
            end = max(block.rfind(b"\n\0"), block.rfind(b"\r\0"))
            return block if len(block) < _SAMPLE else block[: end & ~1]
        block += (rest := file.readline(_SAMPLE))
        if len(rest) == _SAMPLE:  # no newline: old Macs end a line with a carriage return
            if b"\r" not in rest:
                raise MojimateError(f"{path} has a line of over a megabyte. Write one text a line.")
            block += b"".join(iter(lambda: file.read(1).strip(b"\r"), b""))
        if not block.isascii():
            return block
    return b""


def encoding_of(path: Path) -> str:
    with _opened(path) as file:
        candidates = _SENTIMENT140_ENCODINGS if _SENTIMENT140.match(file.read(64)) else _ENCODINGS
        file.seek(0)
        matches = from_bytes(_sample(path, file), cp_isolation=candidates, threshold=1.0)
    if not matches:
        raise MojimateError(
            f"{path} is not text in UTF-8, UTF-16, GB18030 or Windows-1252. "
            "Name its encoding with --encoding."
        )
    # Valid UTF-8 is no accident, however odd its words look to the library.
    return min((match.encoding for match in matches), key=lambda name: name != "utf_8")


def numbered_lines(path: Path, encoding: str | None = None) -> Iterator[Line]:
    """Each line with its number. A byte that is not in the encoding matches `UNDECODED`."""
    encoding = encoding or encoding_of(path)
    try:
        with _opened(path) as file, io.TextIOWrapper(file, encoding, "surrogateescape") as text:
            for number, line in enumerate(text, 1):
                yield number, line.removeprefix("\ufeff")
    except LookupError:
        raise MojimateError(f"{encoding!r} is not an encoding. Try utf-8 or gb18030.") from None
    except UnicodeError:
        raise MojimateError(f"{path} is not {encoding}. Name another with --encoding.") from None


def listed_words(path: Path) -> list[str]:
    """The lines of a list of words, without blank lines and `# comments`."""
    lines = (line.strip() for _, line in numbered_lines(path))
    return [line for line in lines if line and not line.startswith("# ")]
